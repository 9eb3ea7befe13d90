// Cases that are three piles of stones.
//
// A batch has three arrays of 32-bit piles, A, B and C, at the three offsets.
#pragma once

#include "bench/problems/kind.h"

#include <sys/param.h>

static inline uint32_t largest_pile(const uint32_t piles[3]) {
    return MAX(MAX(piles[0], piles[1]), piles[2]);
}

void triple_fill(const struct generator *generator, size_t index, uint32_t piles[3]);

extern const struct hunt_source triple_hunt;
