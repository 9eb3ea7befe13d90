#include "kernels/context.h"

#include <stdlib.h>
#include <string.h>

static void *heap_allocate(void *state, size_t bytes) {
    (void)state;
    return malloc(bytes);
}

static void heap_release(void *state, void *block, size_t bytes) {
    (void)state;
    (void)bytes;
    free(block);
}

kr_context kr_heap_context(int threads) {
    return (kr_context){.allocate = heap_allocate, .release = heap_release, .threads = threads};
}

void *kr_allocate(const kr_context *context, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        return NULL;
    }
    return context->allocate(context->state, bytes);
}

void *kr_allocate_zeroed(const kr_context *context, size_t count, size_t size) {
    void *block = kr_allocate(context, count, size);
    return block == NULL ? NULL : memset(block, 0, count * size);
}

void kr_release(const kr_context *context, void *block, size_t count, size_t size) {
    if (block != NULL) {
        context->release(context->state, block, count * size);
    }
}
