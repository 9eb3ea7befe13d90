// Drops ever narrower bands of rows and columns, then lowers values, until neither helps.
#include "bench/problems/grid/grid.h"

#include <string.h>
#include <sys/param.h>

enum {
    // Small enough to work through by hand.
    SMALL_CELLS = 12,
    // Where a length has more blocks than this, only the first and the last are tried, so that a
    // failure which needs a large grid does not cost a run for each row.
    MOST_BLOCKS = 16,
    NOISY_GRIDS_OF_A_SIZE = 4,
};

enum axes { ROWS = 1, COLUMNS = 2, BOTH = ROWS | COLUMNS };

static size_t cells_of(const struct minimizer *minimizer) {
    return minimizer->best.view.rows * minimizer->best.view.cols;
}

static size_t length_along(const struct case_view *grid, enum axes axes) {
    return axes == ROWS || (axes == BOTH && grid->rows < grid->cols) ? grid->rows : grid->cols;
}

// A power of two. `length` is at least 1.
static size_t largest_block(size_t length) {
    return (size_t)1 << (63 - __builtin_clzll(length));
}

// The block to try after the one at `first`; the last one is flush with the end. Returns `length`
// when there is none.
static size_t next_block(size_t first, size_t block, size_t length) {
    if (first + block >= length) {
        return length;
    }
    bool skips_middle = length > MOST_BLOCKS * block;
    return skips_middle || first + 2 * block > length ? length - block : first + block;
}

static bool try_without(struct minimizer *minimizer, enum axes axes, size_t first, size_t count) {
    const struct case_view *grid = &minimizer->best.view;
    size_t lost_rows = axes & ROWS ? count : 0, lost_cols = axes & COLUMNS ? count : 0;
    size_t rows = grid->rows - lost_rows, cols = grid->cols - lost_cols;
    size_t left = lost_cols ? first : cols;
    struct owned_case smaller = grid_allocate(rows, cols);
    for (size_t row = 0; row < rows; row++) {
        const uint8_t *from = grid->cells + (row < first ? row : row + lost_rows) * grid->cols;
        memcpy(smaller.cells + row * cols, from, left);
        memcpy(smaller.cells + row * cols + left, from + left + lost_cols, cols - left);
    }
    return minimizer_try(minimizer, smaller);
}

static void drop_blocks(struct minimizer *minimizer, enum axes axes, size_t block) {
    for (size_t first = 0; !minimizer->stopped;) {
        size_t length = length_along(&minimizer->best.view, axes);
        if (first + block > length || length - block < minimizer->hunt->bounds->min_side) {
            break;
        }
        if (!try_without(minimizer, axes, first, block)) {
            first = next_block(first, block, length);
        }
    }
}

// Goes on until a whole round drops nothing. Returns whether any band went.
static bool drop_bands(struct minimizer *minimizer) {
    const struct case_view *grid = &minimizer->best.view;
    size_t cells = cells_of(minimizer), before;
    do {
        before = cells_of(minimizer);
        size_t widest = largest_block(MAX(grid->rows, grid->cols));
        for (size_t block = widest; block > 0; block /= 2) {
            drop_blocks(minimizer, COLUMNS, block);
            drop_blocks(minimizer, ROWS, block);
        }
        // A failure may need the grid to stay square.
        for (size_t block = widest; block > 0 && grid->rows == grid->cols; block /= 2) {
            drop_blocks(minimizer, BOTH, block);
        }
    } while (cells_of(minimizer) < before);
    return before < cells;
}

// Lowers the cells of a block to `ceiling`, if any is above it.
static bool try_capped(struct minimizer *minimizer, size_t first, size_t count, uint8_t ceiling) {
    size_t end = first + count;
    while (first < end && minimizer->best.cells[first] <= ceiling) {
        first++;
    }
    if (first == end) {
        return false;
    }
    const struct case_view *grid = &minimizer->best.view;
    struct owned_case lower = grid_corner(grid, grid->rows, grid->cols);
    for (size_t i = first; i < end; i++) {
        lower.cells[i] = lower.cells[i] > ceiling ? ceiling : lower.cells[i];
    }
    return minimizer_try(minimizer, lower);
}

static bool lower_values(struct minimizer *minimizer) {
    size_t cells = cells_of(minimizer);
    uint8_t low = (uint8_t)minimizer->hunt->bounds->min_value;
    bool lowered = try_capped(minimizer, 0, cells, low);
    for (size_t block = largest_block(cells); block > 0; block /= 2) {
        for (size_t first = 0; first < cells && !minimizer->stopped;) {
            lowered |= try_capped(minimizer, first, block, low);
            first = next_block(first, block, cells);
        }
    }
    for (size_t i = 0; i < cells && cells <= SMALL_CELLS; i++) {
        for (int step = 128; step > 0; step /= 2) {
            int value = minimizer->best.cells[i] - step;
            lowered |= value > low && try_capped(minimizer, i, 1, (uint8_t)value);
        }
    }
    return lowered;
}

static bool try_pattern(struct minimizer *minimizer, size_t rows, size_t cols, enum pattern pattern,
                        uint64_t seed) {
    return minimizer_try(minimizer, grid_paint(rows, cols, pattern, minimizer->hunt->bounds, seed));
}

// A small grid may fail too, though no dropping of bands leads to it.
static bool try_small_grids(struct minimizer *minimizer) {
    size_t least = minimizer->hunt->bounds->min_side;
    for (size_t cells = 1; cells <= SMALL_CELLS; cells++) {
        for (size_t rows = least; rows * least <= cells; rows++) {
            for (size_t i = 0; cells % rows == 0 && i < NOISY_GRIDS_OF_A_SIZE; i++) {
                if (try_pattern(minimizer, rows, cells / rows, PATTERN_NOISE, i)) {
                    return true;
                }
            }
        }
    }
    return false;
}

void grid_minimize(struct minimizer *minimizer, const struct case_view *failing) {
    minimizer->best = grid_corner(failing, failing->rows, failing->cols);
    const struct case_view *grid = &minimizer->best.view;
    drop_bands(minimizer);
    // A checkerboard has the largest answer for its size, so it overflows in the fewest cells.
    if (cells_of(minimizer) > SMALL_CELLS &&
        (try_small_grids(minimizer) ||
         try_pattern(minimizer, grid->rows, grid->cols, PATTERN_CHECKERED, 0))) {
        drop_bands(minimizer);
    }
    while (lower_values(minimizer) && drop_bands(minimizer)) {
    }
}
