// What a built-in variant's own bounds say of a batch, without running it.
#pragma once

#include "bench/problems/problem.h"

// At most this many cases are looked at.
enum { COSTED_CASES = 4096 };

struct costs {
    double work;    // proportional to the time of a pass
    double memory;  // the most that one case can take; infinite if it cannot be held at all
    size_t largest; // the case with the most work
};

struct costs costs_of(const kr_variant *variant, const struct batch *batch, int threads);

// The `index`th of `count` cases that are spread evenly over a batch of `cases`. The odd step
// within each stretch keeps clear of any period in them.
static inline size_t spread_case(size_t index, size_t count, size_t cases) {
    size_t stretch = cases / count;
    return index * stretch + index * 7 % stretch;
}
