// Who is ahead at a sweep point. Every claim of a win or a tie rests on point_speedup.
#pragma once

#include "bench/render/races/sweep_point.h"
#include "bench/stats/stats.h"

// Puts `rows`, which are sorted by cost with the flattered ones after the others, in a point's
// order, and works out its standings.
struct sweep_point point_rank(const struct row **rows, size_t count, enum metric metric);

// How many times as fast `row` is as `other`. The interval comes from paired samples where the
// rows have them, and otherwise from the ends of the rows' own intervals; it may be NAN.
struct estimate point_speedup(const struct sweep_point *point, const struct row *row,
                              const struct row *other);
bool point_ranks(const struct sweep_point *point, const struct row *row);
// Whether the row's speed-up is shown: a flattered row's is, only where no row is ranked.
bool point_shows_speedup(const struct sweep_point *point, const struct row *row);
// Whether the row is ranked, and not shown to be behind the first.
bool point_may_lead(const struct sweep_point *point, const struct row *row);
// The measured row of this variant's parent, on the same instruction set if there is one; or NULL.
const struct row *point_parent(const struct sweep_point *point, const struct row *row);
// Whether the row merely runs its parent's code here, as an -omp variant does on one thread.
bool point_has_twin(const struct sweep_point *point, const struct row *row);
// Indices of at most `most` of the first `count` rows: the users' rows, and then the others.
size_t point_users_first(const struct sweep_point *point, size_t count, size_t *indices,
                         size_t most);
