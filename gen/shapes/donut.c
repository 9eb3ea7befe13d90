// The grids of land and forest.
#include "gen/shapes/shapes.h"

#include <math.h>

// A cell is land if its 32-bit draw is below grid->land. The top byte nearly always decides, so
// the other 24 bits are drawn only for a tie.
static void random_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    if (grid->land >= GEN_ALL_LAND) {
        memset(cells, LAND, cols);
        return;
    }
    const uint8_t top = (uint8_t)(grid->land >> 24);
    const uint64_t rest_mask = 0xffffff, rest = grid->land & rest_mask;
    for (size_t col = 0; col < cols; col += RANDOM_BLOCK_BYTES) {
        union random_block block = random_at(grid, RANDOM_CELLS, row, col / RANDOM_BLOCK_BYTES);
        memcpy(cells + col, block.bytes, MIN(RANDOM_BLOCK_BYTES, cols - col));
    }
    uint8_t *tie = rest > 0 ? memchr(cells, top, cols) : NULL;
    size_t done = 0;
    while (done < cols) {
        size_t end = tie != NULL ? (size_t)(tie - cells) : cols;
        for (; done < end; done++) {
            cells[done] = cells[done] < top ? LAND : FOREST;
        }
        if (tie != NULL) {
            uint64_t draw = random_at(grid, RANDOM_DETAIL, row, done++).words[0] & rest_mask;
            *tie = draw < rest ? LAND : FOREST;
            tie = memchr(cells + done, top, cols - done);
        }
    }
}

// A random grid, enlarged. The grain is odd so that it does not line up with bytes of packed bits.
static void blobs_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    size_t longer_side = grid->rows > grid->cols ? grid->rows : grid->cols;
    size_t grain = longer_side >= 32 ? 7 : longer_side >= 8 ? 3 : 1;
    size_t blobs = (cols + grain - 1) / grain;
    random_row(grid, row / grain, cells, blobs);
    for (size_t blob = blobs; blob-- > 0;) {
        memset(cells + blob * grain, cells[blob], MIN(grain, cols - blob * grain));
    }
}

static void empty_band(const struct gen_case *grid, const struct gen_band *band) {
    (void)grid;
    memset(band->cells, FOREST, band->rows * band->cols);
}

static void full_band(const struct gen_case *grid, const struct gen_band *band) {
    (void)grid;
    memset(band->cells, LAND, band->rows * band->cols);
}

static void checkerboard_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    (void)grid;
    for (size_t col = 0; col < cols; col++) {
        cells[col] = (uint8_t)((row + col) % 2);
    }
}

static void stripes_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    (void)row;
    checkerboard_row(grid, 0, cells, cols);
}

static void diagonals_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    (void)grid;
    for (size_t col = 0; col < cols; col++) {
        cells[col] = (uint8_t)((row + col) / 2 % 2);
    }
}

static void bricks_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    (void)grid;
    for (size_t col = 0; col < cols; col++) {
        cells[col] = row % 4 == 3 || (col + row / 4 * 4) % 8 == 7 ? FOREST : LAND;
    }
}

// The squares are whole numbers and sqrt rounds correctly, so every machine draws the same rings.
static void rings_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    const int64_t down = (int64_t)row - (int64_t)(grid->rows / 2);
    for (size_t col = 0; col < cols; col++) {
        const int64_t across = (int64_t)col - (int64_t)(grid->cols / 2);
        cells[col] = (uint8_t)((size_t)sqrt((double)(down * down + across * across)) / 3 % 2);
    }
}

static size_t edge_distance(size_t at, size_t side) {
    return MIN(at, side - 1 - at);
}

// Rings of land and forest in turn. Flipping the cell under each ring's top left corner cuts the
// rings of land and bridges those of forest. The last row and column keep the outer ring from
// touching itself across the edges.
static void spiral_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    size_t height = grid->rows > 1 ? grid->rows - 1 : 1;
    size_t width = grid->cols > 1 ? grid->cols - 1 : 1;
    memset(cells, FOREST, cols);
    if (row >= height) {
        return;
    }
    size_t depth = edge_distance(row, height);
    for (size_t col = 0; col < MIN(cols, width); col++) {
        cells[col] = (uint8_t)(MIN(depth, edge_distance(col, width)) % 2);
    }
    // Ring row - 1 is flipped only if it encloses something.
    if (row > 0 && row <= cols && 2 * row < MIN(height, width)) {
        cells[row - 1] ^= 1;
    }
}

// Whether a spoke that starts at an edge covers the cell `inward` from it. One spoke in four is
// missing, and the others have a random length from 1 to `room`.
static bool spoke_covers(uint8_t draw, size_t inward, size_t room) {
    return draw >= 64 && inward < room && inward * 192 <= (draw - 64u) * room;
}

// The room for a spoke at `place` along an edge, short of the diagonals and of the middle.
static size_t spoke_room(size_t place, size_t edge, size_t across) {
    size_t from_corner = edge_distance(place, edge);
    return place % 2 == 0 && from_corner >= 2 ? MIN(from_corner, (across - 1) / 2) : 0;
}

// The four corners, and spokes that point inward from every edge and never meet inside.
static void seam_row(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols) {
    size_t depth = edge_distance(row, grid->rows);
    size_t row_room = spoke_room(row, grid->rows, grid->cols);
    union random_block sideways = random_at(grid, RANDOM_LAYOUT, row, 0), upright = {0};
    for (size_t col = 0; col < cols; col++) {
        if (col % RANDOM_BLOCK_BYTES == 0) {
            upright = random_at(grid, RANDOM_CELLS, row == depth, col / RANDOM_BLOCK_BYTES);
        }
        size_t inward = edge_distance(col, grid->cols);
        bool land = (depth == 0 && inward == 0) ||
                    spoke_covers(sideways.bytes[col == inward], inward, row_room) ||
                    spoke_covers(upright.bytes[col % RANDOM_BLOCK_BYTES], depth,
                                 spoke_room(col, grid->cols, grid->rows));
        cells[col] = land ? LAND : FOREST;
    }
}

static const struct gen_shape shapes[] = {
    {"random", "each cell is land with the chance --density", true, .row = random_row},
    {"blobs", "the same in coarse grains of up to 7 x 7 cells", true, .row = blobs_row},
    {"empty", "no land", .band = empty_band},
    {"full", "all land", .band = full_band},
    {"checkerboard", "the most regions that a grid can have", .row = checkerboard_row},
    {"stripes", "columns of land and forest in turn", .row = stripes_row},
    {"spiral", "one corridor that winds to the middle", .row = spiral_row},
    {"maze", "one region of winding corridors without a loop", .band = gen_maze_band},
    {"seam", "regions joined only across the edges and corners", .row = seam_row},
    {"diagonals", "slanting bands of land and forest, two cells wide", .row = diagonals_row},
    {"bricks", "a wall of bricks of 3 x 7 cells, with forest between", .row = bricks_row},
    {"rings", "circles round the middle, three cells wide", .row = rings_row},
};

const struct gen_shapes gen_donut_shapes = {shapes, sizeof shapes / sizeof shapes[0]};
