#include "bench/results/comparison.h"

#include "bench/base/array.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *verdict_name(enum verdict verdict) {
    static const char *const names[] = {
        [VERDICT_SLOWER] = "slower", [VERDICT_FASTER] = "faster",
        [VERDICT_SAME] = "same",     [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_NEW] = "new",       [VERDICT_MISSING] = "missing",
    };
    return names[verdict];
}

double change_threshold(const struct comparison *comparison, const struct change *change) {
    return change->has_threshold ? change->threshold_percent : comparison->threshold_percent;
}

bool comparison_add(struct comparison *comparison, const struct change *change,
                    struct failure *failure) {
    struct change copy = *change;
    if (!row_copy(&copy.row, &change->row, &comparison->arena, failure)) {
        return false;
    }
    const char **texts[] = {&copy.base_commit, &copy.head_commit, &copy.subject};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = arena_text(&comparison->arena, *texts[i]);
        if (*texts[i] == NULL) {
            return fail_out_of_memory(failure);
        }
    }
    struct change *changes = array_grow(comparison->changes, &comparison->capacity,
                                        comparison->count + 1, sizeof *changes);
    if (changes == NULL) {
        return fail_out_of_memory(failure);
    }
    comparison->changes = changes;
    changes[comparison->count++] = copy;
    return true;
}

bool comparison_note(struct comparison *comparison, struct failure *failure, const char *format,
                     ...) {
    const char **notes = array_grow(comparison->notes, &comparison->note_capacity,
                                    comparison->note_count + 1, sizeof *notes);
    if (notes == NULL) {
        return fail_out_of_memory(failure);
    }
    comparison->notes = notes;
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        return fail_out_of_memory(failure);
    }
    const char *note = arena_text(&comparison->arena, text);
    free(text);
    if (note == NULL) {
        return fail_out_of_memory(failure);
    }
    notes[comparison->note_count++] = note;
    return true;
}

void comparison_allow(struct comparison *comparison, const char *const *globs, size_t count) {
    for (size_t i = 0; i < comparison->count; i++) {
        struct change *change = &comparison->changes[i];
        for (size_t j = 0; j < count; j++) {
            // A benchmark's own name may hold brackets, which a glob would read as a set.
            change->allowed |= strcmp(globs[j], change->row.variant) == 0 ||
                               fnmatch(globs[j], change->row.variant, 0) == 0;
        }
    }
}

struct verdict_counts {
    size_t failed, common, decided;
    size_t slower, allowed_slower, inconclusive, missing; // the last two without allowed rows
};

static struct verdict_counts count_verdicts(const struct comparison *comparison) {
    struct verdict_counts counts = {0};
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        enum verdict verdict = change->verdict;
        bool common = verdict != VERDICT_NEW && verdict != VERDICT_MISSING;
        counts.failed += row_has_failed(&change->row);
        counts.common += common;
        counts.decided += common && verdict != VERDICT_INCONCLUSIVE;
        if (change->allowed) {
            counts.allowed_slower += verdict == VERDICT_SLOWER;
        } else {
            counts.slower += verdict == VERDICT_SLOWER;
            counts.inconclusive += verdict == VERDICT_INCONCLUSIVE;
            counts.missing += verdict == VERDICT_MISSING;
        }
    }
    return counts;
}

static const char *rows_are(size_t count) {
    return count == 1 ? "row is" : "rows are";
}

static void explain_pass(const struct verdict_counts *counts, double threshold, char *reason,
                         size_t size) {
    char allowed[64] = "";
    char undecided[96] = "";
    if (counts->allowed_slower > 0) {
        snprintf(allowed, sizeof allowed, ", apart from %zu allowed", counts->allowed_slower);
    }
    size_t open = counts->common - counts->decided;
    if (open > 0) {
        snprintf(undecided, sizeof undecided, "; %zu %s inconclusive", open, rows_are(open));
    }
    snprintf(reason, size, "No row is %sslower by more than %g%%%s%s.",
             open > 0 ? "shown to be " : "", threshold, allowed, undecided);
}

enum outcome comparison_outcome(const struct comparison *comparison, char *reason, size_t size) {
    struct verdict_counts counts = count_verdicts(comparison);
    if (counts.failed > 0) {
        snprintf(reason, size, "%zu %s gave a wrong answer, crashed or ran out of time.",
                 counts.failed, counts.failed == 1 ? "row" : "rows");
        return OUTCOME_WRONG;
    }
    if (counts.slower > 0) {
        snprintf(reason, size, "%zu %s slower by more than %g%%.", counts.slower,
                 rows_are(counts.slower), comparison->threshold_percent);
        return OUTCOME_REGRESSION;
    }
    if (counts.common == 0) {
        snprintf(reason, size, "The two sides have no row in common, so nothing was compared.");
    } else if (counts.decided == 0) {
        snprintf(reason, size, "No row could be decided.");
    } else if (comparison->strict && counts.inconclusive + counts.missing > 0) {
        snprintf(reason, size, "%zu %s inconclusive and %zu missing, which --strict forbids.",
                 counts.inconclusive, rows_are(counts.inconclusive), counts.missing);
    } else {
        explain_pass(&counts, comparison->threshold_percent, reason, size);
        return OUTCOME_DONE;
    }
    return OUTCOME_CANNOT;
}

void comparison_free(struct comparison *comparison) {
    free(comparison->changes);
    free(comparison->notes);
    arena_free(&comparison->arena);
    *comparison = (struct comparison){0};
}
