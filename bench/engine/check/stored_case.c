#include "bench/engine/check/stored_case.h"

#include "bench/base/memory.h"
#include "bench/base/tokens.h"
#include "bench/os/files.h"
#include "bench/os/output_file.h"
#include "bench/problems/text/task.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool audit_answers(const struct reference *truth, const char *path, struct tokens tokens,
                          struct buffer *complaints, struct failure *failure) {
    size_t cases = truth->answers.count;
    struct answers claimed = {calloc(truth->answers.size, 1), .count = cases};
    if (claimed.bytes == NULL) {
        return fail_out_of_memory(failure);
    }
    for (size_t i = 0; i < cases; i++) {
        struct tokens claim = tokens;
        if (tokens_next_answer(&tokens, answers_at(&claimed, i)) &&
            answers_match(&truth->answers, &claimed, i) &&
            (i + 1 < cases || tokens_at_end(&tokens))) {
            continue;
        }
        buffer_printf(complaints, "%s is itself wrong", path);
        if (cases > 1) {
            buffer_printf(complaints, " from case %zu on", i + 1);
        }
        buffer_puts(complaints, ": it says ");
        tokens_quote(claim, complaints);
        buffer_puts(complaints, ", but the answer is ");
        answers_write(&truth->answers, i, complaints);
        buffer_printf(complaints, " (%s)\n", truth->variants[i]->name);
        break;
    }
    answers_free(&claimed);
    return buffer_check(complaints, failure);
}

static bool audit_text(const struct batch *batch, const char *path, const struct buffer *text,
                       struct buffer *complaints, struct failure *failure) {
    struct answers claimed = {0};
    struct buffer complaint = {0};
    bool ok = answers_create(batch, &claimed, failure) &&
              task_judge(batch, 0, text, &claimed, &complaint, failure);
    if (ok && complaint.length > 0) {
        buffer_printf(complaints, "%s is itself wrong, by the reference: its writer %s\n", path,
                      complaint.data);
    }
    answers_free(&claimed);
    buffer_free(&complaint);
    return ok && buffer_check(complaints, failure);
}

static bool audit_answer_files(const struct verifier *verifier, const char *input,
                               struct stored_result *result, struct failure *failure) {
    static const char *const endings[] = {"out", "ans"};
    const struct text_task *task = task_of(verifier->batch->problem);
    if (task != NULL && task->programs.reference == NULL) {
        return true;
    }
    bool audited = true, any = false;
    for (size_t i = 0; audited && i < COUNT_OF(endings); i++) {
        struct buffer path = {0}, text = {0};
        buffer_append(&path, input, strlen(input) - strlen("in"));
        buffer_puts(&path, endings[i]);
        audited = buffer_check(&path, failure);
        if (audited && access(path.data, F_OK) == 0) {
            any = true;
            audited = file_read(path.data, verifier->limits.memory_bytes, &text, failure) &&
                      (task != NULL ? audit_text(verifier->batch, path.data, &text,
                                                 &result->wrong_files, failure)
                                    : audit_answers(&verifier->usual, path.data, tokens_of(&text),
                                                    &result->wrong_files, failure));
        }
        buffer_free(&path);
        buffer_free(&text);
    }
    if (!any) {
        buffer_printf(&result->notes, "%s has no .out or .ans, so its answer is worked out\n",
                      input);
    }
    return audited;
}

static bool is_within_limits(const struct check_target *target, const struct batch *batch,
                             struct buffer *skipped) {
    buffer_puts(skipped, "outside the judge's limits: ");
    for (size_t i = 0; i < batch->cases; i++) {
        if (!case_within(batch, i, target->hunt.bounds, skipped)) {
            buffer_puts(skipped, "; --limits full runs it");
            return false;
        }
    }
    buffer_free(skipped);
    return true;
}

bool stored_case_is_of(const struct problem *problem, const char *path) {
    const char *name = basename(path);
    for (size_t i = 0; i < problem_count && task_of(problem) == NULL; i++) {
        size_t length = strlen(problems[i]->name);
        if (problems[i] != problem && strncmp(name, problems[i]->name, length) == 0 &&
            name[length] == '-') {
            return false;
        }
    }
    return true;
}

bool stored_case_check(const struct examiner *examiner, const char *path,
                       const struct read_options *reading, struct stored_result *result,
                       struct failure *failure) {
    const struct check_target *target = examiner->target;
    struct batch batch = {0};
    struct verifier verifier = examiner_verifier(examiner, &batch);
    struct failure *own = &result->unreadable;
    bool ok = batch_read(target->hunt.problem, path, reading,
                         target->rows.items[0].limits.memory_bytes, &batch, &result->notes, own) &&
              verifier_find_reference(&verifier, NULL, 0, own) &&
              audit_answer_files(&verifier, path, result, own);
    if (ok && is_within_limits(target, &batch, &result->skipped)) {
        // A checker that one output breaks must not keep the other contestants from their verdicts.
        const struct text_task *task = task_of(target->hunt.problem);
        bool has_checker = task != NULL && task->programs.checker != NULL;
        ok = examine(examiner, &verifier, &result->found, &result->passed,
                     has_checker ? own : failure);
        if (ok && !counterexample_exists(&result->found) && result->passed.cases == 0) {
            buffer_puts(&result->skipped, "too large for the selected variants");
        }
    }
    if (own->outcome != OUTCOME_DONE) {
        ok = own->outcome == OUTCOME_BAD_INPUT ||
             fail_with(failure, own->outcome, "%s", own->message);
        own->outcome = ok ? own->outcome : OUTCOME_DONE;
    }
    verifier_free(&verifier);
    batch_free(&batch);
    return ok && buffer_check(&result->skipped, failure);
}

void stored_result_free(struct stored_result *result) {
    buffer_free(&result->skipped);
    buffer_free(&result->wrong_files);
    buffer_free(&result->notes);
    counterexample_free(&result->found);
}

bool stored_case_save(const struct counterexample *counterexample, const char *folder,
                      struct buffer *stem, struct failure *failure) {
    const struct batch *batch = &counterexample->batch;
    struct buffer input = {0}, answers = {0};
    for (size_t i = 0; i < batch->cases; i++) {
        case_write(batch, i, &input);
        answers_write(&counterexample->expected, i, &answers);
        buffer_puts(&answers, task_of(batch->problem) == NULL ? "\n" : "");
    }
    bool has_slash = folder[0] != '\0' && folder[strlen(folder) - 1] == '/';
    buffer_printf(stem, "%s%s%s-%s", folder, has_slash ? "" : "/", batch->problem->name,
                  hash_as_text(batch_digest(batch)).text);
    const struct output_part parts[] = {{".ans", &answers}, {".in", &input}};
    bool saved = folder_create(folder, failure) && output_save_parts(stem, parts, 2, failure);
    buffer_free(&input);
    buffer_free(&answers);
    return saved;
}
