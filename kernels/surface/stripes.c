#include "kernels/stripes.h"
#include "kernels/surface/surface.h"

static uint64_t stripe_area(kr_surface_band *band_area, const kr_grid *grid, size_t first,
                            size_t end) {
    kr_grid band = {grid->cells + first * grid->stride, end - first, grid->cols, grid->stride};
    return band_area(&band, first == 0 ? band.cells : band.cells - grid->stride);
}

uint64_t kr_surface_in_stripes(kr_surface_band *band_area, const kr_grid *grid, int threads) {
    uint64_t area = kr_surface_wall(grid->cells, grid->cols);
    size_t stripes =
        threads == 1 ? 1 : kr_stripe_count(threads, grid->rows, kr_least_stripe_rows(grid->cols));
    if (stripes == 1) {
        area += stripe_area(band_area, grid, 0, grid->rows);
    } else {
#pragma omp parallel for num_threads((int)stripes) reduction(+ : area)
        for (size_t stripe = 0; stripe < stripes; stripe++) {
            area += stripe_area(band_area, grid, kr_stripe_start(grid->rows, stripes, stripe),
                                kr_stripe_start(grid->rows, stripes, stripe + 1));
        }
    }
    return area + kr_surface_wall(grid->cells + (grid->rows - 1) * grid->stride, grid->cols);
}
