// `bench run`: on each workload of the plan the kernels race, and then any programs. Or else the
// user's commands race, as one workload without a batch.
#pragma once

#include "bench/contestants/set.h"
#include "bench/engine/gate/gate.h"
#include "bench/engine/plan.h"

// Starts with the first three set.
struct run {
    const struct request *request;
    const char *command_line;              // for the report
    const struct project_request *project; // whether commands race, and how they are run
    struct contestant_set contestants;
    struct plan plan;
    struct buffer input; // the commands' standard input
    struct arena *arena; // holds what their contestants borrow
};

// Called after each workload, so that its rows can be saved. A failure ends the run.
struct run_listener {
    void *state;
    bool (*finished)(void *state, const struct workload *workload, const struct batch *batch,
                     const struct report *report, struct failure *failure);
};

// Does every step that can fail before measuring. Free the run whatever is returned.
bool run_prepare(struct run *run, struct failure *failure);
// After a failure or a stop signal, the report still has the rows that were finished.
bool run_measure(const struct run *run, struct run_listener listener, struct report *report,
                 struct failure *failure);
void run_free(struct run *run);

// OUTCOME_WRONG if a row failed. If none was measured, it sets `failure`.
enum outcome run_outcome(const struct report *report, struct failure *failure);
