#include "bench/results/key.h"

#include "bench/results/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int order_reals(double first, double second) {
    if (isnan(first) || isnan(second)) {
        return !isnan(first) - !isnan(second);
    }
    return (first > second) - (first < second);
}

static int order_samples(const struct row *first, const struct row *second) {
    int order = order_reals((double)first->sample_count, (double)second->sample_count);
    for (size_t i = 0; order == 0 && i < first->sample_count; i++) {
        order = order_reals(first->samples_ns[i], second->samples_ns[i]);
    }
    return order;
}

static int order_cells(const struct column *column, const struct row *first,
                       const struct row *second) {
    const void *a = column_value(column, first), *b = column_value(column, second);
    switch (column->type) {
    case COLUMN_COUNT:
        return order_reals(count_value(*(const int64_t *)a), count_value(*(const int64_t *)b));
    case COLUMN_REAL:
        return order_reals(*(const double *)a, *(const double *)b);
    case COLUMN_WORD:
        return order_reals(*(const unsigned *)a, *(const unsigned *)b);
    case COLUMN_SAMPLES:
        return order_samples(first, second);
    default: {
        const char *one = *(const char *const *)a, *other = *(const char *const *)b;
        return one == other ? 0 : strcmp(one, other);
    }
    }
}

int row_order(const struct row *first, const struct row *second, unsigned by) {
    if (by & BY_WORKLOAD && first->input_hash[0] == '\0' && second->input_hash[0] == '\0') {
        by |= BY_RECIPE;
    }
    int order = 0;
    for (const struct column *each = columns; order == 0 && each < columns + column_count; each++) {
        if (by == BY_ALL ? !(each->flags & COLUMN_RELATIVE) : (each->flags & by) != 0) {
            order = order_cells(each, first, second);
        }
    }
    size_t extras = by == BY_ALL ? MAX(first->extra_count, second->extra_count) : 0;
    for (size_t i = 0; order == 0 && i < extras; i++) {
        order = strcmp(row_extra(first, i), row_extra(second, i));
    }
    return order;
}

static int order_stably(const void *first, const void *second, void *by) {
    const struct row *a = *(const struct row *const *)first;
    const struct row *b = *(const struct row *const *)second;
    int order = row_order(a, b, *(unsigned *)by);
    return order != 0 ? order : (a > b) - (a < b);
}

void rows_sort(const struct row **rows, size_t count, unsigned by) {
    size_t sorted = 1; // most reports are in order already
    while (sorted < count && order_stably(&rows[sorted - 1], &rows[sorted], &by) < 0) {
        sorted++;
    }
    qsort_r(rows, sorted < count ? count : 0, sizeof(const struct row *), order_stably, &by);
}

const struct row **rows_sorted(const struct row *rows, size_t count, unsigned by) {
    const struct row **sorted = xcalloc(count, sizeof(const struct row *));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &rows[i];
    }
    rows_sort(sorted, count, by);
    return sorted;
}

size_t rows_leading_equal(const struct row *const *rows, size_t count, unsigned by) {
    size_t equal = 1;
    while (equal < count && row_order(rows[0], rows[equal], by) == 0) {
        equal++;
    }
    return equal;
}

bool report_digests_differ(const struct report *report) {
    const struct row **rows = rows_sorted(report->rows, report->count, BY_WORKLOAD);
    const struct row *before = NULL;
    bool differ = false;
    for (size_t i = 0; i < report->count; i++) {
        const struct row *row = rows[i];
        if (row_is_measured(row) && row->input_hash[0] != '\0' && row->answer_hash[0] != '\0') {
            differ |= before != NULL && row_order(before, row, BY_WORKLOAD) == 0 &&
                      strcmp(before->answer_hash, row->answer_hash) != 0;
            before = row;
        }
    }
    free(rows);
    return differ;
}
