// Gates the commits of a range against its oldest. docs/history.md gives the method.
#pragma once

#include "bench/engine/gate/gate.h"
#include "bench/project/repository.h"

// All pointers are borrowed.
struct history_request {
    struct gate_request gate;          // its sides are ignored; its precision has a default
    const struct commit_list *commits; // the oldest, and at least one more
    uint64_t most_commits;             // that history_run measures; 0 for the default
    bool (*run_gate)(const struct gate_request *, struct comparison *, struct failure *);
    const char *command_start, *command_end; // what the user typed before and after the range
};

// Both add a change for each row of each commit that they have finished, oldest commit first, also
// after a failure or a stop signal.
bool history_run(const struct history_request *request, struct comparison *comparison,
                 struct failure *failure);
// If the newest commit is slower, the last note names the commit to blame, or says that none is.
bool bisect_run(const struct history_request *request, struct comparison *comparison,
                struct failure *failure);
