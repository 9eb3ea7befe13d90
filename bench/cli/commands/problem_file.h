// Loads the file that --problem names, for whichever command follows.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/contestants/set.h"

// Sets the workload's problem, which lasts until the empty `set` is freed.
bool problem_file_open(struct options *options, struct contestant_set *set,
                       struct failure *failure);
