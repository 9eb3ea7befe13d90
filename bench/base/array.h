#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Returns `items`, moved if need be, with room for `wanted` items (at least 1). On overflow or
// lack of memory it returns NULL, and `items` and `capacity` stay as they were.
void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
