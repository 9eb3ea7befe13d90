#include "bench/render/heat.h"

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

double heat_position(const struct heat *heat, enum dimension dimension) {
    const struct row *row = heat->rows[0];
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
        return (double)heat->batch_rank;
    case DIMENSION_RUN:
        return (double)heat->run_rank + 1;
    case DIMENSION_THREADS:
        return known(row->threads);
    default:
        return NAN;
    }
}

static const char *heat_word(const struct heat *heat, enum dimension dimension) {
    return dimension == DIMENSION_SHAPE   ? heat->rows[0]->shape
           : dimension == DIMENSION_INPUT ? heat->rows[0]->input
                                          : "";
}

bool heat_has(const struct heat *heat, enum dimension dimension) {
    return heat_word(heat, dimension)[0] != '\0' || !isnan(heat_position(heat, dimension));
}

int heat_order(const struct heat *first, const struct heat *second, enum dimension dimension) {
    double a = heat_position(first, dimension), b = heat_position(second, dimension);
    if (isnan(a) && isnan(b)) {
        return strcmp(heat_word(first, dimension), heat_word(second, dimension));
    }
    return isnan(a) ? -1 : isnan(b) ? 1 : (a > b) - (a < b);
}

struct phrase heat_value(const struct heat *heat, enum dimension dimension) {
    double position =
        dimension == DIMENSION_BATCH ? known(heat->rows[0]->batch) : heat_position(heat, dimension);
    return isnan(position) ? phrase_of("%s", heat_word(heat, dimension))
                           : phrase_of("%.15g", position);
}

struct phrase heat_place(const struct heat *heat, enum dimension dimension) {
    if (dimension == DIMENSION_THREADS) {
        return phrase_count(heat->rows[0]->threads, "thread");
    }
    struct phrase value = heat_value(heat, dimension);
    if (value.text[0] == '\0' || isnan(heat_position(heat, dimension))) {
        return value;
    }
    return phrase_of("%s %s%s", dimension_name(dimension), dimension_is_size(dimension) ? "= " : "",
                     value.text);
}

struct cost_range heat_bounds(const struct heat *heat, const struct row *row) {
    if (heat->metric == METRIC_TIME) {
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

bool heat_may_lead(const struct heat *heat, const struct row *row) {
    return row == heat->rows[0] || !row_competes(row) ||
           !(heat_bounds(heat, row).low > heat_bounds(heat, heat->rows[0]).high);
}

size_t heat_leaders(const struct heat *heat) {
    size_t leaders = 0;
    for (size_t i = 0; i < heat->measured; i++) {
        leaders += heat_may_lead(heat, heat->rows[i]);
    }
    return leaders;
}

static bool heat_has_intervals(const struct heat *heat) {
    for (size_t i = 0; i < heat->measured; i++) {
        struct cost_range bounds = heat_bounds(heat, heat->rows[i]);
        if (isnan(bounds.low) || isnan(bounds.high)) {
            return false;
        }
    }
    return true;
}

bool heat_is_callable(const struct heat *heat) {
    return row_competes(heat->rows[0]) && (heat_leaders(heat) == 1 || heat_has_intervals(heat));
}

bool same_contestant(const struct row *first, const struct row *second) {
    return strcmp(first->variant, second->variant) == 0 && strcmp(first->isa, second->isa) == 0;
}

const struct row *heat_find(const struct heat *heat, const struct row *contestant) {
    for (size_t i = 0; i < heat->count; i++) {
        if (same_contestant(heat->rows[i], contestant)) {
            return heat->rows[i];
        }
    }
    return NULL;
}
