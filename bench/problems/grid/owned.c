// Single grids in memory of their own.
#include "bench/problems/dice.h"
#include "bench/problems/grid/grid.h"

#include <stdlib.h>

bool grid_allocate(size_t rows, size_t cols, struct owned_case *owned, struct failure *failure) {
    uint8_t *cells = calloc(rows, cols);
    *owned = (struct owned_case){{.cells = cells, .rows = rows, .cols = cols}, cells};
    if (!cells) {
        fail_out_of_memory(failure);
    }
    return cells != NULL;
}

void grid_paint(struct owned_case *owned, enum pattern pattern, const struct bounds *bounds,
                uint64_t seed) {
    uint64_t low = bounds->min_value, high = bounds->max_value;
    for (size_t row = 0, at = 0; row < owned->view.rows; row++) {
        for (size_t col = 0; col < owned->view.cols; col++, at++) {
            uint64_t value = pattern == PATTERN_HIGH ? high : low;
            if (pattern == PATTERN_CHECKERED && (row + col) % 2) {
                value = high;
            } else if (pattern == PATTERN_NOISE) {
                value += hunt_random(seed, at) % (high - low + 1);
            }
            owned->cells[at] = (uint8_t)value;
        }
    }
}

bool grid_copy(const struct case_view *from, const struct bounds *bounds, struct owned_case *owned,
               struct failure *failure) {
    if (!grid_allocate(from->rows, from->cols, owned, failure)) {
        return false;
    }
    for (size_t i = 0; i < from->rows * from->cols; i++) {
        owned->cells[i] = (uint8_t)clamp(from->cells[i], bounds->min_value, bounds->max_value);
    }
    return true;
}
