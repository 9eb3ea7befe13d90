// Many small allocations that never move and are freed together. An arena starts as NULL.
#pragma once

#include <stddef.h>

struct arena;

// Room for `count` items, aligned for a pointer or a double. NULL if memory runs out.
void *arena_allocate(struct arena **arena, size_t count, size_t item_size);
const char *arena_text(struct arena **arena, const char *text);
void arena_free(struct arena **arena);
