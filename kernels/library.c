// The public functions: check the arguments, and run the fastest variant for this CPU.
#include "kernels/stripes.h"
#include "kernels/threads.h"
#include "kernels/variant.h"

#include <omp.h>
#include <stdatomic.h>

enum { MOST_THREADS = 1024 };
// Each of these takes about as long as starting a thread and waiting for it to end.
enum { LEAST_DONUT_CELLS = 1 << 18, LEAST_SURFACE_CELLS = 1 << 21, LEAST_TRIPLES = 1 << 16 };

// OpenMP's settings choose the count, as they would for a parallel region here. A negative count is
// passed on, to be refused.
static int threads_to_use(int asked, size_t items, size_t least_items) {
    if (asked < 0) {
        return asked;
    }
    if (omp_get_active_level() >= omp_get_max_active_levels()) {
        return 1;
    }
    int threads = asked == 0 ? omp_get_max_threads() : asked;
    int most = omp_get_thread_limit() < MOST_THREADS ? omp_get_thread_limit() : MOST_THREADS;
    return (int)kr_stripe_count(threads < most ? threads : most, items, least_items);
}

static kr_kernel best_kernel(const kr_variant_table *table, const char *name) {
    return kr_variant_find(table, name)->kernels[kr_isa_best()];
}

static bool is_side(size_t cells) {
    return cells >= 1 && cells <= KR_MAX_SIDE;
}

static kr_status solve_grid(kr_kernel kernel, kr_grid grid, uint64_t *answer, int threads) {
    if (grid.cells == NULL || answer == NULL || !is_side(grid.rows) || !is_side(grid.cols) ||
        grid.stride < grid.cols || grid.stride > (size_t)PTRDIFF_MAX / grid.rows || threads < 0) {
        return KR_BAD_ARGUMENT;
    }
    kr_context context = kr_heap_context(threads);
    context.run_stripes = kr_run_on_new_threads;
    kr_status status = kernel.grid(&context, &grid, answer);
    // The threads' stacks and working memory may have taken what one thread would need.
    if (status == KR_NO_MEMORY && threads > 1) {
        context.threads = 1;
        status = kernel.grid(&context, &grid, answer);
    }
    return status;
}

static kr_status solve_batch(const kr_variant_table *table, kr_grids grids, uint64_t *answers) {
    if (!is_side(grids.rows) || !is_side(grids.cols) ||
        grids.cols > (size_t)PTRDIFF_MAX / grids.rows) {
        return KR_BAD_ARGUMENT;
    }
    if (grids.count == 0) {
        return KR_OK;
    }
    grids.pitch = grids.rows * grids.cols;
    if (grids.cells == NULL || answers == NULL || grids.count > (size_t)PTRDIFF_MAX / grids.pitch ||
        grids.count > (size_t)PTRDIFF_MAX / sizeof *answers) {
        return KR_BAD_ARGUMENT;
    }
    kr_context context = kr_heap_context(1);
    return best_kernel(table, table->batched).grids(&context, &grids, answers);
}

kr_status kr_donut_count(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                         uint64_t *regions) {
    return solve_grid(best_kernel(&kr_donut_variants, kr_donut_variants.fastest),
                      (kr_grid){cells, rows, cols, stride}, regions, 1);
}

kr_status kr_donut_count_mt(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                            uint64_t *regions, int threads) {
    return solve_grid(best_kernel(&kr_donut_variants, "shrink-omp"),
                      (kr_grid){cells, rows, cols, stride}, regions,
                      threads_to_use(threads, rows * cols, LEAST_DONUT_CELLS));
}

kr_status kr_donut_count_batch(const uint8_t *cells, size_t rows, size_t cols, size_t count,
                               uint64_t *regions) {
    return solve_batch(&kr_donut_variants, (kr_grids){cells, rows, cols, .count = count}, regions);
}

kr_status kr_surface_area(const uint8_t *heights, size_t rows, size_t cols, size_t stride,
                          uint64_t *area) {
    return solve_grid(best_kernel(&kr_surface_variants, kr_surface_variants.fastest),
                      (kr_grid){heights, rows, cols, stride}, area, 1);
}

kr_status kr_surface_area_mt(const uint8_t *heights, size_t rows, size_t cols, size_t stride,
                             uint64_t *area, int threads) {
    return solve_grid(best_kernel(&kr_surface_variants, "simd-omp"),
                      (kr_grid){heights, rows, cols, stride}, area,
                      threads_to_use(threads, rows * cols, LEAST_SURFACE_CELLS));
}

kr_status kr_surface_area_batch(const uint8_t *heights, size_t rows, size_t cols, size_t count,
                                uint64_t *areas) {
    return solve_batch(&kr_surface_variants, (kr_grids){heights, rows, cols, .count = count},
                       areas);
}

kr_status kr_stones_solve(const uint32_t *a, const uint32_t *b, const uint32_t *c, size_t count,
                          uint8_t *possible) {
    if (count > 0 && (a == NULL || b == NULL || c == NULL || possible == NULL)) {
        return KR_BAD_ARGUMENT;
    }
    kr_context context = kr_heap_context(1);
    kr_kernel kernel = best_kernel(&kr_stones_variants, kr_stones_variants.fastest);
    return kernel.triples(&context, &(kr_triples){a, b, c, count}, possible);
}

typedef struct {
    kr_triples triples;
    uint8_t *possible;
    size_t stripes;
    atomic_bool refused;
} striped_triples;

static void solve_stripe(void *shared, size_t stripe) {
    striped_triples *whole = shared;
    const kr_triples *all = &whole->triples;
    size_t first = kr_stripe_start(all->count, whole->stripes, stripe);
    size_t size = kr_stripe_start(all->count, whole->stripes, stripe + 1) - first;
    if (kr_stones_solve(all->a + first, all->b + first, all->c + first, size,
                        whole->possible + first) != KR_OK) {
        whole->refused = true;
    }
}

kr_status kr_stones_solve_mt(const uint32_t *a, const uint32_t *b, const uint32_t *c, size_t count,
                             uint8_t *possible, int threads) {
    if (threads < 0) {
        return KR_BAD_ARGUMENT;
    }
    size_t stripes = (size_t)threads_to_use(threads, count, LEAST_TRIPLES);
    if (stripes == 1 || a == NULL || b == NULL || c == NULL || possible == NULL) {
        return kr_stones_solve(a, b, c, count, possible);
    }
    striped_triples whole = {{a, b, c, count}, possible, stripes, false};
    kr_run_on_new_threads(solve_stripe, &whole, stripes);
    return whole.refused ? KR_BAD_ARGUMENT : KR_OK;
}
