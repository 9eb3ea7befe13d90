// Peeling, which follows the steps of step.h. Those move a coast by one cell each, and leave thin,
// slanting pieces. Peeling takes such a piece away whole, from its left end, because it changes one
// cell after another, and each change makes way for the next. It runs up a band and then down, and
// the words here are those of the way down.
//
// A cell changes sides if the cells above it and to its left are on the other side, unless that
// would split or join regions. Along a row, the carry of an addition passes the change on.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/prefetch.h"
#include "kernels/vector/vector.h"

// The land that goes from `row`. `above` is peeled already. Only the `inner` cells may change. A
// region's last cell goes only if there is a `vanished` to note it in.
KR_INLINE kr_u64s kr_land_that_goes(kr_u64s above, kr_u64s row, kr_u64s below, kr_u64s inner,
                                    kr_u64s *vanished) {
    // Land stays if nothing else joins the land on its right to the land below.
    const kr_u64s right = row >> 1;
    kr_u64s bridges = right & below & ~(below >> 1);
    kr_u64s land = vanished != NULL ? row & inner : row & inner & (right | below);
    kr_u64s may_go = kr_only_first(land, bridges, above);
    kr_u64s gone = may_go & (row + row - may_go);
    if (vanished != NULL) {
        *vanished |= kr_only_first(gone, right, below);
    }
    return gone;
}

// `row` without that land, and with the forest that fills.
KR_INLINE kr_u64s kr_peeled(kr_u64s above, kr_u64s row, kr_u64s below, kr_u64s inner,
                            kr_u64s *vanished) {
    const kr_u64s gone = kr_land_that_goes(above, row, below, inner, vanished);
    // Forest stays if the land below it is joined to the land above by neither side.
    kr_u64s gaps = kr_only_first(below, below + below, (row >> 1) & (below >> 1));
    // The next row waits for this one, so the terms are grouped for the shortest way from `above`.
    kr_u64s may_fill =
        kr_all_three(kr_only_first(inner, row, gaps) & above, above + above, above >> 1);
    return (row ^ gone) | (may_fill & ~(may_fill + (row + row)));
}

// Where a walk up or down a strip has got to.
typedef struct {
    kr_u64s behind, row; // the first is peeled, the second not yet
    kr_u64s inner;
} kr_peeling;

// Peels one or two rows, `step` apart in the strip. A cell that vanishes has no land in the next
// row, so they share a mask. Counting costs time, so regions vanish only on the way down. Returns
// how many did in each lane.
KR_INLINE kr_u64s kr_peel_rows(kr_peeling *walk, const kr_u64s *at, ptrdiff_t step, ptrdiff_t rows,
                               kr_u64s peeled[2]) {
    kr_u64s vanished = {0};
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < rows; i++) {
        kr_u64s next = at[(i + 1) * step];
        walk->behind = peeled[i] =
            kr_peeled(walk->behind, walk->row, next, walk->inner, step > 0 ? &vanished : NULL);
        walk->row = next;
    }
    return step > 0 ? kr_popcounts(vanished) : vanished;
}

typedef struct {
    kr_u64s owned;
    kr_u64s *rows;
    uint64_t *to; // the row before is the one above `rows`
} kr_strip;

// Each row waits for the one before, which leaves time for a second strip.
enum { KR_STRIPS_AT_ONCE = 2 };

// Peels the first `rows` rows of strips that have one more, upward and then downward, and stores
// them `pitch` words apart without their spoilt bits. A cell that two words share stays as it is,
// so no word depends on another. Returns how many regions vanished in each lane.
KR_INLINE kr_u64s kr_peel_strips(const kr_strip *given, size_t count, size_t rows, size_t spoilt,
                                 size_t pitch, uintptr_t *ahead) {
    const kr_u64s shift = (kr_u64s){0} + spoilt;
    kr_strip strips[KR_STRIPS_AT_ONCE]; // which the stores cannot change
    kr_peeling walks[KR_STRIPS_AT_ONCE];
    kr_u64s peeled[2], vanished = {0};
    for (size_t i = 0; i < count; i++) {
        strips[i] = given[i];
        walks[i] = (kr_peeling){strips[i].rows[rows], strips[i].rows[rows - 1],
                                (strips[i].owned & (strips[i].owned >> 1)) << shift};
    }
    for (size_t row = rows - 1; row >= 2; row -= 2) {
#pragma GCC unroll 2
        for (size_t i = 0; i < count; i++) {
            kr_prefetch_next(ahead, KR_FETCH_PACE);
            kr_peel_rows(&walks[i], strips[i].rows + row, -1, 2, peeled);
            strips[i].rows[row] = peeled[0];
            strips[i].rows[row - 1] = peeled[1];
        }
    }

    for (size_t i = 0; i < count; i++) {
        walks[i].behind = kr_load(strips[i].to - pitch) << shift;
        walks[i].row = strips[i].rows[0];
    }
    for (size_t row = 0; row + 1 < rows; row += 2) {
#pragma GCC unroll 2
        for (size_t i = 0; i < count; i++) {
            kr_prefetch_next(ahead, KR_FETCH_PACE);
            vanished += kr_peel_rows(&walks[i], strips[i].rows + row, 1, 2, peeled);
            kr_store(strips[i].to + row * pitch, peeled[0] >> shift);
            kr_store(strips[i].to + (row + 1) * pitch, peeled[1] >> shift);
        }
    }
    for (size_t i = 0; i < count && rows % 2 != 0; i++) {
        vanished += kr_peel_rows(&walks[i], strips[i].rows + rows - 1, 1, 1, peeled);
        kr_store(strips[i].to + (rows - 1) * pitch, peeled[0] >> shift);
    }
    return vanished;
}

KR_INLINE kr_u64s kr_peel_strip(kr_u64s *strip, size_t rows, size_t spoilt, kr_u64s owned,
                                uint64_t *to, size_t pitch, uintptr_t *ahead) {
    return kr_peel_strips(&(kr_strip){owned, strip, to}, 1, rows, spoilt, pitch, ahead);
}
