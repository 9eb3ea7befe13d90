// The grids of heights.
#include "gen/shapes/shapes.h"

enum { JUDGE_HEIGHT = 100, HEIGHTS_PER_BLOCK = RANDOM_BLOCK_BYTES / 2, HILL_SPACING = 32 };

static uint8_t height_from(uint16_t draw) {
    return (uint8_t)(1 + (draw * JUDGE_HEIGHT >> 16));
}

// Keeps the cells whose draw has none of the bits in `empty_bits`.
static inline void scatter(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols,
                           uint16_t empty_bits) {
    for (size_t col = 0; col < cols; col += HEIGHTS_PER_BLOCK) {
        union random_block block = random_at(grid, RANDOM_CELLS, row, col / HEIGHTS_PER_BLOCK);
        uint8_t heights[HEIGHTS_PER_BLOCK];
        for (size_t i = 0; i < HEIGHTS_PER_BLOCK; i++) {
            heights[i] = (block.halves[i] & empty_bits) == 0 ? height_from(block.halves[i]) : 0;
        }
        memcpy(cells + col, heights, MIN(HEIGHTS_PER_BLOCK, cols - col));
    }
}

static void random_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    scatter(grid, row, cells, cols, 0);
}

static void sparse_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    scatter(grid, row, cells, cols, 15);
}

static size_t hill_height(const struct gen_case *grid, size_t row, size_t col) {
    return height_from(random_at(grid, RANDOM_LAYOUT, row, col).halves[0]);
}

// HILL_SPACING times the value that lies `step` cells along the way from `from` to `to`.
static size_t blend(size_t from, size_t to, size_t step) {
    return from * (HILL_SPACING - step) + to * step;
}

static size_t height_between_hills(const struct gen_case *grid, size_t row, size_t hill_col) {
    size_t above = row / HILL_SPACING;
    return blend(hill_height(grid, above, hill_col), hill_height(grid, above + 1, hill_col),
                 row % HILL_SPACING);
}

// Bilinear interpolation between random heights on a coarse lattice.
static void terrain_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    size_t left = height_between_hills(grid, row, 0);
    for (size_t col = 0; col < cols; col += HILL_SPACING) {
        size_t right = height_between_hills(grid, row, col / HILL_SPACING + 1);
        for (size_t step = 0; step < MIN(HILL_SPACING, cols - col); step++) {
            cells[col + step] = (uint8_t)(blend(left, right, step) / HILL_SPACING / HILL_SPACING);
        }
        left = right;
    }
}

static void flat_band(const struct gen_case *grid, const struct gen_band *band) {
    memset(band->cells, (int)hill_height(grid, 0, 0), band->rows * band->cols);
}

static void spikes_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    (void)grid;
    for (size_t col = 0; col < cols; col++) {
        cells[col] = (row + col) % 2 == 0 ? UINT8_MAX : 0;
    }
}

static const struct gen_shape shapes[] = {
    {"random", "independent heights from 1 to 100", .row = random_row},
    {"terrain", "smooth hills from 1 to 100", .row = terrain_row},
    {"flat", "one height from 1 to 100 throughout", .band = flat_band},
    {"spikes", "255 against 0 in a checkerboard: the largest area", .row = spikes_row},
    {"sparse", "one cell in 16 has a height from 1 to 100", .row = sparse_row},
};

const struct gen_shapes gen_surface_shapes = {shapes, sizeof shapes / sizeof shapes[0]};
