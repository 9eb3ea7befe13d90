// The public functions: check the arguments, and run the fastest variant for this CPU.
#include "kernels/stripes.h"
#include "kernels/variant.h"

#include <omp.h>

// More threads than this only risk that the system refuses them, which ends an OpenMP program.
enum { MOST_THREADS = 1024, LEAST_STRIPE_TRIPLES = 16384 };

static int threads_to_use(int asked) {
    int threads = asked == 0 ? omp_get_max_threads() : asked;
    return threads < MOST_THREADS ? threads : MOST_THREADS;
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
    kr_context context = kr_heap_context(threads_to_use(threads));
    return kernel.grid(&context, &grid, answer);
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
                      (kr_grid){cells, rows, cols, stride}, regions, threads);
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
                      (kr_grid){heights, rows, cols, stride}, area, threads);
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

kr_status kr_stones_solve_mt(const uint32_t *a, const uint32_t *b, const uint32_t *c, size_t count,
                             uint8_t *possible, int threads) {
    if (threads < 0) {
        return KR_BAD_ARGUMENT;
    }
    size_t stripes = kr_stripe_count(threads_to_use(threads), count, LEAST_STRIPE_TRIPLES);
    if (stripes == 1 || a == NULL || b == NULL || c == NULL || possible == NULL) {
        return kr_stones_solve(a, b, c, count, possible);
    }
    int refused = 0;
#pragma omp parallel for num_threads((int)stripes) reduction(| : refused)
    for (size_t stripe = 0; stripe < stripes; stripe++) {
        size_t first = kr_stripe_start(count, stripes, stripe);
        size_t size = kr_stripe_start(count, stripes, stripe + 1) - first;
        refused |=
            kr_stones_solve(a + first, b + first, c + first, size, possible + first) != KR_OK;
    }
    return refused ? KR_BAD_ARGUMENT : KR_OK;
}
