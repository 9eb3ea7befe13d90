// A ring of at most three cells holds at most one run, so a grid that narrow or that low needs no
// tables: a region starts at each ring that has land, none of it next to land of the ring before.
// A region that goes all the way round has no start, and then it is the only one.
#include "kernels/bits.h"
#include "kernels/donut/shrink/sweep.h"

static unsigned land_in_row(const kr_grid *grid, size_t index) {
    const uint8_t *row = grid->cells + index * grid->stride;
    return (row[0] == 0) | (unsigned)(row[grid->cols / 2] == 0) << 1 |
           (unsigned)(row[grid->cols - 1] == 0) << 2;
}

// In the place of each row's first cell, whether any of its cells is set.
static uint64_t any_in_row(uint64_t cells, size_t cols) {
    return cells | cells >> cols / 2 | cells >> (cols - 1);
}

// Rows without gaps, from the second on and a word at a time. Returns how many rows are done.
static size_t add_starts_by_words(const kr_grid *grid, uint64_t *starts) {
    enum { CELLS = 60 }; // whole rows of any width, which leave room for the row above
    const size_t cols = grid->cols, size = grid->stride == cols ? grid->rows * cols : 0;
    const uint64_t first_cells = ((UINT64_C(1) << CELLS) - 1) / ((UINT64_C(1) << cols) - 1);
    size_t at = 0;
    for (; at + 64 <= size; at += CELLS) {
        const uint64_t above = kr_plain_zero_bits(grid->cells + at, 64), land = above >> cols;
        *starts += (uint64_t)kr_popcount(first_cells & any_in_row(land, cols) &
                                         ~any_in_row(land & above, cols));
    }
    return at / cols;
}

uint64_t kr_narrow_tube_regions(const kr_grid *grid) {
    uint64_t starts = 0;
    const size_t done = grid->rows >= 64 ? add_starts_by_words(grid, &starts) : 0;
    unsigned above = land_in_row(grid, done);
    for (size_t index = done + 1; index <= grid->rows; index++) {
        unsigned land = land_in_row(grid, index < grid->rows ? index : 0);
        starts += (land != 0) & ((land & above) == 0);
        above = land;
    }
    return starts == 0 && above != 0 ? 1 : starts;
}

// Whether some row has land in both columns.
KR_INLINE unsigned has_land(const uint8_t *const rows[3], size_t col, size_t other_col) {
    return (unsigned)((rows[0][col] | rows[0][other_col]) == 0) |
           ((rows[1][col] | rows[1][other_col]) == 0) | ((rows[2][col] | rows[2][other_col]) == 0);
}

// The compiler vectorises this loop, whose sum for a block fits a byte.
uint64_t kr_low_tube_regions(const kr_grid *grid) {
    enum { BLOCK = 240 };
    const uint8_t *const rows[] = {grid->cells, grid->cells + grid->rows / 2 * grid->stride,
                                   grid->cells + (grid->rows - 1) * grid->stride};
    uint64_t starts = has_land(rows, 0, 0) - has_land(rows, 0, grid->cols - 1);
    for (size_t first = 1; first < grid->cols; first += BLOCK) {
        const size_t end = grid->cols - first < BLOCK ? grid->cols : first + BLOCK;
        uint8_t in_block = 0;
        for (size_t col = first; col < end; col++) {
            in_block += (uint8_t)(has_land(rows, col, col) ^ has_land(rows, col, col - 1));
        }
        starts += in_block;
    }
    return starts == 0 && has_land(rows, 0, 0) ? 1 : starts;
}
