// The queues and visited sets that the breadth-first variants choose from. Each variant names its
// choice as a constant, so it compiles to the code that one would write for that choice alone.
#pragma once

#include "kernels/context.h"
#include "kernels/inline.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { KR_QUEUE_LIST, KR_QUEUE_DEQUE, KR_QUEUE_ARRAY } kr_queue_kind;
typedef enum { KR_VISITED_BYTES, KR_VISITED_BITS } kr_visited_kind;

typedef struct {
    kr_queue_kind queue;
    kr_visited_kind visited;
} kr_search_style;

// A cell's row and column, or the largest and the smallest pile.
typedef struct {
    uint32_t major, minor;
} kr_state;

typedef struct kr_list_node {
    kr_state state;
    struct kr_list_node *next;
} kr_list_node;

typedef struct {
    const kr_context *context;
    size_t state_count;
    uint8_t *visited_bytes;
    uint64_t *visited_bits;
    size_t pushed, popped;
    kr_list_node *front, *back;
    kr_state *slots; // the array, or the deque's ring, whose capacity is a power of two
    size_t capacity;
} kr_search;

enum { KR_FIRST_DEQUE_CAPACITY = 64 };

// States are numbered below `state_count`, and one search pushes at most `most_pushed`. Close it
// even if this fails.
KR_INLINE bool kr_search_open(kr_search *search, kr_search_style style, const kr_context *context,
                              size_t state_count, size_t most_pushed) {
    *search = (kr_search){.context = context, .state_count = state_count};
    if (style.visited == KR_VISITED_BYTES) {
        search->visited_bytes = kr_allocate_zeroed(context, state_count, 1);
    } else {
        search->visited_bits = kr_allocate_zeroed(context, state_count / 64 + 1, sizeof(uint64_t));
    }
    if (search->visited_bytes == NULL && search->visited_bits == NULL) {
        return false;
    }
    if (style.queue == KR_QUEUE_LIST) {
        return true;
    }
    search->capacity = style.queue == KR_QUEUE_ARRAY ? most_pushed : KR_FIRST_DEQUE_CAPACITY;
    search->slots = kr_allocate(context, search->capacity, sizeof(kr_state));
    return search->slots != NULL;
}

KR_INLINE void kr_search_close(kr_search *search) {
    while (search->front != NULL) {
        kr_list_node *node = search->front;
        search->front = node->next;
        kr_release(search->context, node, 1, sizeof *node);
    }
    kr_release(search->context, search->slots, search->capacity, sizeof(kr_state));
    kr_release(search->context, search->visited_bytes, search->state_count, 1);
    kr_release(search->context, search->visited_bits, search->state_count / 64 + 1,
               sizeof(uint64_t));
}

// Marks a state. False if it was marked already.
KR_INLINE bool kr_search_visit(kr_search *search, kr_search_style style, size_t number) {
    if (style.visited == KR_VISITED_BYTES) {
        if (search->visited_bytes[number]) {
            return false;
        }
        search->visited_bytes[number] = 1;
    } else {
        uint64_t bit = UINT64_C(1) << (number % 64);
        if (search->visited_bits[number / 64] & bit) {
            return false;
        }
        search->visited_bits[number / 64] |= bit;
    }
    return true;
}

// With the old ring in both halves of the new one, every state is where its count says.
KR_INLINE bool kr_search_double_ring(kr_search *search) {
    kr_state *slots = kr_allocate(search->context, search->capacity, 2 * sizeof *slots);
    if (slots == NULL) {
        return false;
    }
    memcpy(slots, search->slots, search->capacity * sizeof *slots);
    memcpy(slots + search->capacity, search->slots, search->capacity * sizeof *slots);
    kr_release(search->context, search->slots, search->capacity, sizeof *slots);
    search->slots = slots;
    search->capacity *= 2;
    return true;
}

// False if memory ran out.
KR_INLINE bool kr_search_push(kr_search *search, kr_search_style style, kr_state state) {
    if (style.queue == KR_QUEUE_LIST) {
        kr_list_node *node = kr_allocate(search->context, 1, sizeof *node);
        if (node == NULL) {
            return false;
        }
        *node = (kr_list_node){.state = state};
        *(search->front == NULL ? &search->front : &search->back->next) = node;
        search->back = node;
    } else if (style.queue == KR_QUEUE_DEQUE) {
        if (search->pushed - search->popped == search->capacity && !kr_search_double_ring(search)) {
            return false;
        }
        search->slots[search->pushed++ & (search->capacity - 1)] = state;
    } else {
        search->slots[search->pushed++] = state;
    }
    return true;
}

// False if the queue is empty, which readies it for the next search.
KR_INLINE bool kr_search_pop(kr_search *search, kr_search_style style, kr_state *state) {
    if (style.queue == KR_QUEUE_LIST) {
        kr_list_node *node = search->front;
        if (node == NULL) {
            return false;
        }
        *state = node->state;
        search->front = node->next;
        kr_release(search->context, node, 1, sizeof *node);
    } else if (search->popped == search->pushed) {
        search->popped = search->pushed = 0;
        return false;
    } else if (style.queue == KR_QUEUE_DEQUE) {
        *state = search->slots[search->popped++ & (search->capacity - 1)];
    } else {
        *state = search->slots[search->popped++];
    }
    return true;
}
