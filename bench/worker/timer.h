// Google Benchmark behind a C interface: one repetition of a fixed number of passes for each call.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct timed_work {
    void *state;
    void (*ready)(void *state); // the last thing before the clock starts
    void (*pass)(void *state);
    void (*done)(void *state); // the first thing after it stops
};

// For one pass. The CPU time is that of all threads.
struct timing {
    double wall_ns, cpu_ns;
};

// False if the library measured nothing.
typedef bool timer_function(const struct timed_work *work, uint64_t passes, struct timing *timing);
__attribute__((visibility("default"))) timer_function timer_module_measure;
