// Every small case: grids by their number of cells, and triples by their largest pile.
#include "bench/problems/hunt/specimen.h"

enum {
    MOST_GRIDS_OF_A_SIZE = 1 << 16,
    // Three heights let a cell be above one neighbour and below another.
    MOST_VALUES = 3,
    PILE_VALUES = 40,
};

static uint64_t values_of(const struct bounds *bounds) {
    uint64_t values = bounds->max_value - bounds->min_value + 1;
    return values < MOST_VALUES ? values : MOST_VALUES;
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

uint64_t exhaustive_length(const struct hunt *hunt) {
    if (!hunt->problem->is_grid) {
        return PILE_VALUES * PILE_VALUES * PILE_VALUES;
    }
    uint64_t left = UINT64_MAX;
    size_t rows, cols;
    find_size(hunt->bounds, &left, &rows, &cols);
    return UINT64_MAX - left;
}

// The triples whose largest offset is `top` form a shell around a cube of side `top`, made of three
// faces according to which pile is the first at the top.
static void triple_at(uint32_t index, uint32_t offsets[3]) {
    uint32_t top = 0;
    while ((top + 1) * (top + 1) * (top + 1) <= index) {
        top++;
    }
    index -= top * top * top;
    for (int face = 2; face >= 0; face--) {
        uint32_t rest = index, face_size = 1;
        for (int pile = 2; pile >= 0; pile--) {
            uint32_t choices = pile == face ? 1 : pile < face ? top : top + 1;
            offsets[pile] = pile == face || choices == 0 ? top : rest % choices;
            rest /= choices ? choices : 1;
            face_size *= choices;
        }
        if (index < face_size) {
            return;
        }
        index -= face_size;
    }
}

bool exhaustive_case(const struct hunt *hunt, uint64_t index, struct specimen *specimen,
                     struct failure *failure) {
    *specimen = (struct specimen){0};
    const struct bounds *bounds = hunt->bounds;
    if (!hunt->problem->is_grid) {
        triple_at((uint32_t)index, specimen->view.piles);
        for (int i = 0; i < 3; i++) {
            specimen->view.piles[i] += (uint32_t)bounds->min_value;
        }
        return true;
    }
    size_t rows = 1, cols = 1;
    find_size(bounds, &index, &rows, &cols);
    if (!specimen_allocate(rows, cols, specimen, failure)) {
        return false;
    }
    for (size_t i = 0; i < rows * cols; i++, index /= values_of(bounds)) {
        specimen->cells[i] = (uint8_t)(bounds->min_value + index % values_of(bounds));
    }
    return true;
}
