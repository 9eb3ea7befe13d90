// A sweep point is the rows that ran against each other: one workload, on one number of threads.
// A run that sweeps nothing has a point for each thread count.
#pragma once

#include "bench/render/document/phrase.h"

struct sweep_point {
    // Never empty. The first `measured` have a cost, cheapest first.
    const struct row *const *rows;
    size_t count, measured;
    enum metric metric;
    // Among points that are otherwise alike: which batch size this is, and which repetition of
    // that. The batch size itself is no dimension, since by default it follows from the case's
    // size.
    size_t batch_rank, run_rank;
};

// A sweep is drawn along the first of these that varies.
enum dimension {
    DIMENSION_N,
    DIMENSION_M,
    DIMENSION_DENSITY,
    DIMENSION_SHAPE,
    DIMENSION_INPUT,
    DIMENSION_SEED,
    DIMENSION_BATCH,
    DIMENSION_RUN,
    DIMENSION_THREADS,
    DIMENSION_COUNT,
};

const char *dimension_name(enum dimension dimension);
// Whether its values lie on a scale, so that a line between two of them means something.
bool dimension_is_scale(enum dimension dimension);
bool dimension_is_size(enum dimension dimension);

// NAN for a shape or an input, and where the point has no such value.
double point_position(const struct sweep_point *point, enum dimension dimension);
bool point_has(const struct sweep_point *point, enum dimension dimension);
int point_order(const struct sweep_point *first, const struct sweep_point *second,
                enum dimension dimension);
// "1000", and "n = 1000". Both are empty where the point has no such value.
struct phrase point_value(const struct sweep_point *point, enum dimension dimension);
struct phrase point_place(const struct sweep_point *point, enum dimension dimension);

// The 95% interval of a row's cost, NAN if it has none.
struct cost_range {
    double low, high;
};
struct cost_range point_bounds(const struct sweep_point *point, const struct row *row);
// Rows without a problem are another project's benchmarks: they are listed, but do not compete.
bool row_competes(const struct row *row);
bool row_is_doubted(const struct row *row); // it competes, and is unverified
// Whether the intervals fail to show that this measured row is behind the first.
bool point_may_lead(const struct sweep_point *point, const struct row *row);
// How many rows may lead. Only if that is 1 does the point have a winner.
size_t point_leaders(const struct sweep_point *point);
// Whether it shows a winner or a tie. Rows without intervals show neither.
bool point_is_callable(const struct sweep_point *point);
// The row of the same variant and instruction set as `contestant`, or NULL.
const struct row *point_find(const struct sweep_point *point, const struct row *contestant);
bool same_contestant(const struct row *first, const struct row *second);
