// The textbook answer: search every state that moves can reach. The sum never changes, so the
// largest and the smallest pile name a state.
#pragma once

#include "kernels/search.h"
#include "kernels/stones/stones.h"

// Queues the state unless it was seen. False if memory ran out.
KR_INLINE bool kr_stones_reach(kr_search *search, kr_search_style style, uint32_t a, uint32_t b,
                               uint32_t c) {
    uint32_t larger = a > b ? a : b;
    uint32_t smaller = a > b ? b : a;
    kr_state state = {c > larger ? c : larger, c < smaller ? c : smaller};
    size_t number = (size_t)state.major * ((a + b + c) / 3 + 1) + state.minor;
    return !kr_search_visit(search, style, number) || kr_search_push(search, style, state);
}

// The move between piles x <= y.
KR_INLINE bool kr_stones_move(kr_search *search, kr_search_style style, uint32_t x, uint32_t y,
                              uint32_t other) {
    return x == y || kr_stones_reach(search, style, 2 * x, y - x, other);
}

KR_INLINE bool kr_stones_search_one(kr_search_style style, const kr_context *context, uint32_t a,
                                    uint32_t b, uint32_t c, uint8_t *possible) {
    uint32_t sum = a + b + c;
    kr_search search;
    bool fits =
        kr_search_open(&search, style, context, kr_stones_table_size(sum), kr_stones_states(sum)) &&
        kr_stones_reach(&search, style, a, b, c);
    *possible = 0;
    kr_state state;
    while (fits && kr_search_pop(&search, style, &state)) {
        uint32_t largest = state.major;
        uint32_t smallest = state.minor;
        uint32_t middle = sum - largest - smallest;
        if (largest == smallest) {
            *possible = 1;
            break;
        }
        fits = kr_stones_move(&search, style, smallest, middle, largest) &&
               kr_stones_move(&search, style, smallest, largest, middle) &&
               kr_stones_move(&search, style, middle, largest, smallest);
    }
    kr_search_close(&search);
    return fits;
}

KR_INLINE kr_status kr_stones_search(kr_search_style style, const kr_context *context,
                                     const kr_triples *triples, uint8_t *possible) {
    for (size_t i = 0; i < triples->count; i++) {
        if (!kr_stones_search_one(style, context, triples->a[i], triples->b[i], triples->c[i],
                                  &possible[i])) {
            return KR_NO_MEMORY;
        }
    }
    return KR_OK;
}
