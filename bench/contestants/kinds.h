// How each kind of contestant is made. Each function fills `catalog`, and borrows that and `path`.
// What is not of its kind is OUTCOME_BAD_INPUT. Destroy `*contestant` whatever is returned.
#pragma once

#include "bench/contestants/invocation.h"
#include "bench/problems/buffer/user_problem.h"

// Runs kernels in a worker process: those of the `bench` executable at `path`, or those of that
// shared object in this one. After a crash or a timeout, the next call starts a new process. With
// METRIC_INSTRUCTIONS, the catalog is that of a worker under Valgrind. A plugin that turns out to
// be a problem becomes a CONTESTANT_PROBLEM.
bool worker_create(const struct contestant_spec *spec, const char *path, enum metric metric,
                   struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);
// Has a CONTESTANT_PROBLEM do one step on the batch that is being built in `descriptor`.
bool worker_fill(struct contestant *self, enum fill_step step, int descriptor, size_t cases,
                 const struct limits *limits, struct attempt *attempt, struct failure *failure);

// CONTESTANT_COMMAND or CONTESTANT_SOLVE: a program, started once for each case, that reads the
// judge's form and prints the answer. Anything but one whole number is ROW_WRONG, with the text in
// the detail; a task judges its programs' texts itself. A pass takes the sum of its processes'
// times, and the largest's memory. A command that cannot start may fail only at its first run.
bool command_create(const struct contestant_spec *spec, struct catalog *catalog,
                    struct contestant **contestant, struct failure *failure);

// A side of a gate that is some shell commands, each a variant. They take no batch, and a pass is
// one run. The hash is a digest of standard output, of which `answers` keeps the first bytes.
enum { SHELL_OUTPUT_KEPT = 1 << 20 };
bool shell_create(const struct contestant_spec *spec, struct catalog *catalog,
                  struct contestant **contestant, struct failure *failure);

// A Google Benchmark program, of version 1.7 or later. Its catalog has the benchmarks that match
// `filter` (NULL for all), a second of one name as "name#2". It takes no batch and gives no
// answers. Each run is a fresh process with one benchmark.
bool gbench_create(const struct contestant_spec *spec, const char *path, const char *filter,
                   double time_limit, struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);
