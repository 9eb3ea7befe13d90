// What the kinds of case need to complete a recipe and to generate it.
#pragma once

#include "bench/problems/problem.h"

// What the generators need for a recipe from recipe_complete.
struct generator {
    const struct gen_shape *shape;
    struct gen_case first_case;
};

struct generator recipe_generator(const struct problem *problem, const struct recipe *recipe);

// The most cases in a default batch: beyond this, tiny cases measure only the calls.
enum { MAX_SMALL_CASES = 1 << 16 };

// Refuses an option's value above `limit`, which is the most for `what`, such as "a side".
bool option_within(const char *option, uint64_t value, const char *what, uint64_t limit,
                   struct failure *failure);
// Refuses `what` if it needs more than `limit` bytes.
bool memory_admits(double bytes, uint64_t limit, const char *what, struct failure *failure);

// The digest of the first case that the defaults give for `n`, or 0 if it cannot be made.
uint64_t recipe_case_digest(const struct problem *problem, uint64_t n);
