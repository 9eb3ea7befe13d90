// A user's problem as bench holds it: its description, and a worker that makes its cases.
#pragma once

#include "bench/contestants/contestant.h"

struct problem_host;

// Sets the `problem` in the catalog of a CONTESTANT_PROBLEM. `library` is borrowed, and the limits
// are for the generator and the reference. Free `*host` whatever is returned, before the
// contestant.
bool problem_host_create(const struct contestant *contestant, struct catalog *catalog,
                         const char *library, struct limits limits, struct problem_host **host,
                         struct failure *failure);
// Takes NULL.
void problem_host_free(struct problem_host *host);

// The contestant that defines a problem which has a `library`.
struct contestant *problem_host_contestant(const struct problem *problem);
