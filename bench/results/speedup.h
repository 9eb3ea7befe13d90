// How rows of one workload compare with each other.
#pragma once

#include "bench/results/report.h"
#include "bench/stats/stats.h"

// Sets the speed-ups and `baseline` in the rows of one workload. Rows of one kind and thread count
// share a baseline: the variant named `wanted`, or else `reference`, or else the slowest that ran.
// `wanted` may be NULL. `baseline` borrows that row's `variant`. Without times, instruction counts
// are used. `paired` says that such rows took each of their samples side by side.
void rows_set_speedups(struct row *rows, size_t count, const char *wanted, const char *reference,
                       bool paired);

// How many times as fast `row` is as `other`, from samples that were taken side by side, with its
// 95% interval. All is NAN for rows that were not measured so, or have too few samples.
struct estimate row_paired_speedup(const struct row *row, const struct row *other);
