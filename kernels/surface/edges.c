// Each edge between two stacks shows the difference of their heights, so every edge is visited
// once and no cell needs a bounds check.
#include "kernels/surface/surface.h"

#include <stdlib.h>

static uint32_t sum_of_distances(const uint8_t *first, const uint8_t *second, size_t count) {
    uint32_t sum = 0; // 255 * KR_MAX_SIDE fits
    for (size_t i = 0; i < count; i++) {
        sum += (uint32_t)abs(first[i] - second[i]);
    }
    return sum;
}

static uint32_t count_stacks(const uint8_t *row, size_t cols) {
    uint32_t stacks = 0;
    for (size_t col = 0; col < cols; col++) {
        stacks += row[col] != 0;
    }
    return stacks;
}

kr_status kr_surface_edges(const kr_context *context, const kr_grid *grid, uint64_t *area) {
    (void)context;
    size_t cols = grid->cols;
    uint64_t total = kr_surface_wall(grid->cells, cols);
    for (size_t index = 0; index < grid->rows; index++) {
        const uint8_t *row = grid->cells + index * grid->stride;
        total += 2 * (uint64_t)count_stacks(row, cols) + row[0] + row[cols - 1];
        total += sum_of_distances(row, row + 1, cols - 1);
        total += index + 1 < grid->rows ? sum_of_distances(row, row + grid->stride, cols)
                                        : kr_surface_wall(row, cols);
    }
    *area = total;
    return KR_OK;
}
