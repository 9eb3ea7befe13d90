#include "bench/render/races/sweep_point.h"

#include <math.h>
#include <string.h>

// Instruction counts have no samples, but repeat to within this share.
static const double COUNT_PRECISION = 0.001;

const char *dimension_name(enum dimension dimension) {
    static const char *const names[DIMENSION_COUNT] = {
        "n", "m", "density", "shape", "input", "seed", "batch", "run", "threads"};
    return names[dimension];
}

bool dimension_is_size(enum dimension dimension) {
    return dimension == DIMENSION_N || dimension == DIMENSION_M;
}

bool dimension_is_scale(enum dimension dimension) {
    return dimension_is_size(dimension) || dimension == DIMENSION_DENSITY ||
           dimension == DIMENSION_THREADS;
}

static double known(int64_t count) {
    return count < 0 ? NAN : (double)count;
}

double point_position(const struct sweep_point *point, enum dimension dimension) {
    const struct row *row = point->rows[0];
    bool from_file = row->input[0] != '\0'; // its size was not chosen, so it was not swept
    switch (dimension) {
    case DIMENSION_N:
        return from_file ? NAN : known(row->n);
    case DIMENSION_M:
        return from_file ? NAN : known(row->m);
    case DIMENSION_DENSITY:
        return row->density;
    case DIMENSION_SEED:
        return known(row->seed);
    case DIMENSION_BATCH:
        return (double)point->batch_rank;
    case DIMENSION_RUN:
        return (double)point->run_rank + 1;
    case DIMENSION_THREADS:
        return known(row->threads);
    default:
        return NAN;
    }
}

static const char *point_word(const struct sweep_point *point, enum dimension dimension) {
    return dimension == DIMENSION_SHAPE   ? point->rows[0]->shape
           : dimension == DIMENSION_INPUT ? point->rows[0]->input
                                          : "";
}

bool point_has(const struct sweep_point *point, enum dimension dimension) {
    return point_word(point, dimension)[0] != '\0' || !isnan(point_position(point, dimension));
}

int point_order(const struct sweep_point *first, const struct sweep_point *second,
                enum dimension dimension) {
    double a = point_position(first, dimension), b = point_position(second, dimension);
    if (isnan(a) && isnan(b)) {
        return strcmp(point_word(first, dimension), point_word(second, dimension));
    }
    return isnan(a) ? -1 : isnan(b) ? 1 : (a > b) - (a < b);
}

struct phrase point_value(const struct sweep_point *point, enum dimension dimension) {
    double position = dimension == DIMENSION_BATCH ? known(point->rows[0]->batch)
                                                   : point_position(point, dimension);
    return isnan(position) ? phrase_of("%s", point_word(point, dimension))
                           : phrase_of("%.15g", position);
}

struct phrase point_place(const struct sweep_point *point, enum dimension dimension) {
    if (dimension == DIMENSION_THREADS) {
        return phrase_count(point->rows[0]->threads, "thread");
    }
    struct phrase value = point_value(point, dimension);
    if (value.text[0] == '\0' || isnan(point_position(point, dimension))) {
        return value;
    }
    return phrase_of("%s %s%s", dimension_name(dimension), dimension_is_size(dimension) ? "= " : "",
                     value.text);
}

struct cost_range point_bounds(const struct sweep_point *point, const struct row *row) {
    if (point->metric == METRIC_TIME) {
        return (struct cost_range){row->ci_low_ns, row->ci_high_ns};
    }
    double count = row_cost(row, METRIC_INSTRUCTIONS);
    return (struct cost_range){count * (1 - COUNT_PRECISION), count * (1 + COUNT_PRECISION)};
}

bool row_competes(const struct row *row) {
    return row->problem[0] != '\0';
}

bool row_is_doubted(const struct row *row) {
    return row_competes(row) && row->status == ROW_UNVERIFIED;
}

bool point_may_lead(const struct sweep_point *point, const struct row *row) {
    return row == point->rows[0] || !row_competes(row) ||
           !(point_bounds(point, row).low > point_bounds(point, point->rows[0]).high);
}

size_t point_leaders(const struct sweep_point *point) {
    size_t leaders = 0;
    for (size_t i = 0; i < point->measured; i++) {
        leaders += point_may_lead(point, point->rows[i]);
    }
    return leaders;
}

static bool point_has_intervals(const struct sweep_point *point) {
    for (size_t i = 0; i < point->measured; i++) {
        struct cost_range bounds = point_bounds(point, point->rows[i]);
        if (isnan(bounds.low) || isnan(bounds.high)) {
            return false;
        }
    }
    return true;
}

bool point_is_callable(const struct sweep_point *point) {
    return row_competes(point->rows[0]) &&
           (point_leaders(point) == 1 || point_has_intervals(point));
}

bool same_contestant(const struct row *first, const struct row *second) {
    return strcmp(first->variant, second->variant) == 0 && strcmp(first->isa, second->isa) == 0;
}

const struct row *point_find(const struct sweep_point *point, const struct row *contestant) {
    for (size_t i = 0; i < point->count; i++) {
        if (same_contestant(point->rows[i], contestant)) {
            return point->rows[i];
        }
    }
    return NULL;
}
