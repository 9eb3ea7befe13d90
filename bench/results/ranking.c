#include "bench/results/ranking.h"

#include "bench/results/key.h"

#include <stdlib.h>
#include <string.h>

static int order_origin(const struct row *first, const struct row *second) {
    int order = row_order_run(first, second);
    order = order != 0 ? order : strcmp(first->cpu, second->cpu);
    return order != 0 ? order : strcmp(first->commit, second->commit);
}

// Makes a ranking of each row alone. Without a timestamp, nothing shows that rows are of one run.
static void find_settings(const struct row **rows, size_t count, struct ranking *singles) {
    for (size_t start = 0, size = 0; start < count; start += size) {
        size = rows_leading_equal(rows + start, count - start, order_origin);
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
    int order = row_order_workload(a->rows[0], b->rows[0]);
    order = order != 0 ? order : row_order_peers(a->rows[0], b->rows[0]);
    return order != 0 ? order : row_order_setting(a->setting, b->setting);
}

// Makes one ranking of comparable rows, or one for each run if a key repeats. Returns how many.
static size_t split_into_runs(struct ranking all, struct ranking *rankings) {
    bool repeats = false;
    rows_sort(all.rows, all.count, row_order_contestant);
    for (size_t i = 1; i < all.count; i++) {
        repeats |= row_order_contestant(all.rows[i - 1], all.rows[i]) == 0;
    }
    rows_sort(all.rows, all.count, row_order_run);
    size_t count = 0;
    for (size_t start = 0, size = 0; start < all.count; start += size) {
        size = repeats ? rows_leading_equal(all.rows + start, all.count - start, row_order_run)
                       : all.count;
        rows_sort(all.rows + start, size, row_order_contestant);
        rankings[count++] = (struct ranking){all.rows + start, size, all.setting};
    }
    return count;
}

size_t report_rankings(const struct report *report, struct ranking **rankings,
                       struct arena **arena) {
    const struct row **by_origin = rows_sorted(report->rows, report->count, order_origin);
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
