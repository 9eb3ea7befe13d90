// A contestant that runs kernels in a worker process: those of any `bench` executable, or a plugin
// or a peer in this one. After a crash or a timeout, the next call starts a new process.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/problems/buffer/user_problem.h"

// `path` names the executable of a build, or else the shared object. It is borrowed, and so is
// `catalog`, which this fills by asking a worker; with METRIC_INSTRUCTIONS, one under Valgrind.
// Fails with OUTCOME_BAD_INPUT if the executable is not a bench or the plugin does not load.
// A plugin that turns out to be a problem becomes a CONTESTANT_PROBLEM.
// Destroy `*contestant` whatever is returned.
bool worker_create(const struct contestant_spec *spec, const char *path, enum metric metric,
                   struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);

// Has a CONTESTANT_PROBLEM do one step on the batch that is being built in `descriptor`.
bool worker_fill(struct contestant *self, enum fill_step step, int descriptor, size_t cases,
                 const struct limits *limits, struct attempt *attempt, struct failure *failure);
