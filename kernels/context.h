// What a kernel gets from its caller: memory and threads.
#pragma once

#include <stddef.h>

typedef void kr_stripe_job(void *shared, size_t stripe);

typedef struct {
    // As malloc and free. `release` is told the block's size, so that counting needs no header.
    // A threaded kernel calls both from several threads.
    void *(*allocate)(void *state, size_t bytes);
    void (*release)(void *state, void *block, size_t bytes);
    void *state;
    int threads; // at least 1
    // Runs the stripes of a threaded kernel, as threads.h describes. NULL means on OpenMP's
    // threads.
    void (*run_stripes)(kr_stripe_job *job, void *shared, size_t count);
} kr_context;

// A context over malloc and free.
kr_context kr_heap_context(int threads);

// NULL if count * size overflows or the memory cannot be had.
void *kr_allocate(const kr_context *context, size_t count, size_t size);
void *kr_allocate_zeroed(const kr_context *context, size_t count, size_t size);
// Takes NULL.
void kr_release(const kr_context *context, void *block, size_t count, size_t size);
