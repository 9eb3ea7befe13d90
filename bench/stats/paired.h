// What one pair of processes says, from slices of time that they took in turn.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MIN_SLICES = 3, MAX_SLICES = 41 };

struct pair_summary {
    double log_ratio; // of head to base
    double base_cost;
};

// `costs` are positive and in the order taken. Each slice is compared with the one before it and
// the one after, so steady drift cancels when `count` is odd, and the median of those ratios drops
// the slices that were interrupted. `count` is from MIN_SLICES to MAX_SLICES.
struct pair_summary pair_summarise(const double *costs, size_t count, bool head_began);
