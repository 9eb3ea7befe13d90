// Makes a problem of --gen, --ref, --checker and stored cases, for `run` and `check`.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/contestants/set.h"

// Sets the workload's problem to `task`, which lasts until the empty `set` is freed. That holds
// those of its programs that were given as source files.
bool task_open(struct options *options, bool is_check, struct text_task *task,
               struct contestant_set *set, struct failure *failure);
