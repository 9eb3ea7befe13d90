#include "bench/results/report.h"

#include "bench/base/array.h"
#include "bench/results/columns.h"
#include "bench/stats/median.h"

#include <math.h>
#include <stdlib.h>

static const double ROW_CONFIDENCE = 0.95;

struct row row_blank(void) {
    struct row row = {.kind = KIND_KERNEL, .status = ROW_OK};
    columns_clear(columns, column_count, &row);
    return row;
}

const char *row_status_name(enum row_status status) {
    static const char *const names[] = {
        [ROW_OK] = "ok",           [ROW_WRONG] = "wrong",     [ROW_CRASHED] = "crashed",
        [ROW_TIMEOUT] = "timeout", [ROW_SKIPPED] = "skipped", [ROW_UNVERIFIED] = "unverified",
    };
    return names[status];
}

const char *row_kind_name(enum row_kind kind) {
    return kind == KIND_KERNEL ? "kernel" : "process";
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
        return row->median_ns;
    }
    return row->instructions == UNKNOWN_COUNT ? NAN : (double)row->instructions;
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

bool row_set_samples(struct row *row, const double *samples_ns, size_t count, uint64_t items,
                     struct failure *failure) {
    struct estimate estimate;
    if (!median_estimate(samples_ns, count, ROW_CONFIDENCE, &estimate, failure)) {
        return false;
    }
    row->samples_ns = samples_ns;
    row->sample_count = count;
    row->median_ns = estimate.median;
    row->ci_low_ns = estimate.low;
    row->ci_high_ns = estimate.high;
    row->min_ns = NAN;
    for (size_t i = 0; i < count; i++) {
        row->min_ns = fmin(row->min_ns, samples_ns[i]);
    }
    row->ns_per_case = row->batch > 0 ? estimate.median / (double)row->batch : NAN;
    row->ns_per_item = items > 0 ? estimate.median / (double)items : NAN;
    return true;
}

static bool keep_text(const char **text, struct arena **arena) {
    *text = arena_text(arena, *text);
    return *text != NULL;
}

static bool keep_lists(struct row *row, struct arena **arena) {
    double *samples = arena_allocate(arena, row->sample_count, sizeof *samples);
    const char **extras = arena_allocate(arena, row->extra_count, sizeof *extras);
    bool kept = samples != NULL && extras != NULL;
    for (size_t i = 0; kept && i < row->sample_count; i++) {
        samples[i] = row->samples_ns[i];
    }
    for (size_t i = 0; kept && i < row->extra_count; i++) {
        extras[i] = row->extras[i];
        kept = keep_text(&extras[i], arena);
    }
    row->samples_ns = samples;
    row->extras = extras;
    return kept;
}

bool row_copy(struct row *copy, const struct row *row, struct arena **arena,
              struct failure *failure) {
    *copy = *row;
    bool kept = keep_lists(copy, arena);
    for (size_t i = 0; kept && i < column_count; i++) {
        if (column_holds_text(&columns[i])) {
            kept = keep_text(column_place(&columns[i], copy), arena);
        }
    }
    return kept || fail_out_of_memory(failure);
}

bool report_add(struct report *report, const struct row *row, struct failure *failure) {
    struct row copy; // made first, since `row` may be one of those that growing moves
    if (!row_copy(&copy, row, &report->arena, failure)) {
        return false;
    }
    struct row *rows = array_grow(report->rows, &report->capacity, report->count + 1, sizeof *rows);
    if (rows == NULL) {
        return fail_out_of_memory(failure);
    }
    report->rows = rows;
    rows[report->count++] = copy;
    return true;
}

void report_free(struct report *report) {
    free(report->rows);
    free(report->extra_names);
    arena_free(&report->arena);
    *report = (struct report){0};
}
