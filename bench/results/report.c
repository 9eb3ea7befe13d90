#include "bench/results/report.h"

#include "bench/results/columns.h"
#include "bench/stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct row row_blank(void) {
    struct row row = {.kind = KIND_KERNEL, .status = ROW_OK};
    columns_clear(columns, column_count, &row);
    return row;
}

const char *row_status_name(enum row_status status) {
    return STATUS_NAMES[status];
}

bool row_is_command(const struct row *row) {
    return row->kind == KIND_PROCESS && strcmp(row->problem, COMMANDS_PROBLEM) == 0;
}

bool row_is_measured(const struct row *row) {
    return row->status == ROW_OK || row->status == ROW_UNVERIFIED;
}

bool row_has_failed(const struct row *row) {
    return !row_is_measured(row) && row->status != ROW_SKIPPED;
}

double row_cost(const struct row *row, enum metric metric) {
    if (!row_is_measured(row)) {
        return NAN;
    }
    if (metric == METRIC_TIME) {
        // Other programs' files, and those of earlier releases, may hold only the median.
        return isnan(row->mean_ns) ? row->median_ns : row->mean_ns;
    }
    return count_value(row->instructions);
}

enum metric rows_metric(const struct row *const *rows, size_t count) {
    bool counted = false;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(row_cost(rows[i], METRIC_TIME))) {
            return METRIC_TIME;
        }
        counted |= !isnan(row_cost(rows[i], METRIC_INSTRUCTIONS));
    }
    return counted ? METRIC_INSTRUCTIONS : METRIC_TIME;
}

void row_set_samples(struct row *row, const double *samples_ns, size_t count, uint64_t items) {
    struct estimate mean = estimate_ratio(samples_ns, NULL, count, INTERVAL_RISK);
    row->samples_ns = samples_ns;
    row->sample_count = count;
    row->mean_ns = mean.value;
    row->ci_low_ns = mean.low;
    row->ci_high_ns = mean.high;
    row->median_ns = median_of(samples_ns, count);
    row->min_ns = NAN;
    for (size_t i = 0; i < count; i++) {
        row->min_ns = fmin(row->min_ns, samples_ns[i]);
    }
    row->ns_per_case = row->batch > 0 ? mean.value / (double)row->batch : NAN;
    row->ns_per_item = items > 0 ? mean.value / (double)items : NAN;
}

void row_copy(struct row *copy, const struct row *row, const struct row *earlier,
              struct arena **arena) {
    *copy = *row;
    double *samples = arena_allocate(arena, row->sample_count, sizeof *samples);
    for (size_t i = 0; i < row->sample_count; i++) {
        samples[i] = row->samples_ns[i];
    }
    const char **extras = arena_allocate(arena, row->extra_count, sizeof *extras);
    for (size_t i = 0; i < row->extra_count; i++) {
        extras[i] = arena_text(arena, row->extras[i]);
    }
    copy->samples_ns = samples;
    copy->extras = extras;
    for (size_t i = 0; i < column_count; i++) {
        if (column_holds_text(&columns[i])) {
            const char **text = column_place(&columns[i], copy);
            const char *const *known = earlier ? column_value(&columns[i], earlier) : NULL;
            *text =
                known && *text && strcmp(*known, *text) == 0 ? *known : arena_text(arena, *text);
        }
    }
}

void report_add(struct report *report, const struct row *row) {
    struct row copy; // made first, since `row` may be one of those that growing moves
    row_copy(&copy, row, report->count > 0 ? &report->rows[report->count - 1] : NULL,
             &report->arena);
    report->rows = array_grow(report->rows, &report->capacity, report->count + 1, sizeof copy);
    report->rows[report->count++] = copy;
}

void report_free(struct report *report) {
    free(report->rows);
    free(report->extra_names);
    arena_free(&report->arena);
    *report = (struct report){0};
}
