// A whole grid in memory: a sweep for each thread's stripe of rows, and then the torus.
#include "kernels/stripes.h"

#include "kernels/donut/donut.h"
#include "kernels/donut/shrink/sweep.h"

kr_sweep_plan kr_sweep_plan_for(size_t rows, size_t cols, int threads) {
    size_t stripes = threads == 1 ? 1 : kr_stripe_count(threads, rows, kr_least_stripe_rows(cols));
    size_t stripe_rows = stripes == 1 ? rows : rows / stripes;
    // Each pass costs a vector a row however narrow the grid is, and six more rows a stripe.
    bool large = stripe_rows >= 16 && cols >= 32 && stripe_rows * cols >= 4096;
    return (kr_sweep_plan){large ? KR_MOST_PASSES : 1, stripes};
}

size_t kr_donut_shrink_memory(size_t rows, size_t cols, int threads) {
    if (kr_is_small_grid(rows, cols)) {
        return kr_coast_memory(cols);
    }
    kr_sweep_plan plan = kr_sweep_plan_for(rows, cols, threads);
    return plan.stripes * (kr_sweep_memory(rows, cols, plan.passes) + sizeof(kr_coast *));
}

// NULL if memory ran out.
static kr_coast *sweep_stripe(const kr_sweep_code *code, const kr_context *context,
                              const kr_grid *grid, size_t passes, size_t first, size_t end) {
    kr_sweep *sweep = kr_sweep_open(code, context, end - first, grid->cols, passes);
    if (sweep == NULL) {
        return NULL;
    }
    kr_sweep_feed_around(sweep, grid, first, end - first + sweep->overlap);
    kr_sweep_flush(sweep);
    return &sweep->coast;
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
                        kr_sweep_plan plan, uint64_t *regions) {
    if (plan.stripes == 1) {
        kr_coast *whole = sweep_stripe(code, context, grid, plan.passes, 0, grid->rows);
        return join_and_close(context, &whole, 1, regions);
    }
    kr_coast **stripes = kr_allocate(context, plan.stripes, sizeof(kr_coast *));
    if (stripes == NULL) {
        return KR_NO_MEMORY;
    }
#pragma omp parallel for num_threads((int)plan.stripes)
    for (size_t stripe = 0; stripe < plan.stripes; stripe++) {
        stripes[stripe] = sweep_stripe(code, context, grid, plan.passes,
                                       kr_stripe_start(grid->rows, plan.stripes, stripe),
                                       kr_stripe_start(grid->rows, plan.stripes, stripe + 1));
    }
    kr_status status = join_and_close(context, stripes, plan.stripes, regions);
    kr_release(context, stripes, plan.stripes, sizeof(kr_coast *));
    return status;
}

kr_status kr_donut_shrink(const kr_sweep_code *code, const kr_context *context, const kr_grid *grid,
                          int threads, uint64_t *regions) {
    if (grid->cols <= KR_WIDEST_TUBE) {
        *regions = kr_tube_regions(grid);
        return KR_OK;
    }
    if (kr_is_small_grid(grid->rows, grid->cols)) {
        return kr_small_grid_regions(code, context, grid, regions);
    }
    return kr_sweep_grid(code, context, grid, kr_sweep_plan_for(grid->rows, grid->cols, threads),
                         regions);
}
