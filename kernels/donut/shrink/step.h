// Shrinking (S. Levialdi, "On shrinking binary picture patterns", CACM, 1972). One step sets every
// cell at once to
//
//     majority(cell, right, below) AND (cell OR below-right)
//
// No region splits or merges, and one vanishes only from a single isolated cell, so counting those
// keeps the total. A few steps leave only the large regions, with smooth coasts.
#pragma once

#include "kernels/vector/vector.h"

// A vector of words, and the same moved so that each bit holds its right neighbour.
typedef struct {
    kr_u64s cells, right;
} kr_row_view;

KR_INLINE kr_row_view kr_view(kr_u64s cells) {
    return (kr_row_view){cells, cells >> 1};
}

// Two forms of one rule: each is the shortest for its kind of instruction set.
KR_INLINE kr_row_view kr_shrunk(kr_row_view row, kr_row_view below) {
    if (KR_THREE_INPUT_LOGIC) {
        return kr_view(kr_majority(row.cells, row.right, below.cells) & (row.cells | below.right));
    }
    return kr_view((row.cells & (row.right | below.cells)) |
                   (row.right & below.cells & below.right));
}

// The isolated cells of `row`, each one bit below its own. Land dies only if it has none to its
// right or below, and the step then leaves its other two neighbours as they were. So those may be
// taken from before the step or after.
KR_INLINE kr_u64s kr_isolated(kr_row_view row, kr_row_view shrunk, kr_row_view above) {
    return kr_only_first(row.right, above.right, shrunk.cells) & ~shrunk.right;
}
