// The grids of a hunt.
#include "bench/problems/grid/grid.h"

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

struct owned_case grid_paint(size_t rows, size_t cols, enum pattern pattern,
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
    return grid_paint(grids[index].rows, grids[index].cols, grids[index].pattern, bounds,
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
        return grid_paint(recipe.n, recipe.m, PATTERN_NOISE, bounds, recipe.seed);
    }
    struct owned_case grid = grid_allocate(recipe.n, recipe.m);
    struct generator generator = recipe_generator(hunt->problem, &recipe);
    grid_fill(&generator, place, &(struct gen_band){grid.cells, 0, recipe.n, recipe.m});
    for (size_t i = 0; i < recipe.n * recipe.m; i++) {
        grid.cells[i] = (uint8_t)clamp(grid.cells[i], bounds->min_value, bounds->max_value);
    }
    return grid;
}

const struct hunt_source grid_hunt = {
    .makers = {opening_case, exhaustive_case, mixed_case},
    .exhaustive_length = exhaustive_length,
    .at_once = {[HUNT_OPENING] = 1, [HUNT_EXHAUSTIVE] = 1000, [HUNT_MIXED] = 32},
};
