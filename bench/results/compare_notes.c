#include "bench/results/compare_notes.h"

#include "bench/base/memory.h"
#include "bench/results/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double VISIBLE_CHANGE = 0.01;

bool note_settings(const struct row *base, const struct row *head, unsigned *noted,
                   struct comparison *comparison, struct failure *failure) {
    const struct {
        const char *name, *base, *head;
    } settings[] = {
        {"CPU", base->cpu, head->cpu},
        {"compiler", base->compiler, head->compiler},
        {"build type", base->build_type, head->build_type},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (*noted & 1U << i || strcmp(settings[i].base, settings[i].head) == 0) {
            continue;
        }
        *noted |= 1U << i;
        if (!(comparison_note(comparison,
                              "Warning: the %s differs (%s in the base, %s in the head), so a "
                              "change may not be the code's.",
                              settings[i].name, *settings[i].base ? settings[i].base : "unknown",
                              *settings[i].head ? settings[i].head : "unknown"),
              true)) {
            return false;
        }
    }
    return true;
}

static int order_recipe_then_input(const struct row *first, const struct row *second) {
    int order = row_order_recipe(first, second);
    return order != 0 ? order : row_order_workload(first, second);
}

static int order_pointed_recipes(const void *row, const void *item) {
    return row_order_recipe(row, *(const struct row *const *)item);
}

static int order_pointed_inputs(const void *row, const void *item) {
    return order_recipe_then_input(row, *(const struct row *const *)item);
}

bool note_changed_inputs(const struct report *base, const struct report *head,
                         struct comparison *comparison, struct failure *failure) {
    const struct row **sorted = rows_sorted(base->rows, base->count, order_recipe_then_input);
    if (sorted == NULL) {
        return false;
    }
    size_t changed = 0;
    size_t size = sizeof(const struct row *);
    for (size_t index = 0; index < head->count; index++) {
        const struct row *row = &head->rows[index];
        changed += row->input_hash[0] != '\0' &&
                   bsearch(row, sorted, base->count, size, order_pointed_recipes) != NULL &&
                   bsearch(row, sorted, base->count, size, order_pointed_inputs) == NULL;
    }
    free(sorted);
    return changed == 0 ||
           (comparison_note(comparison,
                            "Warning: %zu of the head's rows name the same workload as the base "
                            "but have another input_hash; different inputs are never compared.",
                            changed),
            true);
}

bool note_weak_evidence(struct comparison *comparison, struct failure *failure) {
    if (comparison->metric != METRIC_TIME) {
        return true;
    }
    bool few_samples = false;
    bool unsettled = false;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        if (!isnan(change->ratio)) {
            few_samples |= isnan(change->low);
            unsettled |=
                change->verdict == VERDICT_INCONCLUSIVE ||
                (change->verdict == VERDICT_SAME && fabs(change->ratio - 1) >= VISIBLE_CHANGE);
        }
    }
    return (!few_samples ||
            (comparison_note(comparison,
                             "Rows without an interval have fewer than six samples on a side, and "
                             "were judged by their fastest and slowest."),
             true)) &&
           (!unsettled ||
            (comparison_note(comparison,
                             "Stored times of identical code can differ by tens of percent. To "
                             "settle a smaller change, use bench gate, or instruction counts "
                             "(--metric instructions)."),
             true));
}
