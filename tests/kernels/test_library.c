#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <string.h>

typedef kr_status grid_function(const uint8_t *, size_t, size_t, size_t, uint64_t *);
typedef kr_status threaded_function(const uint8_t *, size_t, size_t, size_t, uint64_t *, int);

static const struct {
    const kr_variant_table *table;
    grid_function *single;
    threaded_function *threaded;
    grid_function *batch; // whose fourth argument is the count
} problems[] = {{&kr_donut_variants, kr_donut_count, kr_donut_count_mt, kr_donut_count_batch},
                {&kr_surface_variants, kr_surface_area, kr_surface_area_mt, kr_surface_area_batch}};

static const int thread_counts[] = {0, 1, 2, 3, 7};

static void the_statuses_keep_their_numbers(void **state) {
    (void)state;
    uint64_t area;
    assert_int_equal(kr_surface_area((const uint8_t[]){1}, 1, 1, 1, &area), 0);
    assert_int_equal(kr_surface_area(NULL, 1, 1, 1, &area), 1);
    assert_int_equal(KR_NO_MEMORY, 2);
}

static void grids_get_the_reference_answer_from_many_callers(void **state) {
    (void)state;
    enum { ROWS = 2100, COLS = 2003, STRIDE = 2011 };
    static uint8_t cells[ROWS * STRIDE];
    kr_grid grid = {cells, ROWS, COLS, STRIDE};
    fill_land(cells, grid, 55, 1, &(uint64_t){10});
    for (size_t i = 0; i < COUNT(problems); i++) {
        uint64_t expected = reference_answer(problems[i].table, grid);
        int right = 0;
#pragma omp parallel for num_threads(3) reduction(+ : right)
        for (int caller = 0; caller < 9; caller++) {
            uint64_t answer = 0;
            right += problems[i].single(cells, ROWS, COLS, STRIDE, &answer) == KR_OK &&
                     answer == expected;
        }
        assert_int_equal(right, 9);
        for (size_t j = 0; j < COUNT(thread_counts); j++) {
            uint64_t answer = 0;
            assert_int_equal(
                problems[i].threaded(cells, ROWS, COLS, STRIDE, &answer, thread_counts[j]), KR_OK);
            assert_int_equal(answer, expected);
        }
    }
}

static void bad_grids_are_refused(void **state) {
    (void)state;
    static const uint8_t cells[4] = {0};
    static const kr_grid bad[] = {{NULL, 2, 2, 2},
                                  {cells, 0, 2, 2},
                                  {cells, 2, 0, 2},
                                  {cells, 2, 2, 1},
                                  {cells, 2, 2, SIZE_MAX},
                                  {cells, KR_MAX_SIDE + 1, 1, 1},
                                  {cells, 1, KR_MAX_SIDE + 1, KR_MAX_SIDE + 1}};
    uint64_t answer;
    for (size_t i = 0; i < COUNT(problems); i++) {
        for (const kr_grid *grid = bad; grid < bad + COUNT(bad); grid++) {
            assert_int_equal(
                problems[i].single(grid->cells, grid->rows, grid->cols, grid->stride, &answer),
                KR_BAD_ARGUMENT);
        }
        assert_int_equal(problems[i].single(cells, 2, 2, 2, NULL), KR_BAD_ARGUMENT);
        assert_int_equal(problems[i].threaded(cells, 2, 2, 2, &answer, -1), KR_BAD_ARGUMENT);
    }
}

static void batches_get_the_answers_of_single_grids(void **state) {
    (void)state;
    enum { ROWS = 5, COLS = 7, CELLS = ROWS * COLS, GRIDS = 700 };
    static uint8_t cells[GRIDS * CELLS];
    fill_land(cells, (kr_grid){cells, GRIDS, CELLS, CELLS}, 50, 1, &(uint64_t){13});
    for (size_t i = 0; i < COUNT(problems); i++) {
        uint64_t answers[GRIDS];
        assert_int_equal(problems[i].batch(cells, ROWS, COLS, GRIDS, answers), KR_OK);
        for (size_t j = 0; j < GRIDS; j++) {
            kr_grid grid = {cells + j * CELLS, ROWS, COLS, COLS};
            assert_int_equal(answers[j], reference_answer(problems[i].table, grid));
        }
    }
}

static void bad_batches_are_refused(void **state) {
    (void)state;
    static const uint8_t cells[4] = {0};
    uint64_t answer;
    for (size_t i = 0; i < COUNT(problems); i++) {
        grid_function *batch = problems[i].batch;
        assert_int_equal(batch(NULL, 2, 2, 0, NULL), KR_OK);
        assert_int_equal(batch(NULL, 2, 2, 1, &answer), KR_BAD_ARGUMENT);
        assert_int_equal(batch(cells, 2, 2, 1, NULL), KR_BAD_ARGUMENT);
        assert_int_equal(batch(cells, 0, 2, 1, &answer), KR_BAD_ARGUMENT);
        assert_int_equal(batch(cells, 2, KR_MAX_SIDE + 1, 1, &answer), KR_BAD_ARGUMENT);
        assert_int_equal(batch(cells, 2, 2, SIZE_MAX / 4 + 2, &answer), KR_BAD_ARGUMENT);
    }
}

enum { TRIPLES = 200001 };
static uint32_t piles[TRIPLES + 2];
static uint8_t possible[TRIPLES];

static void triples_get_the_reference_answer_on_any_threads(void **state) {
    (void)state;
    static uint8_t expected[TRIPLES];
    uint64_t seed = 11;
    for (size_t i = 0; i < COUNT(piles); i++) {
        piles[i] = (uint32_t)random_below(&seed, 6);
    }
    kr_context context = kr_heap_context(1);
    kr_triples triples = {piles, piles + 1, piles + 2, TRIPLES};
    assert_int_equal(
        kr_stones_variants.variants[0].kernels[0].triples(&context, &triples, expected), KR_OK);
    for (size_t i = 0; i < COUNT(thread_counts); i++) {
        memset(possible, 0xEE, TRIPLES);
        assert_int_equal(
            kr_stones_solve_mt(piles, piles + 1, piles + 2, TRIPLES, possible, thread_counts[i]),
            KR_OK);
        assert_memory_equal(possible, expected, TRIPLES);
    }
}

static void bad_triples_are_refused(void **state) {
    (void)state;
    static const size_t places[] = {0, 17, TRIPLES - 1, TRIPLES + 1};
    for (size_t i = 0; i < COUNT(places); i++) {
        piles[places[i]] = i % 2 ? KR_MAX_PILE + 1 : UINT32_MAX;
        assert_int_equal(kr_stones_solve(piles, piles + 1, piles + 2, TRIPLES, possible),
                         KR_BAD_ARGUMENT);
        assert_int_equal(kr_stones_solve_mt(piles, piles + 1, piles + 2, TRIPLES, possible, 3),
                         KR_BAD_ARGUMENT);
        piles[places[i]] = KR_MAX_PILE;
    }
    assert_int_equal(kr_stones_solve(piles, piles + 1, piles + 2, TRIPLES, possible), KR_OK);
    assert_int_equal(kr_stones_solve(NULL, NULL, NULL, 0, NULL), KR_OK);
    assert_int_equal(kr_stones_solve_mt(piles, NULL, piles, TRIPLES, possible, 2), KR_BAD_ARGUMENT);
    assert_int_equal(kr_stones_solve_mt(piles, piles, piles, 1, possible, -1), KR_BAD_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_statuses_keep_their_numbers),
        cmocka_unit_test(grids_get_the_reference_answer_from_many_callers),
        cmocka_unit_test(bad_grids_are_refused),
        cmocka_unit_test(batches_get_the_answers_of_single_grids),
        cmocka_unit_test(bad_batches_are_refused),
        cmocka_unit_test(triples_get_the_reference_answer_on_any_threads),
        cmocka_unit_test(bad_triples_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
