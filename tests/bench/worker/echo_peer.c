// A peer whose answers tell what it was given: for each grid, its first cell and the threads.
#include "bench/worker/peer.h"

#include <stdlib.h>

struct prepared {
    const kr_grid *grids;
    size_t count;
    int threads;
};

static kr_status prepare(const kr_grid *grids, size_t count, int threads, void **state) {
    struct prepared *prepared = *state = malloc(sizeof *prepared);
    if (prepared == NULL) {
        return KR_NO_MEMORY;
    }
    *prepared = (struct prepared){grids, count, threads};
    return KR_OK;
}

static kr_status solve(void *state, uint64_t *answers) {
    const struct prepared *prepared = state;
    for (size_t i = 0; i < prepared->count; i++) {
        answers[i] = 100 * (uint64_t)prepared->threads + prepared->grids[i].cells[0];
    }
    return KR_OK;
}

const struct peer kr_peer = {"echo", "surface", prepare, solve, free};
