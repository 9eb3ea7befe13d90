// A worker's process: starting it, and one request to it. worker.c makes a contestant of that.
#pragma once

#include "bench/contestants/kinds.h"
#include "bench/os/files.h"
#include "bench/worker/protocol.h"

enum { WORKER_SETUP_SECONDS = 60 }; // for starting, and for loading a batch

struct worker {
    struct contestant base;
    const char *path; // the executable of a build, or else the shared object
    enum { TOOL_NONE, TOOL_COUNTER, TOOL_SIMULATOR } tool; // Valgrind's, for the next start
    struct trace *trace;                                   // for the next start, or NULL
    struct process *process;                               // NULL while none runs
    int counts;    // the memory file that Valgrind writes to, or -1
    ino_t batch;   // the file of the batch that the process holds, or 0
    json_t *reply; // to the last request
};

// Sees to it that a process runs, unless `attempt` says why not.
bool worker_start(struct worker *worker, const struct limits *limits, struct attempt *attempt,
                  struct failure *failure);
// If the worker dies, passes a limit or sends no valid reply, `attempt` says so, and it is closed.
bool worker_ask(struct worker *worker, json_t *request, int descriptor,
                struct process_limits limits, struct attempt *attempt, struct failure *failure);
void worker_close(struct contestant *self);
// Limits at which the process is killed. A built-in kernel's memory is counted by the worker.
struct process_limits worker_backstop(const struct worker *worker, double seconds,
                                      uint64_t memory_bytes);
// A name for the memory file, so that no file is left behind however bench ends.
struct path worker_counts_path(const struct worker *worker);
