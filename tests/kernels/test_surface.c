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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_solids_have_the_known_areas),
        cmocka_unit_test(a_box_has_six_faces),
        cmocka_unit_test(spikes_overflow_no_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
