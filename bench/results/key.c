#include "bench/results/key.h"

#include "bench/results/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int order_counts(int64_t first, int64_t second) {
    return (first > second) - (first < second);
}

static int order_reals(double first, double second) {
    if (isnan(first) || isnan(second)) {
        return !isnan(first) - !isnan(second);
    }
    return (first > second) - (first < second);
}

int row_order_recipe(const struct row *first, const struct row *second) {
    int order = strcmp(first->problem, second->problem);
    order = order != 0 ? order : strcmp(first->input, second->input);
    order = order != 0 ? order : strcmp(first->shape, second->shape);
    order = order != 0 ? order : order_counts(first->n, second->n);
    order = order != 0 ? order : order_counts(first->m, second->m);
    order = order != 0 ? order : order_reals(first->density, second->density);
    order = order != 0 ? order : order_counts(first->batch, second->batch);
    return order != 0 ? order : order_counts(first->seed, second->seed);
}

int row_order_workload(const struct row *first, const struct row *second) {
    int order = strcmp(first->problem, second->problem);
    order = order != 0 ? order : strcmp(first->input_hash, second->input_hash);
    return order != 0 || first->input_hash[0] != '\0' ? order : row_order_recipe(first, second);
}

int row_order_contestant(const struct row *first, const struct row *second) {
    int order = strcmp(first->variant, second->variant);
    return order != 0 ? order : strcmp(first->isa, second->isa);
}

int row_order_peers(const struct row *first, const struct row *second) {
    int order = order_counts(first->kind, second->kind);
    return order != 0 ? order : order_counts(first->threads, second->threads);
}

int row_order_key(const struct row *first, const struct row *second) {
    int order = row_order_workload(first, second);
    order = order != 0 ? order : order_counts(first->kind, second->kind);
    order = order != 0 ? order : row_order_contestant(first, second);
    return order != 0 ? order : order_counts(first->threads, second->threads);
}

int row_order_request(const struct row *first, const struct row *second) {
    int order = row_order_recipe(first, second);
    order = order != 0 ? order : row_order_contestant(first, second);
    return order != 0 ? order : order_counts(first->threads, second->threads);
}

int row_order_setting(const struct row *first, const struct row *second) {
    int order = strcmp(first->cpu, second->cpu);
    order = order != 0 ? order : strcmp(first->compiler, second->compiler);
    order = order != 0 ? order : strcmp(first->build_type, second->build_type);
    return order != 0 ? order : strcmp(first->commit, second->commit);
}

int row_order_run(const struct row *first, const struct row *second) {
    int order = strcmp(first->timestamp, second->timestamp);
    return order != 0 ? order : strcmp(first->command, second->command);
}

static int order_samples(const struct row *first, const struct row *second) {
    int order = order_counts((int64_t)first->sample_count, (int64_t)second->sample_count);
    for (size_t i = 0; order == 0 && i < first->sample_count; i++) {
        order = order_reals(first->samples_ns[i], second->samples_ns[i]);
    }
    return order;
}

// 0 for the kind, the status and the samples, which row_order_whole compares itself.
static int order_cells(const struct column *column, const void *a, const void *b) {
    return column_holds_text(column)      ? strcmp(*(const char *const *)a, *(const char *const *)b)
           : column->type == COLUMN_COUNT ? order_counts(*(const int64_t *)a, *(const int64_t *)b)
           : column->type == COLUMN_REAL  ? order_reals(*(const double *)a, *(const double *)b)
                                          : 0;
}

int row_order_whole(const struct row *first, const struct row *second) {
    int order = order_counts(first->kind, second->kind);
    order = order != 0 ? order : order_counts(first->status, second->status);
    order = order != 0 ? order : order_samples(first, second);
    for (const struct column *each = columns; order == 0 && each < columns + column_count; each++) {
        if (!(each->flags & COLUMN_RELATIVE)) {
            order = order_cells(each, column_value(each, first), column_value(each, second));
        }
    }
    for (size_t i = 0; order == 0 && (i < first->extra_count || i < second->extra_count); i++) {
        order = strcmp(i < first->extra_count ? first->extras[i] : "",
                       i < second->extra_count ? second->extras[i] : "");
    }
    return order;
}

static int order_stably(const void *first, const void *second, void *order) {
    const struct row *a = *(const struct row *const *)first;
    const struct row *b = *(const struct row *const *)second;
    int result = (*(row_order **)order)(a, b);
    return result != 0 ? result : (a > b) - (a < b);
}

void rows_sort(const struct row **rows, size_t count, row_order *order) {
    if (count > 1) {
        qsort_r(rows, count, sizeof(const struct row *), order_stably, &order);
    }
}

const struct row **rows_sorted(const struct row *rows, size_t count, row_order *order) {
    const struct row **sorted = xcalloc(count, sizeof(const struct row *));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &rows[i];
    }
    rows_sort(sorted, count, order);
    return sorted;
}

size_t rows_leading_equal(const struct row *const *rows, size_t count, row_order *order) {
    size_t equal = 1;
    while (equal < count && order(rows[0], rows[equal]) == 0) {
        equal++;
    }
    return equal;
}

bool report_digests_differ(const struct report *report) {
    const struct row **rows = rows_sorted(report->rows, report->count, row_order_workload);
    const struct row *before = NULL;
    bool differ = false;
    for (size_t i = 0; i < report->count; i++) {
        const struct row *row = rows[i];
        if (row_is_measured(row) && row->input_hash[0] != '\0' && row->answer_hash[0] != '\0') {
            differ |= before != NULL && row_order_workload(before, row) == 0 &&
                      strcmp(before->answer_hash, row->answer_hash) != 0;
            before = row;
        }
    }
    free(rows);
    return differ;
}
