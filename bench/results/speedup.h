#pragma once

#include "bench/results/report.h"

// Sets `speedup` and `baseline` in the rows of one workload. Rows of one kind and thread count
// share a baseline: the variant named `reference`, or else the slowest that ran. `baseline` borrows
// that row's `variant`. Without times, instruction counts are used.
bool rows_set_speedups(struct row *rows, size_t count, const char *reference,
                       struct failure *failure);
