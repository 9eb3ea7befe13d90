// The sweep on grids for which shrink would not choose it, and its last stage on its own.
#include "kernels/donut/shrink/sweep.h"
#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <stdlib.h>

// Without the steps and the peeling, which would take most turns away.
static uint64_t traced_regions(const kr_sweep_code *code, kr_grid grid) {
    enum { SPAN = 62 };
    const size_t words = (grid.cols + SPAN - 1) / SPAN;
    const size_t mask = words + KR_MOST_LANES;
    uint64_t *owned = calloc(3 * mask + grid.rows * words, sizeof *owned);
    void *memory = malloc(kr_coast_memory(grid.cols));
    assert_true(owned != NULL && memory != NULL);
    uint64_t *rows = owned + 2 * mask;
    const kr_layout layout = {grid.cols, words, SPAN, 0, owned, owned + mask};
    kr_layout_fill_masks(&layout);
    code->pack(&layout, &grid, rows);
    code->pack(&layout, &(kr_grid){grid.cells, 1, grid.cols, grid.stride},
               rows + grid.rows * words);
    kr_coast coast;
    kr_coast_start(&coast, memory, grid.cols, kr_layout_run_ends(&layout, rows), rows[0] & 1);
    code->trace(&layout, rows + words, grid.rows, &coast, &(uintptr_t){0});
    uint64_t regions = kr_coast_regions(&(kr_coast *){&coast}, 1);
    free(memory);
    free(owned);
    return regions;
}

static void assert_sweep_is_right(kr_grid grid, size_t stripes) {
    static const kr_sweep_code *const codes[KR_ISA_COUNT] =
        KR_BY_ISA(&kr_sweep_portable, &kr_sweep_avx2, &kr_sweep_avx512, &kr_sweep_neon);
    const uint64_t expected = reference_answer(&kr_donut_variants, grid);
    kr_context context = kr_heap_context((int)stripes);
    for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
        uint64_t regions = expected;
        if (kr_isa_supported(isa) &&
            (kr_sweep_grid(codes[isa], &context, &grid, stripes, &regions) != KR_OK ||
             regions != expected || traced_regions(codes[isa], grid) != expected)) {
            fail_msg("%s with %zu stripes is wrong for %zu x %zu", kr_isa_name(isa), stripes,
                     grid.rows, grid.cols);
        }
    }
}

static void every_small_torus_is_counted(void **state) {
    (void)state;
    uint8_t cells[16];
    for (size_t rows = 1; rows <= 5; rows++) {
        for (size_t cols = 1; cols <= 5 && rows * cols <= sizeof cells; cols++) {
            for (uint64_t bits = 0; bits >> (rows * cols) == 0; bits += sampling() ? 41 : 1) {
                assert_sweep_is_right(grid_from_bits(cells, rows, cols, bits), 1);
            }
        }
    }
}

// Near 59% of land, regions may wrap one way, both ways or not at all.
static void random_tori_are_counted_in_any_stripes(void **state) {
    (void)state;
    enum { MOST_ROWS = 200, MOST_COLS = 560 };
    static uint8_t cells[MOST_ROWS * MOST_COLS];
    uint64_t seed = 3;
    for (size_t round = 0; round < (sampling() ? 150 : 3000); round++) {
        size_t rows = 1 + random_below(&seed, round % 3 ? MOST_ROWS : 8);
        size_t cols = 1 + random_below(&seed, round % 4 ? 130 : MOST_COLS);
        kr_grid grid = {cells, rows, cols, cols};
        fill_land(cells, grid, 45 + (unsigned)random_below(&seed, 30), 1 + round % 7, &seed);
        size_t stripes = round % 10 ? 1 : 1 + random_below(&seed, rows < 7 ? rows : 7);
        assert_sweep_is_right(grid, stripes);
    }
}

// Rows that repeat the one above are dropped, so a change must be noticed wherever in a band or a
// stripe it falls.
static void rare_changes_among_repeated_rows_are_noticed(void **state) {
    (void)state;
    enum { MOST_ROWS = 250, MOST_COLS = 1100, SIDE = 30 };
    static uint8_t cells[MOST_ROWS * MOST_COLS];
    uint64_t seed = 4;
    for (size_t round = 0; round < (sampling() ? 24 : 600); round++) {
        size_t rows = 1 + random_below(&seed, MOST_ROWS);
        size_t cols = 1 + random_below(&seed, MOST_COLS);
        fill_land(cells, (kr_grid){cells, 1, cols, cols}, (unsigned)(round % 3) * 50, 1 + round % 5,
                  &seed);
        for (size_t cell = cols; cell < rows * cols; cell++) {
            cells[cell] = cells[cell - cols];
        }
        for (size_t patch = 0; patch < 1 + round % 11; patch++) {
            size_t corner = random_below(&seed, rows * cols);
            size_t height = patch % 2 ? 1 + random_below(&seed, SIDE) : 1;
            size_t width = 1 + random_below(&seed, patch % 4 ? SIDE : 2);
            for (size_t i = 0; i < height * width; i++) {
                uint8_t *cell = &cells[(corner + i / width * cols + i % width) % (rows * cols)];
                *cell = *cell == 0;
            }
        }
        assert_sweep_is_right((kr_grid){cells, rows, cols, cols},
                              round % 2 ? 1 : 1 + random_below(&seed, rows < 9 ? rows : 9));
    }
}

// Bands that move `slope` columns in every four rows.
static void fill_slanting(uint8_t *cells, kr_grid grid, size_t width, size_t slope, bool leftward) {
    for (size_t row = 0; row < grid.rows; row++) {
        for (size_t col = 0; col < grid.cols; col++) {
            const size_t along = leftward ? col : grid.cols - col;
            cells[row * grid.cols + col] = (along + row * slope / 4) / width % 2;
        }
    }
}

// Rough rows may come at any point of the skipping, and so may the end of a stripe.
static void smooth_and_rough_rows_take_turns(void **state) {
    (void)state;
    enum { MOST_ROWS = 330, MOST_COLS = 1500 };
    static uint8_t cells[MOST_ROWS * MOST_COLS];
    uint64_t seed = 5;
    for (size_t round = 0; round < (sampling() ? 20 : 300); round++) {
        const size_t rows = MOST_ROWS - random_below(&seed, 270);
        const size_t cols = MOST_COLS - random_below(&seed, 1100);
        const kr_grid grid = {cells, rows, cols, cols};
        const size_t slope = 1 + random_below(&seed, round % 5 ? 8 : 400);
        fill_slanting(cells, grid, slope / 2 + 1 + random_below(&seed, 9), slope, round % 2);
        for (size_t patch = 0; patch < round % 4; patch++) {
            const size_t height = 1 + random_below(&seed, 20);
            uint8_t *top = cells + random_below(&seed, rows - height + 1) * cols;
            fill_land(top, (kr_grid){top, height, cols, cols}, 55, 1 + round % 3, &seed);
        }
        assert_sweep_is_right(grid, round % 7 ? 1 : 2);
    }
}

static void slanting_bands_skip_the_steps_and_turn_only_at_the_seam(void **state) {
    (void)state;
    enum { ROWS = 200, COLS = 1000 };
    static uint8_t cells[ROWS * COLS];
    const kr_grid grid = {cells, ROWS, COLS, COLS};
    fill_slanting(cells, grid, 2, 4, true);
    const kr_context context = kr_heap_context(1);
    kr_sweep *sweep = kr_sweep_open(&kr_sweep_portable, &context, ROWS, COLS);
    assert_non_null(sweep);
    kr_sweep_feed(sweep, &grid);
    assert_true(sweep->skipping);
    assert_in_range(sweep->coast.turns, 1, 2 * ROWS);
    kr_sweep_close(&context, sweep);
    assert_all_answer(&kr_donut_variants, grid, 2, 50);
}

// Unshrunk, these have a strand at every border, and as many turns as there can be or none.
static void the_densest_patterns_fit_the_tables(void **state) {
    (void)state;
    enum { ROWS = 12, COLS = 2500 };
    static uint8_t cells[ROWS * COLS];
    for (size_t period = 1; period <= ROWS; period++) {
        for (size_t cell = 0; cell < sizeof cells; cell++) {
            cells[cell] = (cell / COLS / period + cell) % 2;
        }
        kr_grid grid = {cells, ROWS, COLS, COLS};
        assert_sweep_is_right(grid, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_torus_is_counted),
        cmocka_unit_test(random_tori_are_counted_in_any_stripes),
        cmocka_unit_test(rare_changes_among_repeated_rows_are_noticed),
        cmocka_unit_test(smooth_and_rough_rows_take_turns),
        cmocka_unit_test(slanting_bands_skip_the_steps_and_turn_only_at_the_seam),
        cmocka_unit_test(the_densest_patterns_fit_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
