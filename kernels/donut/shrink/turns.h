// Finds the turns of coast.h between packed rows, a vector of words at a time.
//
// Where a row differs from the one above, a coastline runs level between them. Each end of that
// stretch goes up or down: down at both is a summit, up at both a valley, and otherwise a strand
// merely steps aside. An addition carries the direction of the left end over to the right end,
// where the turn is noted.
//
// A stretch that runs on into the next word comes from above as far as that word can tell. If it
// came from below, it leaves the first word open, and the next turns its verdict round. Only a
// stretch that also runs through that word leaves a summit and a valley that cancel. One that
// crosses the seam starts with a summit in bit 0, whose left strand is the last that the row takes
// from above.
#pragma once

#include "kernels/donut/shrink/coast.h"
#include "kernels/donut/shrink/layout.h"
#include "kernels/prefetch.h"
#include "kernels/vector/vector.h"

typedef struct {
    // A bit for each border.
    uint64_t strands[KR_TURN_WORDS]; // that come from above
    uint64_t turns[KR_TURN_WORDS];
    uint64_t valleys[KR_TURN_WORDS]; // valid only where there is a turn
    // Each lane's running total of strands, after a vector of zeros.
    uint64_t totals[KR_LANES + KR_TURN_WORDS];
    uint64_t turning_words[KR_TURN_WORDS / 64]; // a bit for each word
} kr_turn_masks;

// The KR_LANES totals before a word are the latest of every lane.
KR_INLINE uint64_t kr_strands_before(const kr_turn_masks *masks, size_t word) {
    uint64_t strands = 0;
#pragma GCC unroll 8
    for (size_t lane = 0; lane < KR_LANES; lane++) {
        strands += masks->totals[word + lane];
    }
    return strands;
}

typedef struct {
    kr_u64s strands, turns, valleys;
} kr_borders;

// A stretch is a roof if it has land below it, and a floor if above. Land that touches only at a
// corner stays apart, so a roof's end goes up, and a floor's down, just where both rows have land
// beyond it. A roof and a floor may touch, so each kind has its own addition.
//
// `closed` has all ones for each word that is not left open, and goes from one call to the next.
KR_INLINE kr_borders kr_find_borders(kr_u64s above, kr_u64s below, kr_u64s owned, kr_u64s seam,
                                     kr_u64s *closed) {
    const kr_u64s above_left = above + above;
    const kr_u64s both = above & below;
    const kr_u64s level = (above ^ below) & (owned | 1);
    const kr_u64s crosses_seam = (level + level) & seam;
    const kr_u64s coast_above = above ^ above_left;

    kr_u64s roof_sums = (level & below) + ((both + both) | 1);
    kr_u64s floor_sums = (level & above) + (both + both);
    kr_u64s started_up = roof_sums ^ floor_sums ^ level ^ above_left;
    kr_u64s ends_up = ((both ^ above_left) & owned) | crosses_seam;
    kr_u64s ends = (level + level) & ~(level & ~coast_above);
    kr_u64s turns = ends & ~(started_up ^ ends_up);

    const kr_u64s at_edge = kr_only_first(turns, owned, seam);
    const kr_u64s before = *closed;
    *closed = (kr_u64s)(at_edge == 0);
    // The lowest of `ends` if the word before is open, and otherwise none.
    turns ^= at_edge ^ (ends & (kr_lanes_before(*closed, before) - ends));
    return (kr_borders){.strands = (coast_above & owned) | crosses_seam,
                        .turns = turns | (level & seam),
                        .valleys = ends_up};
}

// Looks at `count` words, at most KR_TURN_WORDS, of which the first is word `phase` of its row.
KR_INLINE void kr_find_turns(kr_layout layout, const uint64_t *below, size_t phase, size_t count,
                             kr_turn_masks *masks, kr_u64s *closed, uintptr_t *ahead) {
    const uint64_t *above = below - layout.words;
    const size_t advance = layout.words > KR_LANES ? KR_LANES : KR_LANES % layout.words;
    kr_u64s totals = {0};
    kr_store(masks->totals, totals);
    for (size_t first = 0; first < count; first += 64) {
        const size_t end = count - first < 64 ? count : first + 64;
        uint64_t turning = 0;
        for (size_t at = first; at < end; at += KR_LANES) {
            kr_prefetch_next(ahead, KR_FETCH_PACE);
            kr_borders borders = kr_find_borders(kr_load(above + at), kr_load(below + at),
                                                 kr_load(layout.owned + phase),
                                                 kr_load(layout.seam + phase), closed);
            totals += kr_popcounts(borders.strands);
            kr_store(masks->strands + at, borders.strands);
            kr_store(masks->turns + at, borders.turns);
            kr_store(masks->valleys + at, borders.valleys);
            kr_store(masks->totals + KR_LANES + at, totals);
            turning |= kr_nonzero_lanes(borders.turns) << at % 64;
            phase += advance;
            phase -= phase >= layout.words ? layout.words : 0;
        }
        masks->turning_words[first / 64] = turning & UINT64_MAX >> (first + 64 - end);
    }
}
