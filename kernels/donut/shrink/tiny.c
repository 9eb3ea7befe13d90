// A torus of at most 64 cells is one word, in which a region is flooded in all directions at once.
#include "kernels/bits.h"
#include "kernels/donut/shrink/sweep.h"

typedef struct {
    size_t cols, cells;
    uint64_t first_col, last_col;
} word_torus;

// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): no side is 0

// May have bits beyond the last cell.
KR_INLINE uint64_t neighbours(word_torus torus, uint64_t cells) {
    const size_t across = torus.cols - 1;
    const size_t down = torus.cells - torus.cols;
    uint64_t right = (cells & ~torus.last_col) << 1 | (cells & torus.last_col) >> across;
    uint64_t left = (cells & ~torus.first_col) >> 1 | (cells & torus.first_col) << across;
    uint64_t below = cells << torus.cols | cells >> down;
    uint64_t above = cells >> torus.cols | cells << down;
    return (right | left) | (below | above);
}

static uint64_t pack(const kr_grid *grid) {
    if (grid->stride == grid->cols) {
        return kr_plain_zero_bits(grid->cells, grid->rows * grid->cols);
    }
    uint64_t land = 0;
    for (size_t row = 0; row < grid->rows; row++) {
        land |= kr_plain_zero_bits(grid->cells + row * grid->stride, grid->cols)
                << row * grid->cols;
    }
    return land;
}

uint64_t kr_tiny_grid_regions(const kr_grid *grid) {
    word_torus torus = {.cols = grid->cols, .cells = grid->rows * grid->cols};
    for (size_t row = 0; row < grid->rows; row++) {
        torus.first_col = torus.first_col << torus.cols | 1;
    }
    torus.last_col = torus.first_col << (torus.cols - 1);

    const uint64_t land = pack(grid);
    uint64_t dry = land & neighbours(torus, land);
    uint64_t regions = kr_popcount(land ^ dry); // of one cell each
    for (; dry != 0; regions++) {
        for (uint64_t front = dry & -dry; front != 0; front = neighbours(torus, front) & dry) {
            dry ^= front;
        }
    }
    return regions;
}

// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
