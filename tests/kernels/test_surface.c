#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <string.h>

static const kr_variant_table *const table = &kr_surface_variants;

static void small_solids_have_the_known_areas(void **state) {
    (void)state;
    assert_all_answer(table, (kr_grid){(const uint8_t[]){1, 3, 4, 2, 2, 3, 1, 2, 4}, 3, 3, 3}, 1,
                      60);
    assert_all_answer(table, (kr_grid){(const uint8_t[]){1}, 1, 1, 1}, 1, 6);
    assert_all_answer(table, (kr_grid){(const uint8_t[]){0}, 1, 1, 1}, 1, 0);
    assert_all_answer(table, (kr_grid){(const uint8_t[]){2, 0, 2}, 1, 3, 3}, 1, 20);
}

static void a_box_has_six_faces(void **state) {
    (void)state;
    enum { ROWS = 19, COLS = 20000 };
    static uint8_t cells[ROWS * COLS];
    memset(cells, 255, sizeof cells);
    assert_all_answer(table, (kr_grid){cells, ROWS, COLS, COLS}, 1,
                      2 * (ROWS * COLS + 255 * (ROWS + COLS)));
}

// Every difference is 255, which fills the narrow sums of the vector code soonest.
static void spikes_overflow_no_sum(void **state) {
    (void)state;
    enum { ROWS = 150, COLS = 60000, SPIKE_AREA = 4 * 255 + 2 };
    static uint8_t cells[ROWS * COLS];
    size_t rows = sampling() ? 10 : ROWS;
    for (size_t cell = 0; cell < rows * COLS; cell++) {
        cells[cell] = (cell / COLS + cell) % 2 ? 255 : 0;
    }
    uint64_t area = rows * COLS / 2 * SPIKE_AREA; // above 2^32
    assert_all_answer(table, (kr_grid){cells, rows, COLS, COLS}, 1, area);
    assert_all_answer(table, (kr_grid){cells, rows, COLS, COLS}, 3, area);
}

// Rows without gaps are read in streams, and a few thousand at a time.
static void long_flat_runs_have_the_reference_area(void **state) {
    (void)state;
    static const size_t shapes[][2] = {{4097, 1},  {4098, 31},  {6200, 33},
                                       {36, 1500}, {700, 6007}, {33, 32768}};
    static uint8_t cells[700 * 6007 + 64];
    uint64_t seed = 12;
    for (size_t i = 0; i < COUNT(shapes); i++) {
        uint8_t *first = cells + random_below(&seed, 64);
        kr_grid grid = {first, shapes[i][0], shapes[i][1], shapes[i][1]};
        fill_land(first, grid, 20, 1, &seed);
        assert_all_agree(table, grid, 1);
        for (size_t cell = 0; cell < grid.rows * grid.cols; cell++) {
            first[cell] = (cell / grid.cols + cell % grid.cols) % 2 ? 255 : 0;
        }
        assert_all_agree(table, grid, 1);
        memset(first, 0, grid.rows * grid.cols);
        assert_all_answer(table, grid, 1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_solids_have_the_known_areas),
        cmocka_unit_test(a_box_has_six_faces),
        cmocka_unit_test(spikes_overflow_no_sum),
        cmocka_unit_test(long_flat_runs_have_the_reference_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
