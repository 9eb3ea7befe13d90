#include "bench/results/ranking.h"

#include "bench/results/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A row, and the row of its run that names the build.
struct placed_row {
    const struct row *row, *setting;
};

static int order_origin(const struct row *first, const struct row *second) {
    int order = row_order_run(first, second);
    order = order != 0 ? order : strcmp(first->cpu, second->cpu);
    return order != 0 ? order : strcmp(first->commit, second->commit);
}

// `rows` are sorted by origin. Without a timestamp, nothing shows that they are of one run.
static void find_settings(const struct row *const *rows, size_t count, struct placed_row *placed) {
    for (size_t start = 0, size = 0; start < count; start += size) {
        size = rows_leading_equal(rows + start, count - start, order_origin);
        const struct row *build = rows[start];
        for (size_t i = start; i < start + size && build->build_type[0] == '\0'; i++) {
            build = rows[i];
        }
        for (size_t i = start; i < start + size; i++) {
            bool borrows = rows[i]->build_type[0] == '\0' && rows[i]->timestamp[0] != '\0';
            placed[i] = (struct placed_row){rows[i], borrows ? build : rows[i]};
        }
    }
}

static int order_group(const void *first, const void *second) {
    const struct placed_row *a = first, *b = second;
    int order = row_order_workload(a->row, b->row);
    order = order != 0 ? order : (int)a->row->kind - (int)b->row->kind;
    return order != 0 ? order : row_order_setting(a->setting, b->setting);
}

static int order_costs(double first, double second) {
    if (isnan(first) || isnan(second)) {
        return !isnan(second) - !isnan(first);
    }
    return (first > second) - (first < second);
}

static int order_by_time(const struct row *first, const struct row *second) {
    return order_costs(row_cost(first, METRIC_TIME), row_cost(second, METRIC_TIME));
}

static int order_by_instructions(const struct row *first, const struct row *second) {
    return order_costs(row_cost(first, METRIC_INSTRUCTIONS), row_cost(second, METRIC_INSTRUCTIONS));
}

static bool repeats_a_key(const struct row **rows, size_t count) {
    rows_sort(rows, count, row_order_key);
    for (size_t i = 1; i < count; i++) {
        if (row_order_key(rows[i - 1], rows[i]) == 0) {
            return true;
        }
    }
    return false;
}

static struct ranking rank(const struct row **rows, size_t count) {
    struct ranking ranking = {.rows = rows, .count = count, .metric = rows_metric(rows, count)};
    rows_sort(rows, count, ranking.metric == METRIC_TIME ? order_by_time : order_by_instructions);
    while (ranking.measured < count && !isnan(row_cost(rows[ranking.measured], ranking.metric))) {
        ranking.measured++;
    }
    return ranking;
}

// `places` has a slot for each row of the report; a ranking goes to that of its earliest row.
static void place_group(const struct report *report, const struct row **rows, size_t count,
                        const struct row *setting, struct ranking *places) {
    bool by_run = repeats_a_key(rows, count);
    if (by_run) {
        rows_sort(rows, count, row_order_run);
    }
    for (size_t start = 0, size = 0; start < count; start += size) {
        size = by_run ? rows_leading_equal(rows + start, count - start, row_order_run) : count;
        const struct row *earliest = rows[start];
        for (size_t i = start; i < start + size; i++) {
            earliest = rows[i] < earliest ? rows[i] : earliest;
        }
        places[earliest - report->rows] = rank(rows + start, size);
        places[earliest - report->rows].setting = setting;
    }
}

void rankings_build(const struct report *report, struct rankings *rankings) {
    *rankings = (struct rankings){
        .items = xcalloc(report->count, sizeof *rankings->items),
        .storage = rows_sorted(report->rows, report->count, order_origin),
    };
    struct placed_row *placed = xcalloc(report->count, sizeof *placed);
    find_settings(rankings->storage, report->count, placed);
    qsort(placed, report->count, sizeof *placed, order_group);
    for (size_t start = 0, end = 1; end <= report->count; end++) {
        rankings->storage[end - 1] = placed[end - 1].row;
        if (end == report->count || order_group(&placed[start], &placed[end]) != 0) {
            place_group(report, rankings->storage + start, end - start, placed[start].setting,
                        rankings->items);
            start = end;
        }
    }
    free(placed);
    for (size_t i = 0; i < report->count; i++) {
        if (rankings->items[i].count > 0) {
            rankings->items[rankings->count++] = rankings->items[i];
        }
    }
}

void rankings_free(struct rankings *rankings) {
    free(rankings->items);
    free(rankings->storage);
    *rankings = (struct rankings){0};
}
