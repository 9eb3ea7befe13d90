#include "bench/results/compare.h"

#include "bench/results/compare_notes.h"
#include "bench/results/comparison.h"
#include "bench/results/gbench_name.h"
#include "bench/results/matching.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

double compare_default_threshold(enum metric metric) {
    return metric == METRIC_TIME ? 50 : 1;
}

static bool check_metric(const struct report *report, const char *name, enum metric metric,
                         struct failure *failure) {
    if (metric == METRIC_MEMORY) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "stored reports are compared by time or instructions; for memory, use "
                         "bench gate");
    }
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
static void judge(const struct row *base, double scale, const struct comparison *comparison,
                  struct change *change) {
    struct range before = range_of(base, comparison->metric);
    struct range after = range_of(&change->row, comparison->metric);
    double low = ratio_of(after.low, before.high * scale);
    double high = ratio_of(after.high, before.low * scale);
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

static struct change change_of(const struct row *row) {
    struct change change = {.row = *row,
                            .base = NAN,
                            .head = NAN,
                            .ratio = NAN,
                            .low = NAN,
                            .high = NAN,
                            .pairs = UNKNOWN_COUNT,
                            .verdict = VERDICT_INCONCLUSIVE};
    change.row.extra_count = 0; // they are named by its report, not by the comparison
    return change;
}

static bool add_missing(const struct row *base, struct comparison *comparison,
                        struct failure *failure) {
    struct change change = change_of(base);
    change.base = row_cost(base, comparison->metric);
    change.base_commit = base->commit;
    change.verdict = VERDICT_MISSING;
    return isnan(change.base) || (comparison_add(comparison, &change), true);
}

// `base` may be NULL, and `scale` brings its time to the head's meaning. A row that neither side
// measured is no change, unless the head failed.
static bool add_change(const struct row *head, const struct row *base, double scale,
                       struct comparison *comparison, struct failure *failure) {
    struct change change = change_of(head);
    change.head = row_cost(head, comparison->metric);
    change.head_commit = head->commit;
    if (base != NULL) {
        change.base = row_cost(base, comparison->metric) * scale;
        change.base_commit = base->commit;
    }
    char detail[128];
    if (base != NULL && answers_differ(base, head)) {
        snprintf(detail, sizeof detail, "its answers have digest %s, but the base's have %s",
                 head->answer_hash, base->answer_hash);
        change.row.status = ROW_WRONG;
        change.row.detail = detail;
        change.head = NAN;
    } else if (row_has_failed(head)) {
        change.verdict = base != NULL ? VERDICT_INCONCLUSIVE : VERDICT_NEW;
    } else if (isnan(change.base) && isnan(change.head)) {
        return true;
    } else if (base == NULL || isnan(change.base)) {
        change.verdict = VERDICT_NEW;
    } else if (isnan(change.head)) {
        change.verdict = VERDICT_MISSING;
    } else {
        judge(base, scale, comparison, &change);
    }
    comparison_add(comparison, &change);
    return true;
}

static enum threaded_time threaded_time_of(const struct report *report, const struct row *row) {
    for (size_t i = 0; i < row->extra_count; i++) {
        if (strcmp(report->extra_names[i], GBENCH_VERSION_COLUMN) == 0) {
            return gbench_threaded_time(row->extras[i]);
        }
    }
    return THREADED_UNKNOWN;
}

// How many rows each of the notes on Google Benchmark's rows is about.
struct foreign_counts {
    size_t retuned, rescaled, unknown_versions;
};

static double scale_of(enum threaded_time base, enum threaded_time head, const struct row *row,
                       struct foreign_counts *counts) {
    if (row->problem[0] != '\0' || row->threads <= 1) {
        return 1;
    }
    bool unknown = base == THREADED_UNKNOWN || head == THREADED_UNKNOWN;
    counts->unknown_versions += unknown;
    if (unknown || base == head) {
        return 1;
    }
    counts->rescaled++;
    return base == THREADED_DIVIDED ? (double)row->threads : 1 / (double)row->threads;
}

static bool note_foreign(const struct foreign_counts *counts, struct comparison *comparison,
                         struct failure *failure) {
    return (counts->retuned == 0 ||
            (comparison_note(comparison,
                             "Names that differ only in settings, such as /iterations:, were "
                             "matched: %zu of them.",
                             counts->retuned),
             true)) &&
           (counts->rescaled == 0 ||
            (comparison_note(comparison,
                             "Google Benchmark before 1.9.0 divides a threaded time by the number "
                             "of threads, and only one side is that old. The base's threaded times "
                             "were converted to the head's meaning."),
             true)) &&
           (counts->unknown_versions == 0 ||
            (comparison_note(comparison,
                             "Warning: Google Benchmark's version is not known for both sides. If "
                             "only one is older than 1.9.0, threaded times differ by the number of "
                             "threads."),
             true));
}

bool compare_reports(const struct report *base, const struct report *head,
                     struct comparison *comparison, struct failure *failure) {
    struct matching matching = {0};
    struct foreign_counts counts = {0};
    unsigned noted = 0;
    bool ok = matching_find(base, head, &matching, comparison, failure) &&
              check_metric(base, comparison->base_name, comparison->metric, failure) &&
              check_metric(head, comparison->head_name, comparison->metric, failure);
    for (size_t i = 0; ok && i < head->count; i++) {
        const struct row *row = &head->rows[i];
        const struct row *match = matching.of_head[i];
        if (match != NULL) {
            double scale =
                scale_of(threaded_time_of(base, match), threaded_time_of(head, row), row, &counts);
            counts.retuned += strcmp(match->variant, row->variant) != 0;
            ok = add_change(row, match, scale, comparison, failure) &&
                 note_settings(match, row, &noted, comparison, failure);
        } else if (!matching.head_superseded[i]) {
            ok = add_change(row, NULL, 1, comparison, failure);
        }
    }
    for (size_t i = 0; ok && i < base->count; i++) {
        if (matching.of_base[i] == NULL && !matching.base_superseded[i]) {
            ok = add_missing(&base->rows[i], comparison, failure);
        }
    }
    arena_free(&matching.arena);
    return ok && note_foreign(&counts, comparison, failure) &&
           note_changed_inputs(base, head, comparison, failure) &&
           note_weak_evidence(comparison, failure);
}
