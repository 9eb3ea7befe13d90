#include "bench/results/ranking.h"

#include "bench/results/key.h"

#include <stdlib.h>

void report_drop_copies(struct report *report, size_t *dropped) {
    const struct row **sorted = rows_sorted(report->rows, report->count, row_order_whole);
    bool *is_copy = xcalloc(report->count, sizeof *is_copy);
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
    free(is_copy);
    free(sorted);
}

static void renew(struct report *report, const struct ranking *ranking, const char *reference) {
    struct row *rows = xcalloc(ranking->count, sizeof *rows);
    for (size_t i = 0; i < ranking->count; i++) {
        rows[i] = *ranking->rows[i];
    }
    rows_set_speedups(rows, ranking->count, NULL, reference, false);
    for (size_t i = 0; i < ranking->count; i++) {
        report->rows[ranking->rows[i] - report->rows] = rows[i];
    }
    free(rows);
}

void report_renew_speedups(struct report *report,
                           const char *(*reference_of)(const char *problem)) {
    struct arena *arena = NULL;
    struct ranking *rankings;
    size_t count = report_rankings(report, &rankings, &arena);
    for (const struct ranking *ranking = rankings; ranking < rankings + count; ranking++) {
        const char *reference = reference_of(ranking->rows[0]->problem);
        if (reference != NULL &&
            rows_leading_equal(ranking->rows, ranking->count, row_order_run) < ranking->count) {
            renew(report, ranking, reference);
        }
    }
    arena_free(&arena);
}
