// Finds the turns of coast.h between packed rows, a vector of words at a time.
//
// Where a row differs from the one above, a coastline runs level between them. Each end of that
// stretch goes up or down: down at both is a summit, up at both a valley, and otherwise a strand
// merely steps aside. An addition carries the direction of the left end over to the right end,
// where the turn is noted.
//
// A stretch that runs on into the next word goes down as far as this word can tell, and comes from
// above as far as the next can: at worst a summit and a valley that cancel. One that crosses the
// seam starts with a summit in bit 0, whose left strand is the last that the row takes from above.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/prefetch.h"
#include "kernels/vector/vector.h"

enum { KR_TURN_WORDS = 256 };

// A bit for each border.
typedef struct {
    uint64_t strands[KR_TURN_WORDS]; // that come from above
    uint64_t turns[KR_TURN_WORDS + 1];
    uint64_t valleys[KR_TURN_WORDS];
} kr_turn_masks;

// Returns the convex turns, which have land on the inside.
KR_INLINE kr_u64s kr_find_turns_in_vector(kr_u64s above, kr_u64s below, kr_u64s owned, kr_u64s seam,
                                          kr_turn_masks *masks, size_t at) {
    kr_u64s differs = (above ^ below) & (owned | 1);
    kr_u64s roofs = differs & below;
    kr_u64s floors = differs & above;
    kr_u64s enters = differs & seam & 1;
    kr_u64s strands = ((above ^ (above << 1)) & owned) | ((differs << 1) & seam);

    // Land that touches only at a corner stays apart, so roofs and floors have their own rules.
    kr_u64s roof_starts_down = roofs & ~(below << 1) & owned;
    kr_u64s floor_starts_down = floors & ((above & below) << 1);
    kr_u64s roof_ends_up = strands & (below | seam);
    kr_u64s roof_turns = (roofs << 1) & ~roofs & ((roofs + roof_starts_down) ^ roof_ends_up);
    kr_u64s floor_turns = (floors << 1) & ~floors & ((floors + floor_starts_down) ^ strands);

    kr_u64s floor_valleys = floor_turns & strands;
    kr_store(masks->strands + at, strands);
    kr_store(masks->turns + at, roof_turns | floor_turns | enters);
    kr_store(masks->valleys + at, (roof_turns & roof_ends_up) | floor_valleys);
    return (roof_turns & ~roof_ends_up) | floor_valleys | (enters & below);
}

// Looks at `count` words, at most KR_TURN_WORDS, of which the first is word `phase` of its row.
// Returns the number of convex turns.
KR_INLINE uint64_t kr_find_turns(kr_layout layout, const uint64_t *below, size_t phase,
                                 size_t count, kr_turn_masks *masks, uintptr_t *ahead) {
    const uint64_t *above = below - layout.words;
    const size_t advance = layout.words > KR_LANES ? KR_LANES : KR_LANES % layout.words;
    kr_u64s convex_count = {0};
    kr_u64s convex = {0};
    size_t at = 0;
    for (; at < count; at += KR_LANES) {
        kr_prefetch_next(ahead, 1);
        convex_count += kr_popcounts(convex);
        convex = kr_find_turns_in_vector(kr_load(above + at), kr_load(below + at),
                                         kr_load(layout.owned + phase),
                                         kr_load(layout.seam + phase), masks, at);
        phase += advance;
        phase -= phase >= layout.words ? layout.words : 0;
    }
    convex &= kr_first_lanes(count + KR_LANES - at);
    return kr_sum_lanes(convex_count + kr_popcounts(convex));
}
