// How much memory a built-in kernel allocates.
#pragma once

#include "kernels/context.h"

#include <stdatomic.h>
#include <stdint.h>

// Starts with only `limit` set.
struct meter {
    uint64_t limit;
    _Atomic uint64_t held, peak;
    atomic_bool refused; // a request would have passed the limit
};

// Counts what a kernel allocates, and refuses what would pass the limit. Counting costs time, so
// timed passes use kr_heap_context.
kr_context meter_context(struct meter *meter);
