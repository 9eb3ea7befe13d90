// The OpenMP batch runner: one pass of a kernel over a batch.
#pragma once

#include "bench/problems/problem.h"
#include "bench/worker/peer.h"

struct job {
    enum {
        JOB_SPREAD,     // the runner spreads the cases over the threads
        JOB_THREADED,   // the kernel uses the threads within each case
        JOB_PEER,       // the peer does as it likes
        JOB_READ_FLOOR, // no answers
    } style;
    const struct batch *batch;
    int threads;
    struct solver solver;
    kr_context context; // its `threads` is set by the runner
    const struct peer *peer;
    void *peer_state;
    void *answers; // in the problem's own form
    // If set, a job on one thread keeps one plus the index of its current case here.
    volatile uint64_t *progress;
    // If this is set too, such a job on a user's problem runs between guard pages, and a fault that
    // they find is put here.
    const char **fault;
};

kr_status job_pass(const struct job *job);

// Starts the threads, so that a pass finds them awake. Returns how many OpenMP gave.
int team_wake(int threads);
// Ends them, so that none spins while another process is measured.
void team_dismiss(int threads);
