// `bench run`, a workload at a time: the kernels race on its batch, and then any commands.
#pragma once

#include "bench/engine/plan.h"

struct run;

// Compiles and loads the contestants. All arguments are borrowed. NULL on failure.
struct run *run_begin(const struct workload_request *request, const struct selection *selection,
                      const char *command_line, const struct observer *observer,
                      struct failure *failure);
// Adds the rows of the plan's workload at `index`, whose cases are `batch`. After a failure or a
// stop signal it has still added those that were finished.
bool run_workload(struct run *run, const struct plan *plan, size_t index, const struct batch *batch,
                  struct report *report, struct failure *failure);
// Takes NULL.
void run_end(struct run *run);

// OUTCOME_WRONG if a row failed. If none was measured, it sets `failure`.
enum outcome run_outcome(const struct report *report, struct failure *failure);
