// A problem that a user's file defines as kr_user_problem. Only a worker loads that file, so bench
// itself knows the problem from a description, and has its cases made through `fill`.
#pragma once

#include "bench/problems/problem.h"

#include <jansson.h>
#include <kernelrace_problem.h>

enum { USER_NAME_SIZE = 64, MAX_USER_SHAPES = 32, MAX_USER_VARIANTS = 256 };

// What a worker adds to a batch that is being built, in this order.
enum fill_step { FILL_SIZES, FILL_INPUTS, FILL_EXPECTED, FILL_STEPS };

struct user_problem {
    struct problem problem; // first, so that user_problem_of can find the rest

    uint64_t memory_limit; // for a batch of chosen cases
    // Has a worker do one step on the batch in `descriptor`. If the user's code fails, `fault` says
    // how; false is for bench's own failures.
    bool (*fill)(struct user_problem *self, enum fill_step step, int descriptor, size_t cases,
                 struct buffer *fault, struct failure *failure);

    json_t *description; // holds the names
    struct gen_shapes shapes;
    struct gen_shape shape_list[MAX_USER_SHAPES];
};

// Only `problem` is constant: `fill` has a worker to keep.
static inline struct user_problem *user_problem_of(const struct problem *problem) {
    return (struct user_problem *)problem;
}

// Checks the definition, and describes it as {name, item_name, default_n, shapes, variants,
// matches}. NULL with a failure that names the field at fault.
json_t *user_problem_describe(const kr_problem *definition, struct failure *failure);

// Fills the problem from the description, and keeps a reference to that. The struct must not move
// afterwards.
void user_problem_init(struct user_problem *user, json_t *description);
// Takes {0}.
void user_problem_free(struct user_problem *user);
