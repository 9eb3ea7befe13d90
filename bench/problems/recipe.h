#pragma once

#include "bench/problems/problem.h"
#include "gen/generator.h"

// What the generators need for a recipe from recipe_complete.
struct generator {
    const struct gen_shape *shape;
    struct gen_case first_case;
};

struct generator recipe_generator(const struct problem *problem, const struct recipe *recipe);
void generator_fill(const struct generator *generator, size_t index, const struct gen_band *band);
void generator_triple(const struct generator *generator, size_t index, uint32_t piles[3]);

// Refuses `what` if it needs more than `limit` bytes.
bool memory_admits(double bytes, uint64_t limit, const char *what, struct failure *failure);
