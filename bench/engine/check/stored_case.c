#include "bench/engine/check/stored_case.h"

#include "bench/base/array.h"
#include "bench/contestants/tokens.h"
#include "bench/os/files.h"
#include "bench/os/output_file.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static bool audit_answers(struct oracle *oracle, const char *path, struct tokens tokens,
                          struct buffer *complaints, struct failure *failure) {
    size_t cases = oracle->batch->cases;
    for (size_t i = 0; i < cases; i++) {
        struct oracle_answer truth;
        if (!oracle_ask(oracle, i, NULL, &truth, failure)) {
            return false;
        }
        struct tokens claim = tokens;
        uint64_t claimed;
        bool is_last = i + 1 == cases;
        if (tokens_next_answer(&tokens, &claimed) && claimed == truth.value &&
            (!is_last || tokens_at_end(&tokens))) {
            continue;
        }
        buffer_printf(complaints, "%s is itself wrong", path);
        if (cases > 1) {
            buffer_printf(complaints, " from case %zu on", i + 1);
        }
        buffer_puts(complaints, ": it says ");
        tokens_quote(claim, complaints);
        buffer_printf(complaints, ", but the answer is %" PRIu64 " (%s)\n", truth.value,
                      truth.authority->name);
        break;
    }
    return buffer_check(complaints, failure);
}

static bool audit_answer_files(struct oracle *oracle, const char *input,
                               struct stored_result *result, struct failure *failure) {
    static const char *const endings[] = {"out", "ans"};
    bool audited = true, any = false;
    for (size_t i = 0; audited && i < COUNT_OF(endings); i++) {
        struct buffer path = {0}, text = {0};
        buffer_append(&path, input, strlen(input) - strlen("in"));
        buffer_puts(&path, endings[i]);
        audited = buffer_check(&path, failure);
        if (audited && access(path.data, F_OK) == 0) {
            any = true;
            audited =
                file_read(path.data, oracle->memory_bytes, &text, failure) &&
                audit_answers(oracle, path.data, tokens_of(&text), &result->wrong_files, failure);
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

static bool is_within_limits(const struct suspect *suspect, const struct batch *batch,
                             struct buffer *skipped) {
    buffer_puts(skipped, "outside the judge's limits: ");
    for (size_t i = 0; i < batch->cases; i++) {
        if (!case_within(batch, i, suspect->hunt.bounds, skipped)) {
            buffer_puts(skipped, "; --limits full runs it");
            return false;
        }
    }
    buffer_free(skipped);
    return true;
}

bool stored_case_check(const struct examination *examination, const char *path,
                       const struct read_options *reading, struct stored_result *result,
                       struct failure *failure) {
    const struct suspect *suspect = examination->suspect;
    struct batch batch = {0};
    struct oracle oracle = {0};
    bool checked = batch_read(suspect->hunt.problem, path, reading, suspect->limits.memory_bytes,
                              &batch, &result->notes, failure) &&
                   oracle_create(&batch, &oracle, failure) &&
                   audit_answer_files(&oracle, path, result, failure);
    if (checked && is_within_limits(suspect, &batch, &result->skipped)) {
        checked = examine(examination, &oracle, &result->flaw, &result->passed, failure);
        if (checked && !flaw_exists(&result->flaw) && result->passed.cases == 0) {
            buffer_puts(&result->skipped, "too large for the selected variants");
        }
    }
    oracle_free(&oracle);
    batch_free(&batch);
    return checked && buffer_check(&result->skipped, failure);
}

void stored_result_free(struct stored_result *result) {
    buffer_free(&result->skipped);
    buffer_free(&result->wrong_files);
    buffer_free(&result->notes);
    flaw_free(&result->flaw);
}

bool stored_case_save(const struct flaw *flaw, const char *folder, struct buffer *stem,
                      struct failure *failure) {
    const struct batch *batch = &flaw->batch;
    struct buffer input = {0}, answers = {0};
    for (size_t i = 0; i < batch->cases; i++) {
        case_write(batch, i, &input);
        buffer_printf(&answers, "%" PRIu64 "\n", flaw->expected[i]);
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
