// One worker process as its parent sees it: starting it, and exchanging messages with it.
#pragma once

#include "bench/contestants/worker.h"
#include "bench/os/process.h"
#include "bench/worker/protocol.h"

// Starts as {0}, with `options` set and `counts` at -1.
struct worker_link {
    struct worker_options options; // with an executable
    struct process *process;       // NULL while none runs
    int counts;                    // the memory file that Valgrind writes to, or -1
};

bool link_start(struct worker_link *link, struct failure *failure);
void link_stop(struct worker_link *link);

// Takes the request. `*reply` is for the caller to release. It is NULL if the worker died, passed a
// limit or talked nonsense: then `attempt` says which, and the link is stopped.
bool link_ask(struct worker_link *link, json_t *request, int descriptor,
              const struct process_limits *limits, json_t **reply, struct attempt *attempt,
              struct failure *failure);

// What Valgrind counted for the first `count` request.
bool link_instructions(const struct worker_link *link, int64_t *instructions,
                       struct failure *failure);
