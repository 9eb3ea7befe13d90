#include "bench/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 64 * 1024, ALIGNMENT = 8 };

struct arena {
    struct arena *previous;
    size_t used, size;
    alignas(ALIGNMENT) char bytes[];
};

void *arena_allocate(struct arena **arena, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2) {
        return NULL;
    }
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena *block = *arena;
    if (block == NULL || size > block->size - block->used) {
        size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block = malloc(sizeof *block + room);
        if (block == NULL) {
            return NULL;
        }
        *block = (struct arena){.previous = *arena, .size = room};
        *arena = block;
    }
    void *place = block->bytes + block->used;
    block->used += size;
    return place;
}

const char *arena_text(struct arena **arena, const char *text) {
    if (text == NULL || text[0] == '\0') {
        return "";
    }
    size_t size = strlen(text) + 1;
    char *copy = arena_allocate(arena, size, 1);
    return copy != NULL ? memcpy(copy, text, size) : NULL;
}

void arena_free(struct arena **arena) {
    while (*arena != NULL) {
        struct arena *previous = (*arena)->previous;
        free(*arena);
        *arena = previous;
    }
}
