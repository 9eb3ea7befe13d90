// A curve is the points of a race that differ in one dimension only, in its order.
#pragma once

#include "bench/render/races/race.h"

struct curve {
    const struct race *race;
    const struct sweep_point *points;
    size_t count; // at least 1
    enum dimension axis;
};

// Fills in at most `most` of the race's curves along `axis`, evenly spread and with the last among
// them, and returns how many. They stay valid until the next call for this race.
size_t race_curves(struct race *race, enum dimension axis, struct curve *curves, size_t most);
// The same among the curves of two points or more.
size_t race_long_curves(struct race *race, enum dimension axis, struct curve *curves, size_t most);
// The workloads of a race that is no sweep, each a curve along threads. Learnt batches come last.
size_t race_workloads(struct race *race, struct curve workloads[MOST_POINTS_IN_TABLES]);
// The point that stands for the race. In a sweep that is the largest size or else the middle, on
// the fewest threads, and not a learnt batch if there is another.
struct sweep_point race_focus(struct race *race);
// The index of the `i`th of `shown` things, spread evenly over `count` and ending with the last.
size_t spread_index(size_t i, size_t shown, size_t count);

// What sets it apart from the race's other curves, such as "maze · 2 threads". May be empty.
struct phrase curve_place(const struct curve *curve);
// k in "cost of a case ~ size^k", or NAN.
double curve_growth(const struct curve *curve, const struct row *contestant);
// Along threads: the share of a perfect speed-up over the curve's first point. NAN where the
// times cannot tell, as on a busy machine.
double curve_efficiency(const struct curve *curve, size_t index, const struct row *contestant);
// Who leads where, in a sentence; empty unless the axis is a scale. The lead changes hands only
// where the intervals show that all who held it are behind.
struct phrase curve_leads(const struct curve *curve);
