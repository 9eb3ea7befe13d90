// Allocation that cannot fail: without memory, the program ends with a message and exit 4. A size
// that comes from users' input, such as a batch's, is checked against its limit first.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// The type of a local struct that TYPE_free is called on wherever it goes out of scope.
#define AUTO(type) __attribute__((cleanup(type##_free))) struct type

_Noreturn void die_out_of_memory(void);
// Returns what a library has allocated, or ends the program if that is NULL.
void *xcheck(void *allocated) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t item_size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *xvasprintf(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));
// Returns `items`, moved if need be, with room for `wanted` items (at least 1).
void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

// Many small allocations that never move and are freed together. An arena starts as NULL.
struct arena;

// Zeroed room for `count` items, aligned for a pointer or a double.
void *arena_allocate(struct arena **arena, size_t count, size_t item_size)
    __attribute__((returns_nonnull));
// A NULL text becomes "".
const char *arena_text(struct arena **arena, const char *text) __attribute__((returns_nonnull));
char *arena_printf(struct arena **arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
void arena_free(struct arena **arena);
