#include "bench/results/speedup.h"

#include "bench/base/memory.h"
#include "bench/results/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int order_peers(const struct row *first, const struct row *second) {
    if (first->kind != second->kind) {
        return (int)first->kind - (int)second->kind;
    }
    return (first->threads > second->threads) - (first->threads < second->threads);
}

// From the ratios of samples with the same index, which cancels whatever slowed both.
static struct estimate pair_samples(const struct row *row, const struct row *other) {
    size_t count = row->sample_count == other->sample_count ? row->sample_count : 0;
    return estimate_ratio(other->samples_ns, row->samples_ns, count, INTERVAL_RISK);
}

struct estimate row_paired_speedup(const struct row *row, const struct row *other) {
    bool paired = !isnan(row->speedup_low) && !isnan(other->speedup_low) &&
                  row_order_run(row, other) == 0 && row_order_workload(row, other) == 0 &&
                  order_peers(row, other) == 0;
    return paired ? pair_samples(row, other) : (struct estimate){NAN, NAN, NAN};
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

static void set_speedup(struct row *row, const struct row *baseline, enum metric metric,
                        bool paired) {
    struct estimate speedup = {NAN, NAN, NAN};
    bool ran = baseline != NULL && row_cost(row, metric) > 0;
    if (ran && paired && metric == METRIC_TIME) {
        speedup = pair_samples(row, baseline);
    }
    if (ran && isnan(speedup.value)) {
        speedup.value = row_cost(baseline, metric) / row_cost(row, metric);
    }
    row->speedup = speedup.value;
    row->speedup_low = speedup.low;
    row->speedup_high = speedup.high;
    row->baseline = ran ? baseline->variant : "";
}

void rows_set_speedups(struct row *rows, size_t count, const char *wanted, const char *reference,
                       bool paired) {
    const struct row **sorted = rows_sorted(rows, count, order_peers);
    enum metric metric = rows_metric(sorted, count);
    const char *names[] = {wanted != NULL ? wanted : reference, reference, NULL};
    for (size_t start = 0, size = 0; start < count; start += size) {
        size = rows_leading_equal(sorted + start, count - start, order_peers);
        const struct row *baseline = NULL;
        for (size_t i = 0; i < COUNT_OF(names) && baseline == NULL; i++) {
            baseline = find_baseline(sorted + start, size, metric, names[i]);
        }
        for (size_t i = start; i < start + size; i++) {
            set_speedup(&rows[sorted[i] - rows], baseline, metric, paired);
        }
    }
    free(sorted);
}
