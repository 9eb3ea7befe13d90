// Shrinking (S. Levialdi, "On shrinking binary picture patterns", CACM, 1972). One step sets every
// cell at once to
//
//     majority(cell, beside, below) AND (cell OR below-beside)
//
// where "beside" is always on the left, or always on the right. No region splits or merges, and one
// vanishes only from a single isolated cell, so counting those keeps the total. A few steps leave
// only the large regions, with smooth coasts.
//
// The step that fills a cell leaves it a neighbour. So two cells that touch have at most one
// isolated cell between them in two steps, and one mask can hold all four.
#pragma once

#include "kernels/vector/vector.h"

// Cells, and in the same bits the cells beside them.
typedef struct {
    kr_u64s cells, beside;
} kr_row_view;

// In packed words that is the left neighbour, since more of a CPU's units can add than can shift.
KR_INLINE kr_row_view kr_view(kr_u64s cells) {
    return (kr_row_view){cells, cells + cells};
}

// Two forms of one rule: each is the shortest for its kind of instruction set.
KR_INLINE kr_u64s kr_shrunk(kr_row_view row, kr_row_view below) {
    if (KR_THREE_INPUT_LOGIC) {
        return kr_majority(row.cells, row.beside, below.cells) & (row.cells | below.beside);
    }
    return (row.cells & (row.beside | below.cells)) | (row.beside & below.cells & below.beside);
}

// The isolated cells of `row`, each one bit above its own. Land dies only if it has none beside or
// below it, and the step then leaves its other two neighbours as they were. So those may be taken
// from before the step or after.
KR_INLINE kr_u64s kr_isolated(kr_row_view row, kr_row_view shrunk, kr_row_view above) {
    return kr_only_first(row.beside, above.beside, shrunk.cells) & ~shrunk.beside;
}
