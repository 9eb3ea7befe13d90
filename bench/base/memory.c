#include "bench/base/memory.h"

#include "bench/base/failure.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die_out_of_memory(void) {
    fputs("bench: out of memory\n", stderr);
    exit(OUTCOME_CANNOT);
}

void *xcheck(void *allocated) {
    if (allocated == NULL) {
        die_out_of_memory();
    }
    return allocated;
}

void *xcalloc(size_t count, size_t item_size) {
    return xcheck(calloc(count > 0 ? count : 1, item_size));
}

char *xstrdup(const char *text) {
    return xcheck(strdup(text));
}

char *xvasprintf(const char *format, va_list arguments) {
    char *text = NULL;
    return xcheck(vasprintf(&text, format, arguments) >= 0 ? text : NULL);
}

char *xasprintf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity) {
        return items;
    }
    size_t doubled = *capacity <= SIZE_MAX / 2 ? *capacity * 2 : wanted;
    *capacity = doubled > wanted ? doubled : wanted;
    return xcheck(reallocarray(items, *capacity, item_size));
}

struct arena {
    struct arena *previous;
    alignas(8) char bytes[];
};

void *arena_allocate(struct arena **arena, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2) {
        die_out_of_memory();
    }
    struct arena *block = xcalloc(1, sizeof *block + size);
    block->previous = *arena;
    *arena = block;
    return block->bytes;
}

const char *arena_text(struct arena **arena, const char *text) {
    size_t size = text != NULL ? strlen(text) + 1 : 0;
    return size > 1 ? memcpy(arena_allocate(arena, size, 1), text, size) : "";
}

char *arena_printf(struct arena **arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    char *kept = memcpy(arena_allocate(arena, strlen(text) + 1, 1), text, strlen(text) + 1);
    free(text);
    return kept;
}

void arena_free(struct arena **arena) {
    while (*arena != NULL) {
        struct arena *previous = (*arena)->previous;
        free(*arena);
        *arena = previous;
    }
}
