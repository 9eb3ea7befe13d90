#include "bench/results/ranking.h"

#include "bench/results/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Instruction counts have no samples, but repeat to within this share.
static const double COUNT_PRECISION = 0.001;

// Rows that agree in this were measured by one process.
enum { BY_ORIGIN = BY_RUN | BY_CPU | BY_COMMIT };

// Makes a ranking of each row alone. Without a timestamp, nothing shows that rows are of one run.
static void find_settings(const struct row **rows, size_t count, struct ranking *singles) {
    for (size_t start = 0, size = 0; start < count; start += size) {
        size = rows_leading_equal(rows + start, count - start, BY_ORIGIN);
        const struct row *build = rows[start];
        for (size_t i = start; i < start + size && build->build_type[0] == '\0'; i++) {
            build = rows[i];
        }
        for (size_t i = start; i < start + size; i++) {
            bool borrows = rows[i]->build_type[0] == '\0' && rows[i]->timestamp[0] != '\0';
            singles[i] = (struct ranking){&rows[i], 1, borrows ? build : rows[i]};
        }
    }
}

static int order_comparable(const void *first, const void *second) {
    const struct ranking *a = first, *b = second;
    int order = row_order(a->rows[0], b->rows[0], BY_WORKLOAD | BY_PEERS);
    return order != 0 ? order : row_order(a->setting, b->setting, BY_SETTING);
}

// Makes one ranking of comparable rows, or one for each run if a key repeats. Returns how many.
static size_t split_into_runs(struct ranking all, struct ranking *rankings) {
    bool repeats = false;
    rows_sort(all.rows, all.count, BY_CONTESTANT);
    for (size_t i = 1; i < all.count; i++) {
        repeats |= row_order(all.rows[i - 1], all.rows[i], BY_CONTESTANT) == 0;
    }
    rows_sort(all.rows, all.count, BY_RUN);
    size_t count = 0;
    for (size_t start = 0, size = 0; start < all.count; start += size) {
        size =
            repeats ? rows_leading_equal(all.rows + start, all.count - start, BY_RUN) : all.count;
        rows_sort(all.rows + start, size, BY_CONTESTANT);
        rankings[count++] = (struct ranking){all.rows + start, size, all.setting};
    }
    return count;
}

size_t report_rankings(const struct report *report, struct ranking **rankings,
                       struct arena **arena) {
    const struct row **by_origin = rows_sorted(report->rows, report->count, BY_ORIGIN);
    struct ranking *singles = arena_allocate(arena, report->count, sizeof *singles);
    const struct row **rows = arena_allocate(arena, report->count, sizeof(const struct row *));
    *rankings = arena_allocate(arena, report->count, sizeof **rankings);
    find_settings(by_origin, report->count, singles);
    qsort(singles, report->count, sizeof *singles, order_comparable);
    size_t count = 0;
    for (size_t start = 0, end = 1; end <= report->count; end++) {
        rows[end - 1] = singles[end - 1].rows[0];
        if (end == report->count || order_comparable(&singles[start], &singles[end]) != 0) {
            struct ranking all = {rows + start, end - start, singles[start].setting};
            count += split_into_runs(all, *rankings + count);
            start = end;
        }
    }
    free(by_origin);
    return count;
}

// Pairs the samples with the same index, which cancels whatever slowed both. NAN unless `paired`.
static struct estimate pair_samples(const struct row *row, const struct row *other, bool paired) {
    size_t count = paired && row->sample_count == other->sample_count ? row->sample_count : 0;
    struct estimate ratio =
        estimate_beyond_placements(other->samples_ns, row->samples_ns, count, INTERVAL_RISK);
    return row == other && !isnan(ratio.low) ? (struct estimate){1, 1, 1} : ratio;
}

bool row_is_baseline(const struct row *row) {
    return row->speedup == 1 && strcmp(row->variant, row->baseline) == 0;
}

struct estimate row_speedup(const struct row *row, const struct row *other, enum metric metric) {
    double ratio = row_cost(other, metric) / row_cost(row, metric);
    if (metric != METRIC_TIME) {
        double margin = (1 + COUNT_PRECISION) / (1 - COUNT_PRECISION);
        return (struct estimate){ratio, ratio / margin, ratio * margin};
    }
    bool are_paired =
        !isnan(row->speedup_low + other->speedup_low) && row_order(row, other, BY_RUN) == 0;
    // The headline then agrees with the table, also in a report that an earlier release estimated.
    if (are_paired && row_is_baseline(other)) {
        return (struct estimate){row->speedup, row->speedup_low, row->speedup_high};
    }
    struct estimate paired = pair_samples(row, other, are_paired);
    return !isnan(paired.low) ? paired
                              : (struct estimate){ratio, other->ci_low_ns / row->ci_high_ns,
                                                  other->ci_high_ns / row->ci_low_ns};
}

// The first of that name that ran, or with a NULL name the slowest. NULL if there is none.
static const struct row *find_baseline(const struct row *const *peers, size_t count,
                                       enum metric metric, const char *name) {
    const struct row *slowest = NULL;
    for (size_t i = 0; i < count; i++) {
        double cost = row_cost(peers[i], metric);
        if (cost > 0 && name != NULL && strcmp(peers[i]->variant, name) == 0) {
            return peers[i];
        }
        if (cost > 0 && (slowest == NULL || cost > row_cost(slowest, metric))) {
            slowest = peers[i];
        }
    }
    return name == NULL ? slowest : NULL;
}

// `peers` point into `rows`.
static void share_baseline(struct row *rows, const struct row *const *peers, size_t count,
                           enum metric metric, const char *wanted, const char *reference,
                           bool paired) {
    const char *names[] = {wanted != NULL ? wanted : reference, reference, NULL};
    const struct row *baseline = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && baseline == NULL; i++) {
        baseline = find_baseline(peers, count, metric, names[i]);
    }
    for (size_t i = 0; i < count; i++) {
        struct row *row = &rows[peers[i] - rows];
        bool ran = baseline != NULL && row_cost(row, metric) > 0;
        struct estimate interval = pair_samples(row, ran ? baseline : row, ran && paired);
        row->speedup = ran ? row_cost(baseline, metric) / row_cost(row, metric) : NAN;
        row->speedup_low = interval.low;
        row->speedup_high = interval.high;
        row->baseline = ran ? baseline->variant : "";
    }
}

void rows_set_speedups(struct row *rows, size_t count, const char *wanted, const char *reference,
                       bool paired) {
    const struct row **sorted = rows_sorted(rows, count, BY_PEERS);
    enum metric metric = rows_metric(sorted, count);
    for (size_t start = 0, size = 0; start < count; start += size) {
        size = rows_leading_equal(sorted + start, count - start, BY_PEERS);
        share_baseline(rows, sorted + start, size, metric, wanted, reference, paired);
    }
    free(sorted);
}

size_t report_drop_copies(struct report *report) {
    const struct row **sorted = rows_sorted(report->rows, report->count, BY_ALL);
    bool *is_copy = xcalloc(report->count, sizeof *is_copy);
    for (size_t i = 1; i < report->count; i++) {
        is_copy[sorted[i] - report->rows] = row_order(sorted[i - 1], sorted[i], BY_ALL) == 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < report->count; i++) {
        if (!is_copy[i]) {
            report->rows[kept++] = report->rows[i];
        }
    }
    size_t dropped = report->count - kept;
    report->count = kept;
    free(is_copy);
    free(sorted);
    return dropped;
}

void report_renew_speedups(struct report *report,
                           const char *(*reference_of)(const char *problem)) {
    AUTO(arena) *arena = NULL;
    struct ranking *rankings;
    size_t count = report_rankings(report, &rankings, &arena);
    for (const struct ranking *ranking = rankings; ranking < rankings + count; ranking++) {
        const char *reference = reference_of(ranking->rows[0]->problem);
        if (reference != NULL &&
            rows_leading_equal(ranking->rows, ranking->count, BY_RUN) < ranking->count) {
            enum metric metric = rows_metric(ranking->rows, ranking->count);
            share_baseline(report->rows, ranking->rows, ranking->count, metric, NULL, reference,
                           false);
        }
    }
}
