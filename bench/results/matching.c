#include "bench/results/matching.h"

#include "bench/results/gbench_name.h"
#include "bench/results/key.h"
#include "bench/results/timestamp.h"

#include <stdlib.h>
#include <string.h>

// A merged report can hold a key twice. Only where the setting is the same is "the latest" surely
// what the user means. Within one second, it is the one further down.
static bool choose_latest(const char *name, const struct row **latest, const struct row *next,
                          struct failure *failure) {
    if (row_order_setting(*latest, next) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s holds %.200s on one input from more than one machine, build or "
                         "commit; compare the reports that it was merged from",
                         name, next->variant);
    }
    int order = 0;
    if (!timestamps_order((*latest)->timestamp, next->timestamp, &order)) {
        return fail_with(
            failure, OUTCOME_BAD_INPUT,
            "%s holds %.200s twice, and the dates \"%.60s\" and \"%.60s\" do not tell "
            "which is the later; write `timestamp` as 2026-12-31T23:59:59Z, or compare "
            "the reports that it was merged from",
            name, next->variant, (*latest)->timestamp, next->timestamp);
    }
    *latest = order <= 0 ? next : *latest;
    return true;
}

static bool mark_superseded(const struct report *report, const char *name, bool *superseded,
                            struct comparison *comparison, struct failure *failure) {
    const struct row **sorted = rows_sorted(report->rows, report->count, row_order_key);
    bool ok = sorted != NULL;
    size_t left_out = 0;
    const struct row *latest = NULL;
    for (size_t i = 0; ok && i < report->count; i++) {
        const struct row *row = sorted[i];
        const struct row *earlier = latest;
        if (latest == NULL || row_order_key(latest, row) != 0) {
            latest = row;
            continue;
        }
        if (row_order_whole(latest, row) != 0) {
            ok = choose_latest(name, &latest, row, failure);
            left_out++;
        }
        superseded[(latest == row ? earlier : row) - report->rows] = true;
    }
    free(sorted);
    return ok && (left_out == 0 ||
                  (comparison_note(comparison,
                                   "%s holds some rows more than once; the latest of each was "
                                   "compared, and %zu left out.",
                                   name, left_out),
                   true));
}

struct candidate {
    const struct row *row;
    const char *stem; // the variant, without a foreign name's settings and namesake number
    bool is_head;
    const struct row **match;
};

static int order_stems(const struct candidate *first, const struct candidate *second) {
    int order = row_order_workload(first->row, second->row);
    order = order != 0 ? order : strcmp(first->stem, second->stem);
    if (order != 0) {
        return order;
    }
    struct row renamed = *first->row;
    renamed.variant = second->row->variant;
    return row_order_key(&renamed, second->row);
}

// Under each stem, the base's rows and then the head's, each in the order of their report.
static int order_candidates(const void *first, const void *second) {
    const struct candidate *a = first;
    const struct candidate *b = second;
    int order = order_stems(a, b);
    order = order != 0 ? order : a->is_head - b->is_head;
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

// NULL if memory runs out.
static const char *stem_of(const struct row *row, struct arena **arena) {
    if (row->problem[0] != '\0') {
        return row->variant;
    }
    struct buffer stem = {0};
    gbench_name_strip_settings(row->variant, &stem);
    const char *mark = strrchr(buffer_text(&stem), '#');
    if (mark != NULL && mark[1] != '\0' && mark[1 + strspn(mark + 1, "0123456789")] == '\0') {
        buffer_truncate(&stem, (size_t)(mark - stem.data));
    }
    const char *kept = stem.failed ? NULL : arena_text(arena, buffer_text(&stem));
    buffer_free(&stem);
    return kept;
}

static void join(const struct candidate *base, const struct candidate *head) {
    *base->match = head->row;
    *head->match = base->row;
}

// Equal names match, and the rest in their order. But where both sides have as many rows and a name
// has changed, a namesake's number may have moved to another row, so there only the order counts.
static void match_stem(const struct candidate *group, size_t count) {
    size_t bases = 0;
    while (bases < count && !group[bases].is_head) {
        bases++;
    }
    size_t equal = 0;
    for (size_t i = 0, from = bases; i < bases; i++) {
        for (size_t step = 0; step < count - bases; step++) {
            size_t j = bases + (from - bases + step) % (count - bases);
            if (strcmp(group[i].row->variant, group[j].row->variant) == 0) {
                join(&group[i], &group[j]);
                equal++;
                from = j;
                break;
            }
        }
    }
    for (size_t i = 0; 2 * bases == count && equal < bases && i < count; i++) {
        *group[i].match = NULL;
    }
    for (size_t i = 0, j = bases; i < bases && j < count;) {
        if (*group[i].match != NULL) {
            i++;
        } else if (*group[j].match != NULL) {
            j++;
        } else {
            join(&group[i], &group[j]);
        }
    }
}

static void *allocate_zeros(struct arena **arena, size_t count, size_t size) {
    void *items = arena_allocate(arena, count, size);
    return items != NULL ? memset(items, 0, count * size) : NULL;
}

bool matching_find(const struct report *base, const struct report *head, struct matching *matching,
                   struct comparison *comparison, struct failure *failure) {
    size_t total = base->count + head->count;
    const struct row **matches = allocate_zeros(&matching->arena, total, sizeof(struct row *));
    bool *superseded = allocate_zeros(&matching->arena, total, sizeof *superseded);
    struct candidate *candidates = arena_allocate(&matching->arena, total, sizeof *candidates);
    if (matches == NULL || superseded == NULL || candidates == NULL) {
        return fail_out_of_memory(failure);
    }
    *matching = (struct matching){matches, matches + base->count, superseded,
                                  superseded + base->count, matching->arena};
    if (!mark_superseded(base, comparison->base_name, superseded, comparison, failure) ||
        !mark_superseded(head, comparison->head_name, matching->head_superseded, comparison,
                         failure)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        bool is_head = i >= base->count;
        const struct row *row = is_head ? &head->rows[i - base->count] : &base->rows[i];
        candidates[count] =
            (struct candidate){row, stem_of(row, &matching->arena), is_head, &matches[i]};
        if (candidates[count].stem == NULL) {
            return fail_out_of_memory(failure);
        }
        count += !superseded[i];
    }
    qsort(candidates, count, sizeof *candidates, order_candidates);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order_stems(&candidates[first], &candidates[end]) == 0) {
            end++;
        }
        match_stem(candidates + first, end - first);
    }
    return true;
}
