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

// `above` is peeled already. Only the `inner` cells may change. Sets the cells that were a region's
// last in `vanished`.
KR_INLINE kr_u64s kr_peeled(kr_u64s above, kr_u64s row, kr_u64s below, kr_u64s inner,
                            kr_u64s *vanished) {
    const kr_u64s left = row + row;
    const kr_u64s right = row >> 1;
    const kr_u64s below_right = below >> 1;

    // Land stays if nothing else joins the land on its right to the land below.
    kr_u64s bridges = right & below & ~below_right;
    kr_u64s may_go = kr_only_first(row & inner, bridges, above);
    kr_u64s gone = may_go & (left - may_go);
    *vanished |= kr_only_first(gone, right, below);

    // Forest stays if the land below it is joined to the land above by neither side.
    kr_u64s gaps = kr_only_first(below, below + below, right & below_right);
    kr_u64s may_fill = kr_only_first(inner, row, gaps) & above & (above + above) & (above >> 1);
    kr_u64s filled = may_fill & ~(may_fill + left);
    return row ^ (gone | filled);
}

// Where a walk up or down a strip has got to.
typedef struct {
    kr_u64s behind, row; // the first is peeled, the second not yet
    kr_u64s inner;
    kr_u64s vanished; // a number in each lane
} kr_peeling;

// Peels one or two rows, `step` apart in the strip. A cell that vanishes has no land in the next
// row, so they share a mask.
KR_INLINE void kr_peel_rows(kr_peeling *walk, const kr_u64s *at, ptrdiff_t step, ptrdiff_t rows,
                            kr_u64s peeled[2]) {
    kr_u64s vanished = {0};
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < rows; i++) {
        kr_u64s next = at[(i + 1) * step];
        walk->behind = peeled[i] = kr_peeled(walk->behind, walk->row, next, walk->inner, &vanished);
        walk->row = next;
    }
    walk->vanished += kr_popcounts(vanished);
}

// Peels the first `rows` rows of a strip that has one more, upward and then downward, and stores
// them `pitch` words apart without their spoilt bits. The row before `to` is the one above them. A
// cell that two words share stays as it is, so no word depends on another. Returns how many regions
// vanished in each lane.
KR_INLINE kr_u64s kr_peel_strip(kr_u64s *strip, size_t rows, size_t spoilt, kr_u64s owned,
                                uint64_t *to, size_t pitch, uintptr_t *ahead) {
    const kr_u64s shift = (kr_u64s){0} + spoilt;
    kr_peeling walk = {strip[rows], strip[rows - 1], (owned & (owned >> 1)) << shift, {0}};
    kr_u64s peeled[2];
    for (size_t row = rows - 1; row >= 2; row -= 2) {
        kr_prefetch_next(ahead, KR_FETCH_PACE);
        kr_peel_rows(&walk, strip + row, -1, 2, peeled);
        strip[row] = peeled[0];
        strip[row - 1] = peeled[1];
    }

    walk.behind = kr_load(to - pitch) << shift;
    walk.row = strip[0];
    for (const kr_u64s *end = strip + rows / 2 * 2; strip < end; strip += 2, to += 2 * pitch) {
        kr_prefetch_next(ahead, KR_FETCH_PACE);
        kr_peel_rows(&walk, strip, 1, 2, peeled);
        kr_store(to, peeled[0] >> shift);
        kr_store(to + pitch, peeled[1] >> shift);
    }
    if (rows % 2 != 0) {
        kr_peel_rows(&walk, strip, 1, 1, peeled);
        kr_store(to, peeled[0] >> shift);
    }
    return walk.vanished;
}
