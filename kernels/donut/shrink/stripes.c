// A whole grid in memory: a sweep for each thread's stripe of rows, and then the torus.
#include "kernels/stripes.h"

#include "kernels/donut/donut.h"
#include "kernels/donut/shrink/sweep.h"
#include "kernels/threads.h"

static size_t stripe_count(size_t rows, size_t cols, int threads) {
    return threads == 1 ? 1 : kr_stripe_count(threads, rows, kr_least_stripe_rows(cols));
}

static bool is_tube(size_t rows, size_t cols) {
    return rows <= KR_WIDEST_TUBE || cols <= KR_WIDEST_TUBE;
}

static bool is_tiny(size_t rows, size_t cols) {
    return rows <= KR_TINY_CELLS && cols <= KR_TINY_CELLS && rows * cols <= KR_TINY_CELLS;
}

size_t kr_donut_shrink_memory(size_t rows, size_t cols, int threads) {
    if (is_tube(rows, cols) || is_tiny(rows, cols)) {
        return 0;
    }
    if (kr_is_tiled_grid(rows, cols)) {
        return kr_coast_memory(kr_tiled_cols(cols));
    }
    if (kr_is_small_grid(rows, cols)) {
        return kr_small_grid_memory(rows, cols);
    }
    return stripe_count(rows, cols, threads) * (kr_sweep_memory(rows, cols) + sizeof(kr_coast *));
}

// NULL if memory ran out.
static kr_coast *sweep_stripe(const kr_sweep_code *code, const kr_context *context,
                              const kr_grid *grid, size_t first, size_t end) {
    kr_sweep *sweep = kr_sweep_open(code, context, end - first, grid->cols);
    if (sweep == NULL) {
        return NULL;
    }
    kr_sweep_feed(sweep, &(kr_grid){grid->cells + first * grid->stride, end - first, grid->cols,
                                    grid->stride});
    kr_sweep_finish(sweep, grid, end);
    return &sweep->coast;
}

typedef struct {
    const kr_sweep_code *code;
    const kr_context *context;
    const kr_grid *grid;
    kr_coast **stripes;
    size_t count;
} striped_grid;

static void sweep_one_stripe(void *shared, size_t stripe) {
    const striped_grid *whole = shared;
    whole->stripes[stripe] =
        sweep_stripe(whole->code, whole->context, whole->grid,
                     kr_stripe_start(whole->grid->rows, whole->count, stripe),
                     kr_stripe_start(whole->grid->rows, whole->count, stripe + 1));
}

static kr_status join_and_close(const kr_context *context, kr_coast **stripes, size_t count,
                                uint64_t *regions) {
    uint64_t vanished = 0;
    size_t swept = 0;
    for (; swept < count && stripes[swept] != NULL; swept++) {
        vanished += ((kr_sweep *)stripes[swept])->vanished;
    }
    if (swept == count) {
        *regions = vanished + kr_coast_regions(stripes, count);
    }
    for (size_t stripe = 0; stripe < count; stripe++) {
        kr_sweep_close(context, (kr_sweep *)stripes[stripe]);
    }
    return swept == count ? KR_OK : KR_NO_MEMORY;
}

kr_status kr_sweep_grid(const kr_sweep_code *code, const kr_context *context, const kr_grid *grid,
                        size_t count, uint64_t *regions) {
    if (count == 1) {
        kr_coast *whole = sweep_stripe(code, context, grid, 0, grid->rows);
        return join_and_close(context, &whole, 1, regions);
    }
    kr_coast **stripes = kr_allocate(context, count, sizeof(kr_coast *));
    if (stripes == NULL) {
        return KR_NO_MEMORY;
    }
    kr_run_stripes(context, sweep_one_stripe, &(striped_grid){code, context, grid, stripes, count},
                   count);
    kr_status status = join_and_close(context, stripes, count, regions);
    kr_release(context, stripes, count, sizeof(kr_coast *));
    return status;
}

kr_status kr_donut_shrink(const kr_sweep_code *code, const kr_context *context, const kr_grid *grid,
                          int threads, uint64_t *regions) {
    if (is_tube(grid->rows, grid->cols)) {
        *regions =
            grid->cols <= KR_WIDEST_TUBE ? kr_narrow_tube_regions(grid) : kr_low_tube_regions(grid);
        return KR_OK;
    }
    if (is_tiny(grid->rows, grid->cols)) {
        *regions = kr_tiny_grid_regions(grid);
        return KR_OK;
    }
    if (kr_is_tiled_grid(grid->rows, grid->cols)) {
        return kr_tiled_grid_regions(code, context, grid, regions);
    }
    if (kr_is_small_grid(grid->rows, grid->cols)) {
        return kr_small_grid_regions(code, context, grid, regions);
    }
    return kr_sweep_grid(code, context, grid, stripe_count(grid->rows, grid->cols, threads),
                         regions);
}
