// Cases on disk: NAME.in, with its answers in NAME.out or NAME.ans.
#include "bench/engine/check/internal.h"

#include "bench/os/output_file.h"
#include "bench/problems/text/task.h"
#include "gen/text/decode.h"

#include <string.h>
#include <sys/stat.h>

// Of the file with that ending beside the input, if there is one.
static bool audit_file(const struct verifier *verifier, const char *input, const char *ending,
                       struct buffer *complaints, struct failure *failure) {
    struct path path = stored_sibling(input, ending);
    if (path.text[0] == '\0') {
        return true;
    }
    const struct batch *batch = verifier->batch;
    AUTO(buffer) file = {0}, complaint = {0};
    size_t index = 0;
    bool ok = file_read(path.text, verifier->limits.memory_bytes, &file, failure) &&
              answers_audit(batch, &verifier->usual.answers, &file, &index, &complaint, failure);
    if (ok && complaint.length > 0) {
        buffer_printf(complaints, "%s is itself wrong", path.text);
        if (batch->cases > 1) {
            buffer_printf(complaints, " from case %zu on", index + 1);
        }
        buffer_printf(complaints, ": %s (%s)\n", complaint.data,
                      verifier->usual.variants[index]->name);
    }
    return ok;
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

static bool is_utf16(struct case_view view) {
    struct decoding input = {.bytes = (const char *)view.bytes, .size = view.size};
    struct decoding answer = {.bytes = (const char *)view.answer, .size = view.answer_size};
    return decode_mark(&input) != ENCODING_UTF8 || decode_mark(&answer) != ENCODING_UTF8;
}

bool stored_case_check(const struct examiner *examiner, const char *path,
                       const struct read_options *reading, struct stored_result *result,
                       struct failure *failure) {
    const struct check_target *target = examiner->target;
    AUTO(batch) batch = {0};
    AUTO(verifier) verifier = examiner_verifier(examiner, &batch);
    struct failure *own = &result->unreadable;
    bool ok =
        batch_read(target->hunt.problem, path, reading, target->rows.items[0].limits.memory_bytes,
                   &batch, target->observer, own) &&
        verifier_find_reference(&verifier, NULL, 0, own) &&
        (batch.problem->trusts_answer_files ||
         (audit_file(&verifier, path, ".out", &result->wrong_files, own) &&
          audit_file(&verifier, path, ".ans", &result->wrong_files, own)));
    if (ok && is_within_limits(target, &batch, &result->skipped)) {
        // A checker that one output breaks must not keep the other contestants from their verdicts.
        ok = examine(examiner, &verifier, &result->found, &result->passed,
                     batch.problem->has_checker ? own : failure);
        if (ok && !counterexample_exists(&result->found) && result->passed.cases == 0) {
            buffer_puts(&result->skipped, "too large for the selected variants");
        }
    }
    if (counterexample_exists(&result->found) && is_utf16(batch_case(&batch, 0))) {
        struct phrase note = phrase_of("%s or its answer is UTF-16, and is used as it is; if it "
                                       "should be UTF-8, convert it with iconv -f UTF-16 -t UTF-8",
                                       path);
        observer_note(target->observer, note.text);
    }
    if (own->outcome != OUTCOME_DONE) {
        ok = own->outcome == OUTCOME_BAD_INPUT ||
             fail_with(failure, own->outcome, "%s", own->message);
        own->outcome = ok ? own->outcome : OUTCOME_DONE;
    }
    return ok;
}

// Whether saving the text there would lose nothing.
static bool is_free_for(const char *path, const struct buffer *text) {
    struct stat facts;
    if (lstat(path, &facts) != 0) {
        return true;
    }
    AUTO(buffer) held = {0};
    return S_ISREG(facts.st_mode) && file_read(path, text->length, &held, &(struct failure){0}) &&
           held.length == text->length &&
           memcmp(buffer_text(&held), buffer_text(text), held.length) == 0;
}

struct path stored_case_save(const struct counterexample *counterexample, const char *folder,
                             struct failure *failure) {
    const struct batch *batch = &counterexample->batch;
    AUTO(buffer) input = {0}, answers = {0};
    for (size_t i = 0; i < batch->cases; i++) {
        case_write(batch, i, &input);
        answers_write_line(&counterexample->expected, i, &answers);
    }
    bool has_slash = folder[0] != '\0' && folder[strlen(folder) - 1] == '/';
    struct path stem = path_format("%s%s%s-%s", folder, has_slash ? "" : "/", batch->problem->name,
                                   hash_as_text(batch_digest(batch)).text);
    struct path in = path_format("%s.in", stem.text), ans = path_format("%s.ans", stem.text);
    for (size_t number = 2; !is_free_for(in.text, &input) || !is_free_for(ans.text, &answers);
         number++) {
        in = path_format("%s-%zu.in", stem.text, number);
        ans = path_format("%s-%zu.ans", stem.text, number);
    }
    bool saved = folder_create(folder, failure) &&
                 output_save(ans.text, buffer_text(&answers), answers.length, failure) &&
                 output_save(in.text, buffer_text(&input), input.length, failure);
    return saved ? in : (struct path){""};
}
