// What holds for both grid problems: any width, stride, placement, thread count and banding.
#include "tests/kernels/harness.h"
#include "tests/support/test.h"

static const kr_variant_table *const tables[] = {&kr_donut_variants, &kr_surface_variants};

static void assert_streams_answer(const kr_variant_table *table, kr_grid grid, size_t most_rows,
                                  uint64_t expected) {
    for (struct contender each = {0}; next_contender(table, &each);) {
        if (each.variant->stream != NULL) {
            assert_int_equal(streamed_answer(each, grid, 1, most_rows), expected);
        }
    }
}

// The grid is read-only and touches a guard page, and the gaps between its rows hold noise.
static void try_shape(size_t rows, size_t cols, int threads, uint64_t *seed) {
    size_t stride = cols + (random_below(seed, 2) ? random_below(seed, 70) : 0);
    size_t size = (rows - 1) * stride + cols;
    for (int guard_after = 0; guard_after <= 1; guard_after++) {
        struct guarded memory = guarded_new(size, guard_after);
        kr_grid grid = {memory.bytes, rows, cols, stride};
        fill_land(memory.bytes, (kr_grid){memory.bytes, 1, size, size}, 50, 1, seed);
        fill_land(memory.bytes, grid, 30 + (unsigned)random_below(seed, 50),
                  1 + random_below(seed, 3), seed);
        guarded_freeze(&memory);
        for (size_t i = 0; i < COUNT(tables); i++) {
            uint64_t expected = reference_answer(tables[i], grid);
            assert_all_answer(tables[i], grid, threads, expected);
            assert_streams_answer(tables[i], grid, 1 + random_below(seed, rows), expected);
        }
        guarded_free(&memory);
    }
}

static void try_width(size_t cols, uint64_t *seed) {
    static const size_t heights[] = {1, 2, 3, 13, 40, 150};
    for (size_t i = 0; i < COUNT(heights); i++) {
        if (!sampling() || i == cols % COUNT(heights)) {
            try_shape(heights[i], cols, 1, seed);
        }
    }
}

static void every_width_works_against_a_guard_page(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (size_t cols = 1; cols <= 130; cols++) {
        try_width(cols, &seed);
    }
    for (size_t power = 256; power <= 1024; power *= 2) {
        for (size_t cols = power - 3; cols <= power + 3; cols++) {
            try_width(cols, &seed);
        }
    }
}

static void very_wide_and_very_tall_grids_work(void **state) {
    (void)state;
    uint64_t seed = 5;
    static const size_t shapes[][2] = {{2, 140000}, {40, 8257}, {30000, 1}, {30000, 2}, {9000, 5}};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        try_shape(shapes[i][0], shapes[i][1], 1, &seed);
    }
}

// The first shapes give a thread a single row, and have more threads than rows.
static void the_thread_count_changes_nothing(void **state) {
    (void)state;
    uint64_t seed = 6;
    static const size_t shapes[][2] = {{1, 40000}, {3, 33000}, {8, 32768}, {481, 500}, {5, 5}};
    static const int thread_counts[] = {1, 2, 3, 7};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        for (size_t j = 0; j < COUNT(thread_counts); j++) {
            try_shape(shapes[i][0], shapes[i][1], thread_counts[j], &seed);
        }
    }
}

static kr_status forgets_the_last_column(const kr_context *context, const kr_grid *grid,
                                         uint64_t *regions) {
    kr_grid narrower = {grid->cells, grid->rows, grid->cols - 1, grid->stride};
    return kr_donut_variants.variants[0].kernels[0].grid(context, &narrower, regions);
}

static void a_wrong_variant_is_caught(void **state) {
    (void)state;
    const kr_variant variants[] = {
        kr_donut_variants.variants[0],
        {.name = "wrong", .kernels = {{.grid = forgets_the_last_column}}},
    };
    const kr_variant_table table = {variants, COUNT(variants), "wrong", NULL};
    kr_grid grid = {(const uint8_t[]){1, 1, 0}, 1, 3, 3};
    assert_ptr_equal(first_dissenter(&table, grid, 1, reference_answer(&table, grid)).variant,
                     &variants[1]);
}

static void vector_variants_run_on_every_set_that_the_cpu_has(void **state) {
    (void)state;
    const kr_variant_table *const all[] = {tables[0], tables[1], &kr_stones_variants};
    for (size_t i = 0; i < COUNT(all); i++) {
        for (size_t j = 0; j < all[i]->count; j++) {
            const kr_variant *variant = &all[i]->variants[j];
            for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
                bool expected = variant->vector ? kr_isa_supported(isa) : isa == KR_ISA_PORTABLE;
                assert_int_equal(kr_variant_kernel(variant, isa) != NULL, expected);
            }
        }
    }
    print_message("the best instruction set here is %s\n", kr_isa_name(kr_isa_best()));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_works_against_a_guard_page),
        cmocka_unit_test(very_wide_and_very_tall_grids_work),
        cmocka_unit_test(the_thread_count_changes_nothing),
        cmocka_unit_test(a_wrong_variant_is_caught),
        cmocka_unit_test(vector_variants_run_on_every_set_that_the_cpu_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
