#include "bench/problems/hunt.h"
#include "tests/support/test.h"

static struct batch cases_of(struct hunt hunt, enum hunt_stream stream, uint64_t first,
                             size_t count) {
    struct failure failure = {0};
    struct batch batch;
    assert_true(hunt_batch(&hunt, (struct hunt_range){stream, first, 1, count}, &batch, &failure));
    return batch;
}

static void every_case_keeps_to_the_judges_limits_and_the_largest_is_there(void **state) {
    (void)state;
    for (size_t p = 0; p < problem_count; p++) {
        const struct bounds *judge = &problems[p]->judge;
        for (enum hunt_stream stream = 0; stream < HUNT_STREAMS; stream++) {
            struct batch batch = cases_of((struct hunt){problems[p], judge, 3}, stream, 0,
                                          stream == HUNT_OPENING ? 10 : 300);
            for (size_t i = 0; i < batch.cases; i++) {
                assert_true(case_within(&batch, i, judge, NULL));
            }
            if (stream == HUNT_OPENING) {
                assert_int_equal(case_size(&batch, batch.cases - 1).rank,
                                 problems[p]->has_m ? judge->max_side * judge->max_side
                                                    : judge->max_value);
            }
            batch_free(&batch);
        }
    }
}

static void exhaustive_triples_fill_ever_larger_cubes(void **state) {
    (void)state;
    enum { SIDE = 12 };
    const struct problem *stones = problem_find("stones");
    struct batch batch = cases_of((struct hunt){stones, &stones->accepted, 0}, HUNT_EXHAUSTIVE, 0,
                                  SIDE * SIDE * SIDE);
    bool seen[SIDE][SIDE][SIDE] = {0};
    uint64_t largest = 0;
    for (size_t i = 0; i < batch.cases; i++) {
        struct case_view view = batch_case(&batch, i);
        assert_in_range(case_size(&batch, i).rank, largest, SIDE - 1);
        largest = case_size(&batch, i).rank;
        assert_false(seen[view.piles[0]][view.piles[1]][view.piles[2]]);
        seen[view.piles[0]][view.piles[1]][view.piles[2]] = true;
    }
    batch_free(&batch);
}

static void exhaustive_grids_hold_every_three_by_three_once(void **state) {
    (void)state;
    const struct problem *donut = problem_find("donut");
    struct hunt hunt = {donut, &donut->judge, 0};
    struct batch batch = cases_of(hunt, HUNT_EXHAUSTIVE, 16 + 2 * 64 + 2 * 256, 512);
    bool seen[512] = {0};
    for (size_t i = 0; i < batch.cases; i++) {
        struct case_view view = batch_case(&batch, i);
        assert_true(view.rows == 3 && view.cols == 3);
        unsigned bits = 0;
        for (int cell = 0; cell < 9; cell++) {
            bits = bits * 2 + view.cells[cell];
        }
        assert_false(seen[bits]);
        seen[bits] = true;
    }
    batch_free(&batch);
    batch = cases_of(hunt, HUNT_EXHAUSTIVE, hunt_length(&hunt, HUNT_EXHAUSTIVE) - 1, 1);
    assert_int_equal(batch.items, 16);
    batch_free(&batch);
}

static uint64_t mixed_digest(uint64_t seed) {
    const struct problem *surface = problem_find("surface");
    struct batch batch =
        cases_of((struct hunt){surface, &surface->accepted, seed}, HUNT_MIXED, 5, 9);
    uint64_t digest = batch_digest(&batch);
    batch_free(&batch);
    return digest;
}

static void the_seed_decides_the_mixed_cases(void **state) {
    (void)state;
    assert_int_equal(mixed_digest(1), mixed_digest(1));
    assert_int_not_equal(mixed_digest(1), mixed_digest(2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_keeps_to_the_judges_limits_and_the_largest_is_there),
        cmocka_unit_test(exhaustive_triples_fill_ever_larger_cubes),
        cmocka_unit_test(exhaustive_grids_hold_every_three_by_three_once),
        cmocka_unit_test(the_seed_decides_the_mixed_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
