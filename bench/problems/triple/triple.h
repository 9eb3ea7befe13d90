// Cases that are three piles of stones.
//
// A batch has three arrays of 32-bit piles, A, B and C, at the three offsets.
#pragma once

#include "bench/problems/internal.h"

static inline uint32_t largest_pile(const uint32_t piles[3]) {
    uint32_t larger = piles[0] > piles[1] ? piles[0] : piles[1];
    return larger > piles[2] ? larger : piles[2];
}

void triple_fill(const struct generator *generator, size_t index, uint32_t piles[3]);

// The members of triple_kind that have files of their own.
bool triple_stream_solve(const struct stream_solver *solver, struct input *input,
                         struct failure *failure);
extern const struct hunt_source triple_hunt;
void triple_minimize(struct minimizer *minimizer, const struct case_view *failing);
