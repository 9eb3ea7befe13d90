// Loads the file that --problem names, for whichever command follows.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/contestants/set.h"

// Sets the workload's problem, which lasts until the empty `set` is freed.
bool problem_file_open(struct options *options, struct contestant_set *set,
                       struct failure *failure);

// A generator that is seeded from the clock or the process repeats at first. So a small case is
// made before a command and after it, each time in a new process. The digest is 0 if there is none.
uint64_t problem_file_digest(const struct options *options);
bool problem_file_repeats(const struct options *options, uint64_t digest, struct failure *failure);
