// The random choices of a hunt, which are the same on every machine.
#pragma once

#include "bench/problems/hunt.h"

// The random number at `place` among those of `seed`.
uint64_t hunt_random(uint64_t seed, uint64_t place);

struct dice {
    uint64_t seed, rolls;
};

// From 0 to `faces` - 1.
uint64_t dice_roll(struct dice *dice, uint64_t faces);
uint64_t dice_size(struct dice *dice, uint64_t low, uint64_t high);
// Sets the recipe's shape and density.
void dice_shape(struct dice *dice, const struct problem *problem, struct recipe *recipe);
