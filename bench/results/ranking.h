// Which rows may be compared with each other, and their speed-ups.
#pragma once

#include "bench/results/report.h"
#include "bench/stats/stats.h"

// Rows of one workload, kind, thread count, machine, build and commit. Where such rows hold a key
// twice, because one thing was measured again, each run is a ranking of its own. A row without a
// build type, such as a plugin's, names its own compiler, and counts as of the build that ran it.
struct ranking {
    const struct row **rows;   // sorted by variant and instruction set
    size_t count;              // at least 1
    const struct row *setting; // a row that names the machine, build and commit
};

// Returns how many there are, in O(n log n). They live in the arena, and point into the report.
size_t report_rankings(const struct report *report, struct ranking **rankings,
                       struct arena **arena);

bool row_is_baseline(const struct row *row);
// How many times as fast `row` is as `other`. Samples that were taken side by side give the ratio
// of their totals. Otherwise the interval spans the ends of the rows' own, and may be NAN.
struct estimate row_speedup(const struct row *row, const struct row *other, enum metric metric);

// Sets the speed-ups and `baseline` in the rows of one workload. Rows of one kind and thread count
// share a baseline: the variant named `wanted`, or else `reference`, or else the slowest that ran.
// `wanted` may be NULL. `baseline` borrows that row's `variant`. Without times, instruction counts
// are used. `paired` says that such rows took each of their samples side by side.
void rows_set_speedups(struct row *rows, size_t count, const char *wanted, const char *reference,
                       bool paired);

// After a merge: keeps the first of rows that are the same in every column, as when a file is given
// twice. Rows that share only their key are separate measurements, and all stay. Returns how many
// went.
size_t report_drop_copies(struct report *report);
// Gives each ranking that draws on several runs one baseline again. `reference_of` names a
// problem's reference variant, or returns NULL to leave that problem's rows alone.
void report_renew_speedups(struct report *report, const char *(*reference_of)(const char *problem));
