// A heat is the rows that ran against each other: one ranking, on one number of threads. Its
// dimensions say where it lies in a sweep.
#pragma once

#include "bench/render/phrase.h"

struct heat {
    // Never empty. The first `measured` have a cost, cheapest first.
    const struct row *const *rows;
    size_t count, measured;
    enum metric metric;
    // Among heats that are otherwise alike: which batch size this is, and which repetition of that.
    // The batch size itself is no dimension, since by default it follows from the case's size.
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

// NAN for a shape or an input, and where the heat has no such value.
double heat_position(const struct heat *heat, enum dimension dimension);
bool heat_has(const struct heat *heat, enum dimension dimension);
int heat_order(const struct heat *first, const struct heat *second, enum dimension dimension);
// "1000", and "n = 1000". Both are empty where the heat has no such value.
struct phrase heat_value(const struct heat *heat, enum dimension dimension);
struct phrase heat_place(const struct heat *heat, enum dimension dimension);

// The 95% interval of a row's cost, NAN if it has none.
struct cost_range {
    double low, high;
};
struct cost_range heat_bounds(const struct heat *heat, const struct row *row);
// Rows without a problem are another project's benchmarks: they are listed, but do not compete.
bool row_competes(const struct row *row);
bool row_is_doubted(const struct row *row); // it competes, and is unverified
// Whether the intervals fail to show that this measured row is behind the first.
bool heat_may_lead(const struct heat *heat, const struct row *row);
// How many rows may lead. Only if that is 1 does the heat have a winner.
size_t heat_leaders(const struct heat *heat);
// Whether it shows a winner or a tie. Rows without intervals show neither.
bool heat_is_callable(const struct heat *heat);
// The row of the same variant and instruction set as `contestant`, or NULL.
const struct row *heat_find(const struct heat *heat, const struct row *contestant);
bool same_contestant(const struct row *first, const struct row *second);
