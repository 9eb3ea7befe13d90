// The ten cases that every check starts with. Each aims at a common kind of mistake, and only the
// last grid depends on the seed.
#include "bench/problems/hunt/specimen.h"

#include <string.h>

// No check can run the largest grid that bench accepts, so these sides stand in for it. A strip is
// longer than 16 bits can count. A square has more than 2^16 regions, or an area above 2^32.
enum { LONGEST_STRIP = (1 << 17) + 1, LARGEST_LAND = 1200, LARGEST_HEIGHTS = 3000 };

static size_t side_up_to(size_t side, const struct bounds *bounds) {
    return side < bounds->max_side ? side : bounds->max_side;
}

static bool opening_grid(const struct hunt *hunt, uint64_t index, struct specimen *specimen,
                         struct failure *failure) {
    const struct bounds *bounds = hunt->bounds;
    size_t least = bounds->min_side, strip = side_up_to(LONGEST_STRIP, bounds);
    size_t most = side_up_to(hunt->problem->has_land ? LARGEST_LAND : LARGEST_HEIGHTS, bounds);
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
    if (!specimen_allocate(grids[index].rows, grids[index].cols, specimen, failure)) {
        return false;
    }
    specimen_paint(specimen, grids[index].pattern, bounds,
                   index == OPENING_CASES - 1 ? hunt->seed : index);
    return true;
}

static void opening_triple(const struct bounds *bounds, uint64_t index, uint32_t piles[3]) {
    uint32_t low = (uint32_t)bounds->min_value, high = (uint32_t)bounds->max_value;
    uint32_t unit = high / 33, solvable_sum = 3;
    while (solvable_sum <= high + 1) {
        solvable_sum *= 2;
    }
    const uint32_t triples[OPENING_CASES][3] = {
        {low, low, low},
        {low, low, low + 1},
        {low, low + 1, low + 2},
        {3, 3, 6}, // the sum has its factor 3 only because every pile does
        {7, 1, 4}, // unsorted, and several moves from equal
        {high, low, low},
        {high, high, high},
        {high - 1, high, high - 2},        // a search that finds nothing, through the largest piles
        {33 * unit, 31 * unit, 32 * unit}, // solvable, with nearly the largest sum
        {1, solvable_sum - high - 1, high}, // solvable, in the most moves
    };
    memcpy(piles, triples[index], sizeof triples[index]);
}

bool opening_case(const struct hunt *hunt, uint64_t index, struct specimen *specimen,
                  struct failure *failure) {
    if (hunt->problem->is_grid) {
        return opening_grid(hunt, index, specimen, failure);
    }
    *specimen = (struct specimen){0};
    opening_triple(hunt->bounds, index, specimen->view.piles);
    return true;
}
