#include "bench/worker/internal.h"

#include <stdlib.h>

static void *counted_allocate(void *state, size_t bytes) {
    struct meter *meter = state;
    uint64_t held = meter->held;
    do {
        if (bytes > meter->limit - held) {
            meter->refused = true;
            return NULL;
        }
    } while (!atomic_compare_exchange_weak(&meter->held, &held, held + bytes));
    held += bytes;

    uint64_t peak = meter->peak;
    while (peak < held && !atomic_compare_exchange_weak(&meter->peak, &peak, held)) {
    }
    void *block = malloc(bytes);
    if (block == NULL) {
        meter->held -= bytes;
    }
    return block;
}

static void counted_release(void *state, void *block, size_t bytes) {
    struct meter *meter = state;
    free(block);
    meter->held -= bytes;
}

kr_context meter_context(struct meter *meter) {
    return (kr_context){
        .allocate = counted_allocate, .release = counted_release, .state = meter, .threads = 1};
}
