#include "bench/results/compare.h"

#include "bench/results/gbench_name.h"
#include "bench/results/key.h"
#include "bench/results/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// With the drift taken out, stored times of identical code still differ by about a tenth.
double compare_default_threshold(enum metric metric) {
    return metric == METRIC_TIME ? 15 : 1;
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
    return !measured || fail_with(failure, OUTCOME_CANNOT,
                                  "%s has no %s; give the same --metric to `bench run` and here",
                                  name, metric == METRIC_TIME ? "times" : "instruction counts");
}

static bool is_measured_twice(struct match match) {
    return match.base != NULL && match.head != NULL && row_is_measured(match.base) &&
           row_is_measured(match.head);
}

static bool is_baseline(const struct row *row) {
    return row_cost(row, METRIC_TIME) > 0 && row_is_baseline(row);
}

// Equal for rows that took turns with each other, in the base's run and in the head's.
static int order_turns(const void *first, const void *second) {
    const struct match *a = first;
    const struct match *b = second;
    int order = row_order(a->head, b->head, BY_WORKLOAD | BY_PEERS | BY_RUN);
    return order != 0 ? order : row_order(a->base, b->base, BY_RUN);
}

// The rows that both runs gave their speed-ups over, sorted by order_turns. The caller frees them.
static struct match *find_references(const struct match *matches, size_t count, size_t *found) {
    struct match *references = xcalloc(count, sizeof *references);
    for (size_t i = 0; i < count; i++) {
        if (is_measured_twice(matches[i]) && is_baseline(matches[i].base) &&
            is_baseline(matches[i].head)) {
            references[(*found)++] = matches[i];
        }
    }
    qsort(references, *found, sizeof *references, order_turns);
    return references;
}

static enum threaded_time threaded_time_of(const struct report *report, const struct row *row) {
    for (size_t i = 0; i < row->extra_count; i++) {
        if (strcmp(report->extra_names[i], GBENCH_VERSION_COLUMN) == 0) {
            return gbench_threaded_time(row->extras[i]);
        }
    }
    return THREADED_UNKNOWN;
}

// The factor that gives the base's time the meaning of the head's.
static double threaded_scale(const struct report *base, const struct report *head,
                             struct match match, struct comparison *comparison) {
    if (match.head->problem[0] != '\0' || match.head->threads <= 1) {
        return 1;
    }
    enum threaded_time before = threaded_time_of(base, match.base);
    enum threaded_time after = threaded_time_of(head, match.head);
    if (before == THREADED_UNKNOWN || after == THREADED_UNKNOWN) {
        comparison_note(comparison,
                        "Warning: Google Benchmark's version is not known for both sides. If only "
                        "one is older than 1.9.0, threaded times differ by the number of threads.");
    } else if (before != after) {
        comparison_note(comparison, "Google Benchmark before 1.9.0 divides a threaded time by the "
                                    "number of threads, and only one side is that old. The base's "
                                    "threaded times were converted to the head's meaning.");
        return pow((double)match.head->threads, before == THREADED_DIVIDED ? 1 : -1);
    }
    return 1;
}

// A row that neither side measured is no change, unless the head failed.
static void add_change(struct match match, const struct match *reference, double base_scale,
                       struct comparison *comparison) {
    const struct row *base = match.base;
    const struct row *head = match.head;
    struct change change = change_blank();
    change.row = head != NULL ? *head : *base;
    change.row.extra_count = 0; // they are named by its report, not by the comparison
    change.base = base != NULL ? row_cost(base, comparison->metric) * base_scale : NAN;
    change.head = head != NULL ? row_cost(head, comparison->metric) : NAN;
    change.base_commit = base != NULL ? base->commit : NULL;
    change.head_commit = head != NULL ? head->commit : NULL;
    if (is_measured_twice(match) && base->answer_hash[0] != '\0' && head->answer_hash[0] != '\0' &&
        strcmp(base->answer_hash, head->answer_hash) != 0) {
        change.row.status = ROW_WRONG;
        change.row.detail =
            arena_printf(&comparison->arena, "its answers have digest %s, but the base's have %s",
                         head->answer_hash, base->answer_hash);
        change.head = NAN;
    } else if (head != NULL && row_has_failed(head)) {
        change.verdict = base != NULL ? VERDICT_INCONCLUSIVE : VERDICT_NEW;
    } else if (isnan(change.base) && isnan(change.head)) {
        return;
    } else if (isnan(change.base) || isnan(change.head)) {
        change.verdict = isnan(change.base) ? VERDICT_NEW : VERDICT_MISSING;
    } else if ((change.base > 0) == (change.head > 0)) {
        change.ratio = change.base > 0 ? change.head / change.base : 1;
        if (comparison->metric == METRIC_TIME) {
            judge_times(match, reference, comparison, &change);
        } else {
            change.low = change.high = change.ratio;
            change.verdict =
                verdict_from_interval(change.low, change.high, comparison->threshold_percent);
        }
    }
    comparison_add(comparison, &change);
}

static const char *statistic_of(const struct row *row) {
    return isnan(row->mean_ns) ? "median" : "mean";
}

// Names each setting that differs once: `noted` has a bit for each, and starts as 0.
static void note_settings(struct match match, unsigned *noted, struct comparison *comparison) {
    bool is_timed = comparison->metric == METRIC_TIME && is_measured_twice(match);
    const char *const settings[][3] = {
        {"CPU", match.base->cpu, match.head->cpu},
        {"compiler", match.base->compiler, match.head->compiler},
        {"build type", match.base->build_type, match.head->build_type},
        {"statistic", statistic_of(match.base), statistic_of(is_timed ? match.head : match.base)},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *base = settings[i][1];
        const char *head = settings[i][2];
        if (!(*noted & 1U << i) && strcmp(base, head) != 0) {
            *noted |= 1U << i;
            comparison_note(comparison,
                            "Warning: the %s differs (%s in the base, %s in the head), so a change "
                            "may not be the code's.",
                            settings[i][0], *base ? base : "unknown", *head ? head : "unknown");
        }
    }
}

bool compare_reports(const struct report *base, const struct report *head,
                     struct comparison *comparison, struct failure *failure) {
    size_t count = base->count + head->count;
    struct match *matches = xcalloc(count, sizeof *matches);
    bool ok = match_rows(base, head, matches, comparison, failure) &&
              check_metric(base, comparison->base_name, comparison->metric, failure) &&
              check_metric(head, comparison->head_name, comparison->metric, failure);
    size_t reference_count = 0;
    struct match *references = find_references(matches, count, &reference_count);
    unsigned noted = 0;
    bool has_new_inputs = false, has_missing = false;
    for (size_t i = 0; ok && i < count; i++) {
        struct match match = matches[i];
        if (match.base != NULL && match.head != NULL) {
            note_settings(match, &noted, comparison);
            const struct match *reference =
                is_baseline(match.head)
                    ? NULL
                    : bsearch(&match, references, reference_count, sizeof match, order_turns);
            add_change(match, reference, threaded_scale(base, head, match, comparison), comparison);
        } else if (match.base != NULL || match.head != NULL) {
            has_new_inputs |= match.head != NULL && match.head->input_hash[0] != '\0';
            has_missing |= match.base != NULL;
            add_change(match, NULL, 1, comparison);
        }
    }
    if (has_new_inputs && has_missing) {
        comparison_note(comparison, "A row with another input_hash counts as new and as missing.");
    }
    free(references);
    free(matches);
    return ok;
}
