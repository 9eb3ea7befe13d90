// A ring of at most three cells holds at most one run, so a grid that narrow needs no tables: a
// region starts at each row that has land, none of it under land.
#include "kernels/donut/shrink/sweep.h"

static unsigned land_bits(const kr_grid *grid, size_t index) {
    const uint8_t *row = grid->cells + index * grid->stride;
    return (row[0] == 0) | (unsigned)(row[grid->cols / 2] == 0) << 1 |
           (unsigned)(row[grid->cols - 1] == 0) << 2;
}

uint64_t kr_tube_regions(const kr_grid *grid) {
    const unsigned last = land_bits(grid, grid->rows - 1);
    unsigned above = last;
    uint64_t starts = 0;
    for (size_t index = 0; index < grid->rows; index++) {
        unsigned land = land_bits(grid, index);
        starts += (land != 0) & ((land & above) == 0);
        above = land;
    }
    // A region that goes all the way round has no start.
    return starts == 0 && last != 0 ? 1 : starts;
}
