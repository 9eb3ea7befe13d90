// The minimizer alone, from large failing cases.
#include "bench/problems/hunt.h"
#include "bench/problems/triple/triple.h"
#include "tests/support/test.h"

#include <math.h>

typedef bool fails_on(const struct case_view *view);

struct tally {
    fails_on *fails;
    uint64_t size, trials, most_trials;
};

static enum trial_result run_trial(void *state, const struct batch *candidate) {
    struct tally *tally = state;
    assert_true(case_within(candidate, 0, &candidate->problem->judge, NULL));
    assert_true(tally->trials++ <= tally->most_trials);
    struct case_view view = batch_case(candidate, 0);
    if (tally->trials > tally->most_trials) {
        return TRIAL_STOP;
    }
    if (!tally->fails(&view)) {
        return TRIAL_PASSES;
    }
    tally->size = case_size(candidate, 0).rank;
    return TRIAL_FAILS;
}

static uint64_t minimized(const char *name, struct case_view view, fails_on *fails,
                          uint64_t trials) {
    const struct problem *problem = problem_find(name);
    struct failure failure = {0};
    struct tally tally = {fails, problem->kind->size(&view).rank, 0, trials};
    assert_true(fails(&view));
    assert_true(minimize_case(&(struct hunt){problem, &problem->judge, 1}, &view,
                              (struct trial){&tally, run_trial}, &failure));
    return tally.size;
}

static uint64_t minimized_grid(const char *name, uint64_t seed, fails_on *fails, uint64_t trials) {
    const struct problem *problem = problem_find(name);
    struct recipe wanted = {.n = problem->judge.max_side, .batch = 1, .seed = seed, .density = NAN};
    struct recipe complete[MAX_RECIPES];
    struct failure failure = {0};
    struct batch batch;
    size_t count;
    assert_true(recipe_complete(problem, &wanted, complete, &count, &failure));
    assert_true(batch_generate(problem, complete, UINT64_MAX, &batch, &failure));
    uint64_t size = minimized(name, batch_case(&batch, 0), fails, trials);
    batch_free(&batch);
    return size;
}

static uint64_t minimized_triple(uint32_t a, uint32_t b, uint32_t c, fails_on *fails) {
    return minimized("stones", (struct case_view){.piles = {a, b, c}}, fails, 1000);
}

static bool overflows_16_bits(const struct case_view *view) {
    uint64_t area = 0;
    assert_int_equal(kr_surface_area(view->cells, view->rows, view->cols, view->cols, &area),
                     KR_OK);
    return area > UINT16_MAX;
}

static bool has_two_regions(const struct case_view *view) {
    uint64_t regions = 0;
    assert_int_equal(kr_donut_count(view->cells, view->rows, view->cols, view->cols, &regions),
                     KR_OK);
    return regions >= 2;
}

static bool has_every_row(const struct case_view *view) {
    return view->rows == 1000;
}

static bool is_a_square_of_five_or_more(const struct case_view *view) {
    return view->rows == view->cols && view->rows >= 5;
}

// Nothing between the two sizes fails, so no move leads from one to the other.
static bool is_largest_or_three_by_two(const struct case_view *view) {
    return view->rows * view->cols == 10000 || (view->rows == 3 && view->cols == 2);
}

static bool is_solvable(const struct case_view *view) {
    uint8_t possible = 0;
    const uint32_t *piles = view->piles;
    assert_int_equal(kr_stones_solve(piles, piles + 1, piles + 2, 1, &possible), KR_OK);
    return possible;
}

static bool fools_the_sum_rule(const struct case_view *view) {
    return (view->piles[0] + view->piles[1] + view->piles[2]) % 3 == 0 && !is_solvable(view);
}

static bool is_like_3_3_6(const struct case_view *view) {
    uint32_t third = (view->piles[0] + view->piles[1] + view->piles[2]) / 3;
    uint32_t odd_part = third >> __builtin_ctz(third);
    return fools_the_sum_rule(view) && view->piles[0] % odd_part == 0 &&
           view->piles[1] % odd_part == 0;
}

static bool has_a_pile_above_300(const struct case_view *view) {
    return largest_pile(view->piles) > 300;
}

static void grids(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        assert_in_range(minimized_grid("surface", seed, overflows_16_bits, 1000), 300, 400);
        assert_in_range(minimized_grid("donut", seed, has_two_regions, 200), 4, 12);
    }
    assert_int_equal(minimized_grid("donut", 1, has_every_row, 500), 2000);
    assert_int_equal(minimized_grid("surface", 1, is_a_square_of_five_or_more, 1000), 25);
    assert_int_equal(minimized_grid("surface", 1, is_largest_or_three_by_two, 1000), 6);
}

static void triples(void **state) {
    (void)state;
    assert_in_range(minimized_triple(1, 267, 500, is_solvable), 1, 20);
    assert_in_range(minimized_triple(495, 465, 480, is_solvable), 1, 20);
    assert_in_range(minimized_triple(499, 500, 498, fools_the_sum_rule), 1, 20);
    assert_in_range(minimized_triple(15, 465, 480, is_like_3_3_6), 1, 20);
    assert_in_range(minimized_triple(3, 267, 498, is_like_3_3_6), 1, 20);
    assert_int_equal(minimized_triple(499, 500, 498, has_a_pile_above_300), 301);
}

static void nothing_is_tried_after_a_stop(void **state) {
    (void)state;
    assert_int_equal(minimized_grid("surface", 1, overflows_16_bits, 0), 10000);
    assert_in_range(minimized_grid("surface", 1, overflows_16_bits, 1), 1000, 9999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids),
        cmocka_unit_test(triples),
        cmocka_unit_test(nothing_is_tried_after_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
