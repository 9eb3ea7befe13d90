// The grids of a hunt, and how one that fails is made small.
#include "bench/problems/grid/grid.h"

#include <string.h>
#include <sys/param.h>

// No check can run the largest grid that bench accepts, so these sides stand in for it. A strip is
// longer than 16 bits can count. A square has more than 2^16 regions, or an area above 2^32.
enum { LONGEST_STRIP = (1 << 17) + 1, LARGEST_LAND = 1200, LARGEST_HEIGHTS = 3000 };

enum {
    MOST_GRIDS_OF_A_SIZE = 1 << 16,
    // Three heights let a cell be above one neighbour and below another.
    MOST_VALUES = 3,
    LARGEST_MIXED_SIDE = 1100,
};

enum pattern { PATTERN_LOW, PATTERN_HIGH, PATTERN_CHECKERED, PATTERN_NOISE };

// Of the lowest and highest values in `bounds`, or for noise, of all. Only noise uses `seed`.
static struct owned_case paint(size_t rows, size_t cols, enum pattern pattern,
                               const struct bounds *bounds, uint64_t seed) {
    struct owned_case grid = grid_allocate(rows, cols);
    uint64_t low = bounds->min_value, high = bounds->max_value;
    for (size_t row = 0, at = 0; row < rows; row++) {
        for (size_t col = 0; col < cols; col++, at++) {
            bool is_high =
                pattern == PATTERN_HIGH || (pattern == PATTERN_CHECKERED && (row + col) % 2);
            uint64_t noise =
                pattern == PATTERN_NOISE ? hunt_random(seed, at) % (high - low + 1) : 0;
            grid.cells[at] = (uint8_t)(is_high ? high : low + noise);
        }
    }
    return grid;
}

// Each aims at a common kind of mistake, and only the last depends on the seed.
static struct owned_case opening_case(const struct hunt *hunt, uint64_t index) {
    const struct bounds *bounds = hunt->bounds;
    size_t least = bounds->min_side, strip = MIN(LONGEST_STRIP, bounds->max_side);
    size_t most =
        MIN((size_t)(hunt->problem->has_land ? LARGEST_LAND : LARGEST_HEIGHTS), bounds->max_side);
    const struct {
        size_t rows, cols;
        enum pattern pattern;
    } grids[OPENING_CASES] = {
        {least, least, PATTERN_LOW},     {least, least, PATTERN_HIGH},
        {3, 5, PATTERN_CHECKERED}, // cells meet across all four edges, and at corners inside
        {7, 4, PATTERN_NOISE},     // no symmetry hides a mix-up of rows and columns
        {least, strip, PATTERN_NOISE},   {strip, least, PATTERN_NOISE},
        {most, most, PATTERN_CHECKERED},                            // the largest answer
        {most, most, PATTERN_HIGH},      {most, most, PATTERN_LOW}, // the deepest search
        {most, most, PATTERN_NOISE},
    };
    return paint(grids[index].rows, grids[index].cols, grids[index].pattern, bounds,
                 index == OPENING_CASES - 1 ? hunt->seed : index);
}

static uint64_t values_of(const struct bounds *bounds) {
    return MIN(bounds->max_value - bounds->min_value + 1, MOST_VALUES);
}

// Counts `*index` down through the sizes. False if it lies beyond them all.
static bool find_size(const struct bounds *bounds, uint64_t *index, size_t *rows, size_t *cols) {
    uint64_t values = values_of(bounds), grids = values;
    for (size_t cells = 1; grids <= MOST_GRIDS_OF_A_SIZE; cells++, grids *= values) {
        for (*rows = bounds->min_side; *rows <= cells; ++*rows) {
            *cols = cells / *rows;
            if (cells % *rows != 0 || *cols < bounds->min_side) {
                continue;
            }
            if (*index < grids) {
                return true;
            }
            *index -= grids;
        }
    }
    return false;
}

static uint64_t exhaustive_length(const struct hunt *hunt) {
    uint64_t left = UINT64_MAX;
    size_t rows, cols;
    find_size(hunt->bounds, &left, &rows, &cols);
    return UINT64_MAX - left;
}

// Every small grid, by its number of cells.
static struct owned_case exhaustive_case(const struct hunt *hunt, uint64_t index) {
    const struct bounds *bounds = hunt->bounds;
    size_t rows = 1, cols = 1;
    find_size(bounds, &index, &rows, &cols);
    struct owned_case grid = grid_allocate(rows, cols);
    for (size_t i = 0; i < rows * cols; i++, index /= values_of(bounds)) {
        grid.cells[i] = (uint8_t)(bounds->min_value + index % values_of(bounds));
    }
    return grid;
}

static struct owned_case mixed_case(const struct hunt *hunt, uint64_t index) {
    const struct bounds *bounds = hunt->bounds;
    struct dice dice = {hunt_random(hunt->seed, index), 0};
    struct recipe recipe = {.batch = 1, .seed = dice_roll(&dice, UINT64_MAX)};
    recipe.n = dice_size(&dice, bounds->min_side, MIN(LARGEST_MIXED_SIDE, bounds->max_side));
    recipe.m = dice_size(&dice, bounds->min_side, MIN(LARGEST_MIXED_SIDE, bounds->max_side));
    dice_shape(&dice, hunt->problem, &recipe);
    size_t place = dice_roll(&dice, recipe.batch);
    if (dice_roll(&dice, 8) == 0) { // no shape has every value
        return paint(recipe.n, recipe.m, PATTERN_NOISE, bounds, recipe.seed);
    }
    struct owned_case grid = grid_allocate(recipe.n, recipe.m);
    struct generator generator = recipe_generator(hunt->problem, &recipe);
    grid_fill(&generator, place, &(struct gen_band){grid.cells, 0, recipe.n, recipe.m});
    for (size_t i = 0; i < recipe.n * recipe.m; i++) {
        grid.cells[i] = (uint8_t)clamp(grid.cells[i], bounds->min_value, bounds->max_value);
    }
    return grid;
}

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

// A small grid may fail too, though no dropping of bands leads to it.
static bool try_small_grids(struct minimizer *minimizer) {
    const struct bounds *bounds = minimizer->hunt->bounds;
    for (size_t cells = 1; cells <= SMALL_CELLS; cells++) {
        for (size_t rows = bounds->min_side; rows * bounds->min_side <= cells; rows++) {
            for (size_t i = 0; cells % rows == 0 && i < NOISY_GRIDS_OF_A_SIZE; i++) {
                if (minimizer_try(minimizer, paint(rows, cells / rows, PATTERN_NOISE, bounds, i))) {
                    return true;
                }
            }
        }
    }
    return false;
}

// Drops ever narrower bands of rows and columns, then lowers values, until neither helps.
static void minimize(struct minimizer *minimizer, const struct case_view *failing) {
    minimizer->best = grid_corner(failing, failing->rows, failing->cols);
    const struct case_view *grid = &minimizer->best.view;
    drop_bands(minimizer);
    // A checkerboard has the largest answer for its size, so it overflows in the fewest cells.
    if (cells_of(minimizer) > SMALL_CELLS &&
        (try_small_grids(minimizer) ||
         minimizer_try(minimizer, paint(grid->rows, grid->cols, PATTERN_CHECKERED,
                                        minimizer->hunt->bounds, 0)))) {
        drop_bands(minimizer);
    }
    while (lower_values(minimizer) && drop_bands(minimizer)) {
    }
}

const struct hunt_source grid_hunt = {
    .makers = {opening_case, exhaustive_case, mixed_case},
    .exhaustive_length = exhaustive_length,
    .at_once = {[HUNT_OPENING] = 1, [HUNT_EXHAUSTIVE] = 1000, [HUNT_MIXED] = 32},
    .minimize = minimize,
};
