#include "bench/results/speedup.h"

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

// NULL if none ran.
static const struct row *find_baseline(const struct row *const *peers, size_t count,
                                       enum metric metric, const char *reference) {
    const struct row *slowest = NULL;
    for (size_t i = 0; i < count; i++) {
        double cost = row_cost(peers[i], metric);
        if (cost > 0 && strcmp(peers[i]->variant, reference) == 0) {
            return peers[i];
        }
        if (cost > 0 && (slowest == NULL || cost > row_cost(slowest, metric))) {
            slowest = peers[i];
        }
    }
    return slowest;
}

bool rows_set_speedups(struct row *rows, size_t count, const char *reference,
                       struct failure *failure) {
    const struct row **sorted = rows_sorted(rows, count, order_peers, failure);
    if (sorted == NULL) {
        return false;
    }
    enum metric metric = rows_metric(sorted, count);
    for (size_t start = 0, size = 0; start < count; start += size) {
        size = rows_leading_equal(sorted + start, count - start, order_peers);
        const struct row *baseline = find_baseline(sorted + start, size, metric, reference);
        for (size_t i = start; i < start + size; i++) {
            struct row *row = &rows[sorted[i] - rows];
            bool ran = baseline != NULL && row_cost(row, metric) > 0;
            row->speedup = ran ? row_cost(baseline, metric) / row_cost(row, metric) : NAN;
            row->baseline = ran ? baseline->variant : "";
        }
    }
    free(sorted);
    return true;
}
