// An outside implementation in a module of its own, which only a worker loads.
#pragma once

#include "kernels/variant.h"

// The module exports one `const struct peer` under this name, with C linkage.
#define PEER_SYMBOL "kr_peer"

struct peer {
    const char *name;    // the row's variant, such as "opencv"
    const char *problem; // one whose cases are grids
    // Untimed, once for a batch and a thread count. The grids outlive the state. A failure leaves
    // nothing to release.
    kr_status (*prepare)(const kr_grid *grids, size_t count, int threads, void **state);
    // Timed: answers every grid, on that many threads in whichever way suits it best.
    kr_status (*solve)(void *state, uint64_t *answers);
    void (*release)(void *state);
};
