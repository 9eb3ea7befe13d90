// A user's problem as bench holds it: its description, and a worker that makes its cases.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/problems/buffer/user_problem.h"

// Starts as {0}, and must not move.
struct problem_host {
    struct user_problem user; // first, so that `fill` can find the rest
    struct contestant *worker;
    struct limits limits;
};

// Sets the `problem` in the catalog of a CONTESTANT_PROBLEM. `library` is borrowed, and the limits
// are for the generator and the reference. Free `host` whatever is returned, before the
// contestant.
bool problem_host_create(const struct contestant *contestant, struct catalog *catalog,
                         const char *library, struct limits limits, struct problem_host *host,
                         struct failure *failure);
void problem_host_free(struct problem_host *host);

// The contestant that defines a problem which has a `library`.
struct contestant *problem_host_contestant(const struct problem *problem);
