#include "bench/render/races/sweep_point.h"

#include <math.h>
#include <string.h>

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

const struct row *point_find(const struct sweep_point *point, const struct row *contestant) {
    for (size_t i = 0; i < point->count; i++) {
        if (same_contestant(point->rows[i], contestant)) {
            return point->rows[i];
        }
    }
    return NULL;
}
