#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

static const kr_variant_table *const table = &kr_donut_variants;

static uint64_t sum_over_all_grids(size_t rows, size_t cols) {
    uint64_t sum = 0;
    for (uint64_t pattern = 0; pattern >> (rows * cols) == 0; pattern++) {
        uint8_t cells[20];
        kr_grid grid = grid_from_bits(cells, rows, cols, pattern);
        bool tries_all = !sampling() || rows * cols < 12 || pattern % 23 == 0;
        sum += tries_all ? assert_all_agree(table, grid, 1) : reference_answer(table, grid);
    }
    return sum;
}

static void all_agree_on_every_torus_up_to_4_by_4(void **state) {
    (void)state;
    uint64_t sums[5][5];
    for (size_t rows = 1; rows <= 4; rows++) {
        for (size_t cols = 1; cols <= 4; cols++) {
            sums[rows][cols] = sum_over_all_grids(rows, cols);
        }
    }
    assert_int_equal(sums[2][2], 17);
    assert_int_equal(sums[3][3], 631);
    assert_int_equal(sums[4][4], 105813);
    assert_int_equal(sums[3][4], sums[4][3]);
}

static void sums_over_tori_of_width_5_are_the_known_ones(void **state) {
    (void)state;
    assert_int_equal(sum_over_all_grids(1, 5), 41);
    assert_int_equal(sum_over_all_grids(2, 5), 1683);
    assert_int_equal(sum_over_all_grids(3, 5), 53747);
    if (!sampling()) {
        assert_int_equal(sum_over_all_grids(4, 5), 1950337);
    }
}

// OEIS A086268. One grid's share scatters by about 0.0003.
static void half_land_has_the_known_regions_per_cell(void **state) {
    (void)state;
    enum { SIDE = 1000 };
    static uint8_t cells[SIDE * SIDE];
    kr_grid grid = {cells, SIDE, SIDE, SIDE};
    fill_land(cells, grid, 50, 1, &(uint64_t){1});
    uint64_t regions = assert_all_agree(table, grid, 1);
    assert_true(fabs((double)regions / (SIDE * SIDE) - 0.065770) < 0.0015);
}

static void a_checkerboard_has_a_region_for_every_other_cell(void **state) {
    (void)state;
    enum { ROWS = 362, COLS = 400 }; // more than 65,535 regions
    static uint8_t cells[ROWS * COLS];
    for (size_t cell = 0; cell < sizeof cells; cell++) {
        cells[cell] = (cell / COLS + cell % COLS) % 2;
    }
    for (int threads = 1; threads <= 3; threads++) {
        assert_all_answer(table, (kr_grid){cells, ROWS, COLS, COLS}, threads, ROWS * COLS / 2);
    }
}

// Bands of land whose slope takes them round the torus several times.
static void slanted_bands_are_counted_once(void **state) {
    (void)state;
    enum { SIDE = 300 };
    static uint8_t cells[SIDE * SIDE];
    static const size_t slopes[][3] = {{1, 0, 15}, {0, 1, 15}, {1, 1, 15}, {2, 3, 15}, {2, 2, 30}};
    for (size_t i = 0; i < COUNT(slopes); i++) {
        for (size_t cell = 0; cell < sizeof cells; cell++) {
            cells[cell] = (cell / SIDE * slopes[i][0] + cell % SIDE * slopes[i][1]) % 20 < 9;
        }
        assert_all_answer(table, (kr_grid){cells, SIDE, SIDE, SIDE}, 1, slopes[i][2]);
        assert_all_answer(table, (kr_grid){cells, SIDE, SIDE, SIDE}, 2, slopes[i][2]);
    }
}

static void rotating_flipping_and_transposing_change_nothing(void **state) {
    (void)state;
    enum { MOST = 150 };
    static uint8_t cells[MOST * MOST];
    static uint8_t moved[MOST * MOST];
    uint64_t seed = 2;
    for (size_t round = 0; round < (sampling() ? 10 : 200); round++) {
        size_t rows = 1 + random_below(&seed, MOST);
        size_t cols = 1 + random_below(&seed, MOST);
        kr_grid grid = {cells, rows, cols, cols};
        fill_land(cells, grid, 40 + (unsigned)random_below(&seed, 35), 1 + round % 5, &seed);
        size_t down = random_below(&seed, rows);
        size_t across = random_below(&seed, cols);
        for (size_t cell = 0; cell < rows * cols; cell++) {
            size_t row = (cell / cols + down) % rows;
            size_t col = (cell % cols + across) % cols;
            moved[(round % 2 ? col : cols - 1 - col) * rows + row] = cells[cell];
        }
        assert_all_answer(table, (kr_grid){moved, cols, rows, rows}, 1,
                          reference_answer(table, grid));
    }
}

// shrink takes as many steps on a small grid as its width and height allow.
static void all_agree_on_small_tori_of_every_size(void **state) {
    (void)state;
    enum { MOST_COLS = 115 };
    static const size_t heights[] = {1,  2,  3,  4,  5,  8,   9,   11, 13,
                                     16, 20, 26, 40, 81, 255, 256, 257};
    static uint8_t cells[257 * MOST_COLS];
    uint64_t seed = 5;
    for (size_t round = 0; round < (sampling() ? 1 : 6); round++) {
        for (size_t i = 0; i < COUNT(heights) * MOST_COLS; i++) {
            size_t cols = 1 + i % MOST_COLS;
            kr_grid grid = {cells, heights[i / MOST_COLS], cols, cols};
            fill_land(cells, grid, 35 + (unsigned)random_below(&seed, 55), 1 + round % 3, &seed);
            assert_all_agree(table, grid, 1);
        }
    }
}

// Up to the 512 words of 57 cells that shrink takes whole, and just past them.
static void all_agree_on_low_tori_of_every_number_of_words(void **state) {
    (void)state;
    static const size_t heights[] = {4, 5, 6, 7, 8, 13, 27, 31, 32, 33};
    static uint8_t cells[(512 + 33) * 57];
    uint64_t seed = 6;
    for (size_t round = 0; round < (sampling() ? 1 : 12); round++) {
        for (size_t i = 0; i < COUNT(heights); i++) {
            for (size_t words = 3; words <= 512 / heights[i] + 1; words++) {
                size_t spare = round == 1 ? 0 : round == 2 ? 56 : random_below(&seed, 57);
                kr_grid grid = {cells, heights[i], 57 * words - spare, 57 * words - spare};
                fill_land(cells, grid, 35 + (unsigned)random_below(&seed, 64), 1 + round % 4,
                          &seed);
                assert_all_agree(table, grid, 1);
            }
        }
    }
}

// Too long for the stack, with rows that repeat and rows that do not.
static void all_agree_on_low_tori_of_any_length(void **state) {
    (void)state;
    enum { MOST_ROWS = 17, MOST_COLS = 20000 };
    static uint8_t cells[MOST_ROWS * MOST_COLS];
    uint64_t seed = 11;
    for (size_t round = 0; round < (sampling() ? 14 : 140); round++) {
        const size_t cols = MOST_COLS - random_below(&seed, 18000);
        const kr_grid grid = {cells, MOST_ROWS - round % 14, cols, cols};
        fill_land(cells, grid, 35 + (unsigned)random_below(&seed, 64), 1 + round % 5, &seed);
        assert_all_agree(table, grid, 1);
    }
}

// Every way to fill up shrink's tiles, to the largest grids that it takes whole and just past them.
static void all_agree_on_tori_of_middle_size(void **state) {
    (void)state;
    static const size_t limits[][2] = {{57, 1425}, {57, 1426}, {256, 58}, {392, 285}, {393, 285}};
    static uint8_t cells[400 * 300];
    uint64_t seed = 7;
    for (size_t i = 0; i < COUNT(limits) + 280; i += i < COUNT(limits) || !sampling() ? 1 : 3) {
        const size_t rows = i < COUNT(limits) ? limits[i][0] : 56 + random_below(&seed, 60);
        const size_t cols = i < COUNT(limits) ? limits[i][1] : 57 + i - COUNT(limits);
        kr_grid grid = {cells, rows, cols, cols + random_below(&seed, 2) * 3};
        fill_land(cells, grid, 5 + (unsigned)random_below(&seed, 90), 1 + i % 7 / 3, &seed);
        assert_all_agree(table, grid, 1);
    }
}

// Rows that repeat, and rows of a few long runs, of which shrink takes no steps.
static void all_agree_on_low_tori_of_long_runs(void **state) {
    (void)state;
    static uint8_t cells[34 * 400];
    uint64_t seed = 8;
    for (size_t round = 0; round < (sampling() ? 600 : 3000); round++) {
        const size_t rows = 4 + random_below(&seed, round % 2 ? 5 : 31);
        const size_t cols = 58 + random_below(&seed, 343);
        const size_t run = 1 + cols / (1 + random_below(&seed, 14));
        for (size_t row = 0; row < rows; row++) {
            uint8_t *line = cells + row * cols, cell = (uint8_t)random_below(&seed, 2);
            for (size_t col = 0; col < cols; col++) {
                line[col] = cell ^= random_below(&seed, run) == 0;
            }
            if (row > 0 && random_below(&seed, 3) == 0) {
                memcpy(line, line - cols, cols);
            }
        }
        assert_all_agree(table, (kr_grid){cells, rows, cols, cols}, 1);
    }
}

static void streams_count_past_32_bits(void **state) {
    (void)state;
    enum { COLS = 65536 };
    static uint8_t cells[2 * COLS];
    for (size_t col = 0; col < COLS; col++) {
        cells[col] = col % 2;
        cells[COLS + col] = 1 - col % 2;
    }
    const kr_variant *fastest = kr_variant_find(table, table->fastest);
    struct contender best = {fastest, kr_variant_best_isa(fastest), NULL};
    size_t times = sampling() ? 50 : 65537;
    assert_int_equal(streamed_answer(best, (kr_grid){cells, 2, COLS, COLS}, times, 2),
                     (uint64_t)times * COLS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_agree_on_every_torus_up_to_4_by_4),
        cmocka_unit_test(sums_over_tori_of_width_5_are_the_known_ones),
        cmocka_unit_test(half_land_has_the_known_regions_per_cell),
        cmocka_unit_test(a_checkerboard_has_a_region_for_every_other_cell),
        cmocka_unit_test(slanted_bands_are_counted_once),
        cmocka_unit_test(rotating_flipping_and_transposing_change_nothing),
        cmocka_unit_test(all_agree_on_small_tori_of_every_size),
        cmocka_unit_test(all_agree_on_low_tori_of_every_number_of_words),
        cmocka_unit_test(all_agree_on_low_tori_of_any_length),
        cmocka_unit_test(all_agree_on_tori_of_middle_size),
        cmocka_unit_test(all_agree_on_low_tori_of_long_runs),
        cmocka_unit_test(streams_count_past_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
