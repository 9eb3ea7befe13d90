// A race is the points that may be shown together: one problem, kind, metric, machine and build.
#pragma once

#include "bench/render/races/standings.h"
#include "bench/results/ranking.h"

// What is shown is bounded, however large the report; the text says when something is left out.
enum { MOST_RACES = 24, MOST_CONTESTANTS = 32, MOST_POINTS_IN_TABLES = 8 };

struct race {
    struct sweep_point *points; // never empty; race_curves reorders them
    size_t count;
    const struct row *first;   // its earliest row in the report
    const struct row *setting; // a row that names the machine, build and commit
    enum metric metric;
    bool varies[DIMENSION_COUNT];
    size_t thread_counts; // 1, 2, or 3 for more
    // A row of each variant and instruction set that was not always skipped, users' rows first.
    const struct row *contestants[MOST_CONTESTANTS];
    size_t contestant_count;
    bool has_more_contestants, has_unverified, has_flattered, has_twins, has_floor, has_resident;
    bool is_busy; // other processes competed for the CPUs
    // What costs are divided by, so that workloads of different sizes can be read side by side.
    enum { PER_ITEM, PER_CASE, PER_PASS } unit;
};

struct races {
    struct race items[MOST_RACES];
    size_t count, left_out;
    struct sweep_point *points;
    struct rankings rankings;
};

// O(n log n). They point into the report.
bool races_build(const struct report *report, struct races *races, struct failure *failure);
void races_free(struct races *races);

// Whether it is shown as one matrix, rather than as a table for each workload.
bool race_is_sweep(const struct race *race);
// False if all its contestants are users' code, for which bench chooses no instruction set.
bool race_has_isas(const struct race *race);
// The first dimension that varies, or else threads.
enum dimension race_axis(const struct race *race);
// Whether a sweep is along this dimension, rather than merely repeated for each of its values.
bool race_sweeps(const struct race *race, enum dimension dimension);
// Where a point lies in the race, such as "n = 1000 · 2 threads", leaving out dimension `except`.
struct phrase race_place(const struct race *race, const struct sweep_point *point,
                         enum dimension except);
// The variant, with its instruction set and its folders only where they tell it from another.
struct phrase race_name(const struct race *race, const struct row *row);
// A row's cost, or NAN, in the race's unit; and the name of that unit, such as "ns per cell".
double race_rate(const struct race *race, const struct row *row);
struct phrase race_unit(const struct race *race);
// Orders points by each dimension that varies, other than `except`.
int race_order(const struct race *race, const struct sweep_point *first,
               const struct sweep_point *second, enum dimension except);
