// Each land cell starts as a region, and each union with a neighbour's region takes one away.
#include "kernels/donut/donut.h"
#include "kernels/donut/sets.h"

// Cells are numbered backward, so that a new cell hangs under the root of the region that it joins
// and the trees stay flat.
static uint32_t number(const kr_grid *grid, size_t row, size_t col) {
    return (uint32_t)((grid->rows - row) * grid->cols - col - 1);
}

static bool is_land(const kr_grid *grid, size_t row, size_t col) {
    return grid->cells[row * grid->stride + col] == 0;
}

static uint64_t count_in_plane(const kr_grid *grid, uint32_t *parents) {
    uint64_t regions = 0;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t col = 0; col < grid->cols; col++) {
            if (!is_land(grid, row, col)) {
                continue;
            }
            uint32_t cell = number(grid, row, col);
            parents[cell] = cell;
            regions++;
            if (col > 0 && is_land(grid, row, col - 1)) {
                regions -= kr_unite(parents, cell, number(grid, row, col - 1));
            }
            if (row > 0 && is_land(grid, row - 1, col)) {
                regions -= kr_unite(parents, cell, number(grid, row - 1, col));
            }
        }
    }
    return regions;
}

static uint64_t unite_seams(const kr_grid *grid, uint32_t *parents) {
    size_t last_row = grid->rows - 1;
    size_t last_col = grid->cols - 1;
    uint64_t unions = 0;
    for (size_t row = 0; row <= last_row; row++) {
        if (is_land(grid, row, 0) && is_land(grid, row, last_col)) {
            unions += kr_unite(parents, number(grid, row, 0), number(grid, row, last_col));
        }
    }
    for (size_t col = 0; col <= last_col; col++) {
        if (is_land(grid, 0, col) && is_land(grid, last_row, col)) {
            unions += kr_unite(parents, number(grid, 0, col), number(grid, last_row, col));
        }
    }
    return unions;
}

kr_status kr_donut_union_find(const kr_context *context, const kr_grid *grid, uint64_t *regions) {
    size_t cells = grid->rows * grid->cols;
    uint32_t *parents =
        cells <= KR_MOST_UNITED_CELLS ? kr_allocate(context, cells, sizeof *parents) : NULL;
    if (parents == NULL) {
        return KR_NO_MEMORY;
    }
    uint64_t in_plane = count_in_plane(grid, parents);
    *regions = in_plane - unite_seams(grid, parents);
    kr_release(context, parents, cells, sizeof *parents);
    return KR_OK;
}
