// One worker process as its parent sees it: starting it, and exchanging messages with it.
#pragma once

#include "bench/contestants/valgrind.h"
#include "bench/os/process.h"

// Starts with the first two set, and `counts` at -1.
struct worker_link {
    enum contestant_kind kind;
    const char *path; // the executable of a build, or else the shared object
    enum { TOOL_NONE, TOOL_COUNTER, TOOL_SIMULATOR } tool; // Valgrind's, for the next start
    struct trace *trace;                                   // for the next start, or NULL
    struct process *process;                               // NULL while none runs
    int counts; // the memory file that Valgrind writes to, or -1
    char counts_path[64];
    json_t *reply; // to the last request
};

static inline bool link_runs_users_code(const struct worker_link *link) {
    return link->kind == CONTESTANT_PLUGIN || link->kind == CONTESTANT_PROBLEM;
}

// What the worker of anything but a build is told to load.
static inline const char *link_module(const struct worker_link *link) {
    return link->kind == CONTESTANT_PROBLEM ? "problem"
           : link->kind == CONTESTANT_PEER  ? "peer"
                                            : "plugin";
}

bool link_start(struct worker_link *link, const struct buffer *library_path,
                struct failure *failure);
void link_stop(struct worker_link *link);

// Takes the request. `reply` is NULL afterwards if the worker died, passed a limit or sent no valid
// message: then `attempt` says which, and the link is stopped.
bool link_ask(struct worker_link *link, json_t *request, int descriptor,
              const struct process_limits *limits, struct attempt *attempt,
              struct failure *failure);
