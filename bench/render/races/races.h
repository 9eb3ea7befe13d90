// A report's rows, arranged into what is shown together, and ranked once for every format.
#pragma once

#include "bench/render/document/document.h"
#include "bench/results/caveat.h"
#include "bench/results/key.h"
#include "bench/results/ranking.h"
#include "kernels/variant.h"

// NULL unless the row is of a built-in variant.
const kr_variant *row_variant(const struct row *row);
// Rows without a problem are another project's benchmarks: they are listed, but do not compete.
bool row_competes(const struct row *row);
bool row_is_doubted(const struct row *row); // it should have been verified, and was not
// A plugin or a --cmd, as opposed to a built-in variant, a peer or `bench solve`.
bool row_is_users(const struct row *row);
// Whether `compiler` and `flags` describe this row alone, and not of bench's own build.
bool row_has_own_compiler(const struct row *row);
// Whether a caveat says that its time is too good to be true, so that it is not ranked.
bool row_is_flattered(const struct row *row);
// The CPU, and the compiler, build type and commit of bench.
struct phrase row_setting(const struct row *row);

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

extern const struct dimension_facts {
    const char *name;
    bool is_scale; // a line between two of its values means something
    bool is_size;
} DIMENSIONS[DIMENSION_COUNT];

enum standing { STANDING_RANKED, STANDING_FLATTERED, STANDING_UNMEASURED };

struct placing {
    const struct row *row;
    double cost;
    enum standing standing;
    bool is_users;
    bool leads; // it wins, or ties for first
};

// The rows that ran against each other: one workload, on one number of threads. It leaves out
// twins, which merely run their parent's code here, as an -omp variant does on one thread.
struct point {
    struct placing *placings, *end; // the users' first; then by standing and cost, or as swept
    size_t count, measured, ranked, twins;
    size_t leaders;                    // 1 for a win, more for a tie; 0 without intervals
    const struct row *best;            // by standing and cost; it also describes the workload
    const struct placing *first_loser; // the best that is shown to be behind, or NULL
    const struct row *setting;         // a row that names the machine, build and commit
    enum metric metric;
    bool has_parameters; // its rows are commands that --param has multiplied
    bool is_learnt;      // the branch predictor can learn the batch, in some of the rows at least
    // NAN for a shape or an input, and where there is no such value. A batch's size follows from
    // the case's by default, so batches, like runs, are numbered among points that are alike.
    double position[DIMENSION_COUNT];
};

// `usual` is the metric of a point in which nothing was measured.
struct point point_rank(const struct ranking *ranking, enum metric usual, struct arena **arena);
// The placing of the same variant and instruction set as `contestant`, or NULL.
const struct placing *point_find(const struct point *point, const struct row *contestant);
// Whether the row's speed-up is shown: a flattered row's is, only where no row is ranked.
bool point_compares(const struct point *point, const struct placing *placing);
int point_order(const struct point *first, const struct point *second, enum dimension dimension);
// "1000", and "n = 1000". Both are empty where the point has no such value.
struct phrase point_value(const struct point *point, enum dimension dimension);
struct phrase point_place(const struct point *point, enum dimension dimension);

// Points that are shown together, all of one problem, kind, metric, machine and build: either a
// sweep, or one workload on each number of threads.
struct race {
    struct point *points;
    size_t count;            // at least 1
    const struct row *first; // the earliest of its points' best rows
    enum metric metric;
    bool is_sweep;
    enum dimension axis;          // the first that varies, or else threads
    bool varies[DIMENSION_COUNT]; // among all the points of that problem, machine and so on
    bool sweeps_threads;          // one thread and all threads are the default, and no sweep
    // The points that get a headline and charts of their own: in a sweep, one or two.
    const struct point *featured;
    size_t featured_count;
    // A row of each variant and instruction set that was not always skipped, the users' first.
    const struct row **contestants;
    size_t contestant_count;
    // Each is set if it holds for any of the race's rows.
    bool has_more_contestants, has_unverified, has_flattered, has_twins, has_floor, has_resident;
    bool has_means, has_medians, is_paired, is_busy;
    bool is_per_pass;      // some cost is not known for one item, or some count for one case
    bool is_over_bytes;    // its items are bytes, so its unit is a speed
    const char *statistic; // "mean", or "median" in a stored report that has no means
    const char *unit;      // "ns per cell (mean)", or "MB/s"
    struct arena **arena;
};

// They point into the report.
struct races {
    struct race items[MOST_ITEMS];
    size_t shown, count;
    struct arena *arena; // for the caller to free
};

// O(n log n).
void races_build(const struct report *report, struct races *races);
// Orders points by each dimension that varies, other than `except`.
int race_order(const struct race *race, const struct point *first, const struct point *second,
               enum dimension except);
// Whether a sweep is along this dimension, rather than merely repeated for each of its values.
bool race_sweeps(const struct race *race, enum dimension dimension);
// Where a point lies in the race, such as "n = 1000 · 2 threads", leaving out dimension `except`.
struct phrase race_place(const struct race *race, const struct point *point, enum dimension except);
// The variant, with its instruction set and its folders only where they tell it from another.
struct phrase race_name(const struct race *race, const struct row *row);
// A row's cost in the race's unit, or NAN.
double race_rate(const struct race *race, const struct row *row);

// The points of a race that differ in one dimension only, in its order.
struct curve {
    const struct race *race;
    struct point *points;
    size_t count; // at least 1
    enum dimension axis;
};

struct curves {
    struct curve *items;
    size_t count;
};

// An even selection of at most `most` of the curves that have `least_length` points or more.
struct curves race_curves(const struct race *race, enum dimension axis, size_t least_length,
                          size_t most);
// The `i`th of `shown` points that are spread evenly over the curve.
const struct point *curve_at(const struct curve *curve, size_t i, size_t shown);
// What sets it apart from the race's other curves, such as "maze · 2 threads". May be empty.
struct phrase curve_place(const struct curve *curve);
