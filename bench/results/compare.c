#include "bench/results/compare.h"

#include "bench/results/compare_notes.h"
#include "bench/results/key.h"
#include "bench/results/verdict.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double compare_default_threshold(enum metric metric) {
    return metric == METRIC_TIME ? 50 : 1;
}

// A report's rows in the order of their keys, one for each key.
struct side {
    const struct row **rows;
    size_t count;
};

static int order_key_then_run(const struct row *first, const struct row *second) {
    int order = row_order_key(first, second);
    return order != 0 ? order : row_order_run(first, second);
}

// A merged report can hold a key twice. Only where the setting is the same is "the latest" surely
// what the user means.
static bool keep_latest(struct side *side, const char *name, struct comparison *comparison,
                        struct failure *failure) {
    size_t kept = 0;
    size_t superseded = 0;
    for (size_t i = 0; i < side->count; i++) {
        const struct row *row = side->rows[i];
        if (kept > 0 && row_order_key(side->rows[kept - 1], row) == 0) {
            kept--;
            if (row_order_setting(side->rows[kept], row) != 0) {
                return fail_with(failure, OUTCOME_BAD_INPUT,
                                 "%s holds %.200s on one input from more than one machine, build "
                                 "or commit; compare the reports that it was merged from",
                                 name, row->variant);
            }
            superseded += row_order_whole(side->rows[kept], row) != 0;
        }
        side->rows[kept++] = row;
    }
    side->count = kept;
    return superseded == 0 ||
           comparison_note(comparison, failure,
                           "%s holds some rows more than once; the latest of each was compared, "
                           "and %zu left out.",
                           name, superseded);
}

static bool check_metric(const struct report *report, const char *name, enum metric metric,
                         struct failure *failure) {
    bool measured = false;
    for (size_t i = 0; i < report->count; i++) {
        if (!isnan(row_cost(&report->rows[i], metric))) {
            return true;
        }
        measured |= row_is_measured(&report->rows[i]);
    }
    return !measured ||
           fail_with(failure, OUTCOME_CANNOT, "%s has no %s", name,
                     metric == METRIC_TIME
                         ? "times; if it has instruction counts, use --metric instructions"
                         : "instruction counts; make them with `bench run --metric instructions`");
}

static bool index_side(const struct report *report, const char *name, struct side *side,
                       struct comparison *comparison, struct failure *failure) {
    side->rows = rows_sorted(report->rows, report->count, order_key_then_run, failure);
    side->count = report->count;
    return side->rows != NULL && keep_latest(side, name, comparison, failure) &&
           check_metric(report, name, comparison->metric, failure);
}

struct range {
    double low, high;
    bool is_interval; // rather than the extremes of too few samples
};

static struct range range_of(const struct row *row, enum metric metric) {
    double cost = row_cost(row, metric);
    if (metric == METRIC_INSTRUCTIONS) {
        return (struct range){cost, cost, true};
    }
    if (row->ci_low_ns <= cost && cost <= row->ci_high_ns) {
        return (struct range){row->ci_low_ns, row->ci_high_ns, true};
    }
    struct range range = {cost, cost, false};
    for (size_t i = 0; i < row->sample_count; i++) {
        range.low = fmin(range.low, row->samples_ns[i]);
        range.high = fmax(range.high, row->samples_ns[i]);
    }
    return range;
}

// NAN where there is no finite ratio.
static double ratio_of(double head, double base) {
    if (head == base) {
        return 1;
    }
    return base > 0 && head > 0 ? head / base : NAN;
}

// The ratio's interval runs between the far ends of the two sides' own, so it errs on the wide
// side.
static void judge(const struct row *base, const struct comparison *comparison,
                  struct change *change) {
    struct range before = range_of(base, comparison->metric);
    struct range after = range_of(&change->row, comparison->metric);
    double low = ratio_of(after.low, before.high);
    double high = ratio_of(after.high, before.low);
    change->ratio = ratio_of(change->head, change->base);
    change->verdict = verdict_from_interval(low, high, comparison->threshold_percent);
    if (before.is_interval && after.is_interval && !isnan(low) && !isnan(high)) {
        change->low = low;
        change->high = high;
    }
}

static bool answers_differ(const struct row *base, const struct row *head) {
    return row_is_measured(base) && row_is_measured(head) && base->answer_hash[0] != '\0' &&
           head->answer_hash[0] != '\0' && strcmp(base->answer_hash, head->answer_hash) != 0;
}

// Either row may be NULL. A row that neither side measured is no change, unless the head failed.
static bool add_change(const struct row *base, const struct row *head,
                       struct comparison *comparison, struct failure *failure) {
    struct change change = {
        .row = head != NULL ? *head : *base,
        .base = base != NULL ? row_cost(base, comparison->metric) : NAN,
        .head = head != NULL ? row_cost(head, comparison->metric) : NAN,
        .ratio = NAN,
        .low = NAN,
        .high = NAN,
        .pairs = UNKNOWN_COUNT,
        .verdict = VERDICT_INCONCLUSIVE,
    };
    char detail[128];
    if (base != NULL && head != NULL && answers_differ(base, head)) {
        snprintf(detail, sizeof detail, "its answers have digest %s, but the base's have %s",
                 head->answer_hash, base->answer_hash);
        change.row.status = ROW_WRONG;
        change.row.detail = detail;
        change.head = NAN;
    } else if (head != NULL && row_has_failed(head)) {
        change.verdict = base != NULL ? VERDICT_INCONCLUSIVE : VERDICT_NEW;
    } else if (isnan(change.base) && isnan(change.head)) {
        return true;
    } else if (base == NULL || isnan(change.base)) {
        change.verdict = VERDICT_NEW;
    } else if (isnan(change.head)) {
        change.verdict = VERDICT_MISSING;
    } else {
        judge(base, comparison, &change);
    }
    return comparison_add(comparison, &change, failure);
}

static int order_pointed_keys(const void *row, const void *item) {
    return row_order_key(row, *(const struct row *const *)item);
}

// NULL if the side has no row with that key.
static const struct row *find(const struct side *side, const struct row *row) {
    const struct row *const *found =
        bsearch(row, side->rows, side->count, sizeof(const struct row *), order_pointed_keys);
    return found != NULL ? *found : NULL;
}

bool compare_reports(const struct report *base, const struct report *head,
                     struct comparison *comparison, struct failure *failure) {
    struct side before = {0};
    struct side after = {0};
    unsigned noted = 0;
    bool ok = index_side(base, comparison->base_name, &before, comparison, failure) &&
              index_side(head, comparison->head_name, &after, comparison, failure);
    for (size_t i = 0; ok && i < head->count; i++) {
        const struct row *row = &head->rows[i];
        const struct row *match = find(&before, row);
        ok = find(&after, row) != row ||
             (add_change(match, row, comparison, failure) &&
              (match == NULL || note_settings(match, row, &noted, comparison, failure)));
    }
    for (size_t i = 0; ok && i < base->count; i++) {
        const struct row *row = &base->rows[i];
        if (find(&before, row) == row && find(&after, row) == NULL) {
            ok = add_change(row, NULL, comparison, failure);
        }
    }
    free(before.rows);
    free(after.rows);
    return ok && note_changed_inputs(base, head, comparison, failure) &&
           note_weak_evidence(comparison, failure);
}
