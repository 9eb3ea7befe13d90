// A comparison as JUnit: a case for each row, in a suite for each problem or commit.
#include "bench/formats/write.h"

#include "bench/formats/cell.h"
#include "bench/formats/junit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A row is judged as a comparison of its own would be, so that both follow one set of rules.
static enum junit_result result_of(const struct comparison *comparison, size_t index) {
    struct comparison alone = *comparison;
    alone.changes += index;
    alone.count = 1;
    const struct change *change = alone.changes;
    switch (comparison_outcome(&alone, NULL, 0)) {
    case OUTCOME_DONE:
        return JUNIT_PASS;
    case OUTCOME_REGRESSION:
        return JUNIT_FAILURE;
    case OUTCOME_WRONG:
        return change->row.status == ROW_WRONG ? JUNIT_FAILURE : JUNIT_ERROR;
    default:
        return comparison->strict && !change->allowed && change->verdict != VERDICT_NEW
                   ? JUNIT_ERROR
                   : JUNIT_SKIPPED;
    }
}

static void describe(const struct comparison *comparison, const struct change *change,
                     struct buffer *text) {
    const struct row *row = &change->row;
    buffer_puts(text,
                row_has_failed(row) ? row_status_name(row->status) : verdict_name(change->verdict));
    buffer_puts(text, change->allowed ? ", allowed" : "");
    if (isfinite(change->ratio)) {
        buffer_printf(text, ": %+.1f%%", 100 * (change->ratio - 1));
        if (isfinite(change->low) && isfinite(change->high)) {
            buffer_printf(text, " (%+.1f%% to %+.1f%%)", 100 * (change->low - 1),
                          100 * (change->high - 1));
        }
        buffer_printf(text, " against a threshold of %g%%", change_threshold(comparison, change));
    }
    buffer_printf(text, "%s%s", row->detail[0] != '\0' ? "\n" : "", row->detail);
}

// Empties `text`.
static const char *keep(struct buffer *text, struct arena **arena) {
    const char *kept = arena_text(arena, buffer_text(text));
    text->failed |= kept == NULL;
    buffer_truncate(text, 0);
    return kept != NULL ? kept : "";
}

void comparison_write_junit(const struct comparison *comparison, struct buffer *out) {
    struct junit_case *cases = calloc(comparison->count + 1, sizeof *cases);
    if (cases == NULL) {
        out->failed = true;
        return;
    }
    struct arena *arena = NULL;
    struct buffer text = {0};
    bool by_commit = comparison_newest_commit(comparison) > 0;
    bool any_fails = false;
    size_t count = 0;
    for (; count < comparison->count; count++) {
        const struct change *change = &comparison->changes[count];
        struct junit_case *item = &cases[count];
        item->suite = by_commit                        ? change->head_commit
                      : change->row.problem[0] != '\0' ? change->row.problem
                                                       : "benchmarks";
        item->result = result_of(comparison, count);
        cell_write_key(&change->row, &text);
        item->name = keep(&text, &arena);
        describe(comparison, change, &text);
        item->message = keep(&text, &arena);
        any_fails |= item->result == JUNIT_FAILURE || item->result == JUNIT_ERROR;
    }
    // A comparison can fail without a failing row, as when nothing could be decided.
    char reason[512];
    if (comparison_outcome(comparison, reason, sizeof reason) != OUTCOME_DONE && !any_fails) {
        cases[count++] = (struct junit_case){"comparison", "verdict", JUNIT_ERROR, reason, 0};
    }
    junit_write(cases, count, out);
    buffer_free_into(&text, out);
    arena_free(&arena);
    free(cases);
}
