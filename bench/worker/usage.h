// What this process really uses during some passes, as the operating system tells it.
#pragma once

#include "bench/worker/timer.h"

#include <stdint.h>

// Totals so far.
struct cpu_usage {
    double thread_ns, process_ns, later_thread_ns; // read in this order
    double queued_ns; // ready to run but without a CPU, over all threads; NAN if not known
    long sleeps;      // times that this thread gave up its CPU of its own accord
};

struct cpu_usage cpu_usage_now(void);
// Only the two CPU times, which is quicker and allocates nothing.
struct cpu_usage cpu_usage_clocks(void);
// Whether threads other than the caller's did a part of the work between the two.
bool cpu_usage_threaded(struct cpu_usage before, struct cpu_usage after);
// How long each of `passes` passes on `threads` threads waited for a CPU; NAN if not known.
double cpu_usage_wait(struct cpu_usage before, struct cpu_usage after, struct timing pass,
                      uint64_t passes, int threads);

// This process's peak resident memory since the last reset, or -1.
void resident_peak_reset(void);
int64_t resident_peak(void);

// Between these two calls, how much memory the process touches that it did not hold before, or -1.
// The first changes how malloc works, so the process is then of no use for timing.
int64_t touched_begin(void);
int64_t touched_end(int64_t begun);
