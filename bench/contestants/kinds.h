// How each kind of contestant is made.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/contestants/invocation.h"
#include "bench/problems/buffer/user_problem.h"

// A contestant that runs kernels in a worker process: those of any `bench` executable, or a plugin
// or a peer in this one. After a crash or a timeout, the next call starts a new process.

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

// A contestant that is a program, started once for each case. It reads the judge's form
// and prints the answer. If what it prints is not one whole number, the attempt is ROW_WRONG, with
// the text in its detail. A task judges its programs' texts itself. A pass takes the sum of its
// processes' times, and the largest's memory.

// For CONTESTANT_COMMAND and CONTESTANT_SOLVE. `catalog` is filled and borrowed. A command that the
// shell cannot start is OUTCOME_BAD_INPUT, here or when it is first run.
bool command_create(const struct contestant_spec *spec, struct catalog *catalog,
                    struct contestant **contestant, struct failure *failure);

// A side of a gate that is some shell commands, each a variant. They take no batch, and a pass is
// one run.

// For CONTESTANT_SHELL. `catalog` is filled and borrowed. `answers` gives a digest of standard
// output as the attempt's hash; the other functions discard the output.
bool shell_create(const struct contestant_spec *spec, struct catalog *catalog,
                  struct contestant **contestant, struct failure *failure);

// A contestant that is someone's Google Benchmark program, of version 1.7 or later.
//
// Its catalog lists its benchmarks, a second of one name as "name#2". It takes no batch and gives
// no answers. Each run is a fresh process with one benchmark.

// Lists the benchmarks that match `filter` (NULL for all) into `catalog`. That and `path` are
// borrowed. Destroy `*contestant` whatever is returned.
bool gbench_create(const struct contestant_spec *spec, const char *path, const char *filter,
                   double time_limit, struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);
