// Whether a case keeps to a set of limits, such as the judge's.
#pragma once

#include "bench/problems/problem.h"

// If it does not, appends a reason such as "a side of 2000 is not from 2 to 1000". `reason` may be
// NULL.
bool case_within(const struct batch *batch, size_t index, const struct bounds *bounds,
                 struct buffer *reason);

// Cells, or the largest pile.
uint64_t case_size(const struct case_view *view);
