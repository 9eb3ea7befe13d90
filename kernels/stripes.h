// How threaded kernels share out one input.
#pragma once

#include <stddef.h>

// A stripe for each thread, but none with less than `least` of the `total`, since waking a thread
// costs microseconds.
static inline size_t kr_stripe_count(int threads, size_t total, size_t least) {
    size_t most = total / least > 0 ? total / least : 1;
    return (size_t)threads < most ? (size_t)threads : most;
}

// Where a stripe starts, and for `stripe == count` where the last one ends.
static inline size_t kr_stripe_start(size_t total, size_t count, size_t stripe) {
    size_t longer = total % count;
    return total / count * stripe + (stripe < longer ? stripe : longer);
}

// The fewest rows of a grid that are worth a thread.
static inline size_t kr_least_stripe_rows(size_t cols) {
    const size_t least_cells = 32768;
    return (least_cells + cols - 1) / cols;
}
