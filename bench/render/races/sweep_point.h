// A sweep point is the rows that ran against each other: one workload, on one number of threads.
// A run that sweeps nothing has a point for each thread count.
#pragma once

#include "bench/render/document/phrase.h"
#include "bench/render/races/contestant.h"

struct sweep_point {
    // Never empty. The first `measured` have a cost, and the first `ranked` of those take part in
    // the contest, best first. The rest of those are flattered rows and twins: see standings.h.
    const struct row *const *rows;
    size_t count, measured, ranked;
    size_t leaders;   // how many ranked rows may lead; only if that is 1 is there a winner
    bool is_callable; // it shows a winner or a tie, which takes intervals
    bool is_learnt;   // the branch predictor can learn the batch, in some of the rows at least
    const struct row *setting; // a row that names the machine, build and commit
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

// The row of the same variant and instruction set as `contestant`, or NULL.
const struct row *point_find(const struct sweep_point *point, const struct row *contestant);
