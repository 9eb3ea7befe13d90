#include "kernels/stripes.h"
#include "kernels/surface/surface.h"
#include "kernels/threads.h"

#include <stdatomic.h>

typedef struct {
    kr_surface_band *band_area;
    const kr_grid *grid;
    size_t stripes;
    _Atomic uint64_t area;
} striped_grid;

static void add_stripe(void *shared, size_t stripe) {
    striped_grid *whole = shared;
    const kr_grid *grid = whole->grid;
    size_t first = kr_stripe_start(grid->rows, whole->stripes, stripe);
    size_t end = kr_stripe_start(grid->rows, whole->stripes, stripe + 1);
    kr_grid band = {grid->cells + first * grid->stride, end - first, grid->cols, grid->stride};
    whole->area += whole->band_area(&band, first == 0 ? band.cells : band.cells - grid->stride);
}

uint64_t kr_surface_in_stripes(const kr_context *context, kr_surface_band *band_area,
                               const kr_grid *grid, int threads) {
    size_t stripes =
        threads == 1 ? 1 : kr_stripe_count(threads, grid->rows, kr_least_stripe_rows(grid->cols));
    uint64_t area = kr_surface_wall(grid->cells, grid->cols);
    if (stripes == 1) {
        area += band_area(grid, grid->cells);
    } else {
        striped_grid whole = {band_area, grid, stripes, area};
        kr_run_stripes(context, add_stripe, &whole, stripes);
        area = whole.area;
    }
    // Last, when that row is in cache.
    return area + kr_surface_wall(grid->cells + (grid->rows - 1) * grid->stride, grid->cols);
}
