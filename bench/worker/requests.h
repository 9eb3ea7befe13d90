// A worker's state, and the requests that run a kernel (protocol.h).
#pragma once

#include "bench/worker/module.h"
#include "bench/worker/protocol.h"

// Starts as {0}.
struct worker_state {
    struct module module;
    void *padding;         // of the heap
    struct user_code user; // the batch's problem, if that is a user's
    struct batch batch;    // its `problem` is NULL until one is loaded
    void *answers;         // in the problem's own form
    // Digests of `answers` as they last were: as they stand, and as the report wants them.
    uint64_t raw_digest, digest;
    bool has_digest;
};

// Each of these returns the reply, or NULL for lack of memory. `descriptor` is borrowed, or -1.
typedef json_t *request_handler(struct worker_state *worker, const json_t *request, int descriptor);
request_handler serve_answers, serve_costs, serve_sample, serve_count;

json_t *reply_with(const char *status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Valgrind counts from a call of the first to a call of the second. The executable exports them,
// so that their names survive stripping.
void kr_count_begin(void);
void kr_count_end(void);
