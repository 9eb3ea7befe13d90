#include "bench/results/merge.h"

#include "bench/results/key.h"
#include "bench/results/ranking.h"
#include "bench/results/speedup.h"

#include <stdlib.h>

bool report_drop_copies(struct report *report, size_t *dropped, struct failure *failure) {
    const struct row **sorted = rows_sorted(report->rows, report->count, row_order_whole, failure);
    bool *is_copy = calloc(report->count + 1, sizeof *is_copy);
    bool ready = sorted != NULL && is_copy != NULL;
    if (ready) {
        for (size_t i = 1; i < report->count; i++) {
            is_copy[sorted[i] - report->rows] = row_order_whole(sorted[i - 1], sorted[i]) == 0;
        }
        size_t kept = 0;
        for (size_t i = 0; i < report->count; i++) {
            if (!is_copy[i]) {
                report->rows[kept++] = report->rows[i];
            }
        }
        *dropped = report->count - kept;
        report->count = kept;
    }
    free(is_copy);
    free(sorted);
    return ready || fail_out_of_memory(failure);
}

static bool renew(struct report *report, const struct ranking *ranking, const char *reference,
                  struct failure *failure) {
    struct row *rows = calloc(ranking->count, sizeof *rows);
    if (rows == NULL) {
        return fail_out_of_memory(failure);
    }
    for (size_t i = 0; i < ranking->count; i++) {
        rows[i] = *ranking->rows[i];
    }
    bool renewed = rows_set_speedups(rows, ranking->count, NULL, reference, false, failure);
    for (size_t i = 0; i < ranking->count; i++) {
        report->rows[ranking->rows[i] - report->rows] = rows[i];
    }
    free(rows);
    return renewed;
}

bool report_renew_speedups(struct report *report, const char *(*reference_of)(const char *problem),
                           struct failure *failure) {
    struct rankings rankings;
    bool renewed = rankings_build(report, &rankings, failure);
    for (size_t i = 0; renewed && i < rankings.count; i++) {
        const struct ranking *ranking = &rankings.items[i];
        const char *reference = reference_of(ranking->rows[0]->problem);
        if (reference != NULL &&
            rows_leading_equal(ranking->rows, ranking->count, row_order_run) < ranking->count) {
            renewed = renew(report, ranking, reference, failure);
        }
    }
    rankings_free(&rankings);
    return renewed;
}
