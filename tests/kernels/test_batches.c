// The kernels that take many grids at once: any size, count, pitch and placement.
#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

static const kr_variant_table *const tables[] = {&kr_donut_variants, &kr_surface_variants};

// The answers end at a guard page.
static void assert_batch_is_right(const kr_variant_table *table, kr_grids grids) {
    uint64_t *expected = calloc(grids.count, sizeof *expected);
    assert_non_null(expected);
    for (size_t i = 0; i < grids.count; i++) {
        expected[i] = reference_answer(table, kr_grid_at(&grids, i));
    }
    const size_t bytes = grids.count * sizeof *expected;
    struct guarded answers = guarded_new(bytes, true);
    kr_context context = kr_heap_context(1);
    size_t tried = 0;
    for (struct contender each = {0}; next_contender(table, &each);) {
        if (each.kernel->grids == NULL) {
            continue;
        }
        memset(answers.bytes, 0xEE, bytes);
        if (each.kernel->grids(&context, &grids, (uint64_t *)answers.bytes) != KR_OK ||
            memcmp(answers.bytes, expected, bytes) != 0) {
            fail_msg("%s (%s) is wrong for %zu grids of %zu x %zu, pitch %zu", each.variant->name,
                     kr_isa_name(each.isa), grids.count, grids.rows, grids.cols, grids.pitch);
        }
        tried++;
    }
    assert_true(tried > 0);
    guarded_free(&answers);
    free(expected);
}

// The grids are read-only and touch a guard page, and the gaps between them hold noise.
static void try_batch(size_t rows, size_t cols, size_t count, uint64_t *seed) {
    const size_t pitch = rows * cols + (random_below(seed, 2) ? random_below(seed, 64) : 0);
    const size_t size = (count - 1) * pitch + rows * cols;
    struct guarded memory = guarded_new(size, random_below(seed, 4) != 0);
    const kr_grids grids = {memory.bytes, rows, cols, pitch, count};
    fill_land(memory.bytes, (kr_grid){memory.bytes, 1, size, size}, 50, 1, seed);
    for (size_t i = 0; i < count; i++) {
        fill_land(memory.bytes + i * pitch, kr_grid_at(&grids, i),
                  25 + (unsigned)random_below(seed, 65), 1 + i % 7 / 3, seed);
    }
    guarded_freeze(&memory);
    for (size_t i = 0; i < COUNT(tables); i++) {
        assert_batch_is_right(tables[i], grids);
    }
    guarded_free(&memory);
}

static void every_size_up_to_17_by_17_works(void **state) {
    (void)state;
    uint64_t seed = 20;
    for (size_t size = 0; size < 17 * 17; size += sampling() ? 7 : 1) {
        try_batch(1 + size / 17, 1 + size % 17, 60 + random_below(&seed, 500), &seed);
    }
}

static void every_count_works(void **state) {
    (void)state;
    uint64_t seed = 21;
    for (size_t count = 1; count <= 1040; count += count < 20 || !sampling() ? 1 : 37) {
        try_batch(1 + count % 5, 1 + count % 6, count, &seed);
    }
}

static void sizes_at_the_limits_work(void **state) {
    (void)state;
    static const size_t shapes[][2] = {{32, 32},  {31, 33},   {39, 40},   {64, 64},   {65, 64},
                                       {1, 510},  {510, 3},   {3, 511},   {4, 510},   {510, 8},
                                       {511, 4},  {100, 100}, {127, 128}, {1, 16256}, {16257, 1},
                                       {127, 64}, {3, 5000}};
    uint64_t seed = 22;
    for (size_t i = 0; i < COUNT(shapes); i += sampling() ? 3 : 1) {
        try_batch(shapes[i][0], shapes[i][1], 300, &seed);
    }
}

static void every_torus_of_up_to_20_cells_is_counted(void **state) {
    (void)state;
    enum { GRIDS = 4096 };
    static const size_t shapes[][2] = {{1, 12}, {6, 2}, {3, 4}, {5, 3}, {4, 4}, {4, 5}};
    static uint8_t cells[GRIDS * 20];
    for (size_t i = 0; i < COUNT(shapes); i++) {
        const size_t rows = shapes[i][0], cols = shapes[i][1], size = rows * cols;
        for (uint64_t first = 0; first >> size == 0;
             first += (sampling() ? 53 : 1) * (uint64_t)GRIDS) {
            for (size_t j = 0; j < GRIDS; j++) {
                grid_from_bits(cells + j * size, rows, cols, first + j);
            }
            assert_batch_is_right(&kr_donut_variants, (kr_grids){cells, rows, cols, size, GRIDS});
        }
    }
}

// Bands of every slope and width, among them checkerboards, whose counts and areas are the largest.
static void patterns_that_repeat_are_counted(void **state) {
    (void)state;
    enum { GRIDS = 5 * 5 * 12 };
    static const size_t shapes[][2] = {{24, 24}, {12, 36},  {2, 510},  {510, 4},
                                       {64, 64}, {127, 64}, {127, 128}};
    static const size_t periods[][2] = {{2, 1}, {3, 1}, {3, 2},  {4, 1},  {4, 2}, {4, 3},
                                        {6, 2}, {6, 4}, {12, 3}, {12, 7}, {1, 0}, {1, 1}};
    static uint8_t cells[GRIDS * 127 * 128];
    for (size_t i = 0; i < COUNT(shapes); i += sampling() ? 2 : 1) {
        const size_t rows = shapes[i][0], cols = shapes[i][1], size = rows * cols;
        for (size_t cell = 0; cell < GRIDS * size; cell++) {
            const size_t grid = cell / size;
            const size_t place = cell % size / cols * (grid % 5) + cell % cols * (grid / 5 % 5);
            cells[cell] = place % periods[grid / 25][0] < periods[grid / 25][1] ? 0 : 255;
        }
        for (size_t j = 0; j < COUNT(tables); j++) {
            assert_batch_is_right(tables[j], (kr_grids){cells, rows, cols, size, GRIDS});
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_up_to_17_by_17_works),
        cmocka_unit_test(every_count_works),
        cmocka_unit_test(sizes_at_the_limits_work),
        cmocka_unit_test(every_torus_of_up_to_20_cells_is_counted),
        cmocka_unit_test(patterns_that_repeat_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
