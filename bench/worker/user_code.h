// A user's problem inside a worker, which is the only place where its code runs.
#pragma once

#include "bench/problems/buffer/user_problem.h"

// Starts as {0}, and must not move. A loaded library stays until the process exits.
struct user_code {
    const kr_problem *definition;
    struct user_problem user; // without `fill`
};

// Fails with OUTCOME_BAD_INPUT if the library is no problem, or a field of it is wrong.
bool user_code_load(struct user_code *code, const char *path, struct failure *failure);
// NULL if there is none of that name.
const kr_solver *user_code_variant(const struct user_code *code, const char *name);

// Does one step on the batch that bench is building in `descriptor`. What the user's code did
// wrong, if it lived to return, is appended to `fault`.
bool user_code_fill(const struct user_code *code, enum fill_step step, int descriptor,
                    struct buffer *fault, struct failure *failure);

// Replaces each output that `matches` accepts by the reference's own bytes, so that from here on
// right outputs are equal ones, with equal digests. In the first that it does not accept, the start
// that is within the tolerance is replaced too, so that the first difference is one that counts.
void user_code_apply_tolerance(const struct user_code *code, const struct batch *batch,
                               void *outputs, double seconds);
