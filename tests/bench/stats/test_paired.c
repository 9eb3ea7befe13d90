#include "bench/stats/order.h"
#include "bench/stats/paired.h"

#include "tests/support/test.h"

#include <math.h>

// Of the second row to the first.
static double ratio_of(const double *costs, size_t slices, size_t rows) {
    double summary[4];
    assert_true(turns_summarise(costs, slices, rows, summary, &(struct failure){0}));
    return summary[1] / summary[0];
}

static void steady_rows_keep_their_costs(void **state) {
    (void)state;
    double summary[3];
    assert_true(
        turns_summarise((const double[]){100, 110, 100}, 3, 2, summary, &(struct failure){0}));
    assert_true(summary[0] == 100 && summary[1] == 110);
    assert_true(turns_summarise((const double[]){7, 8, 9}, 3, 3, summary, &(struct failure){0}));
    assert_true(summary[0] == 7 && summary[1] == 8 && summary[2] == 9);
}

static void steady_drift_cancels(void **state) {
    (void)state;
    double costs[39];
    for (size_t i = 0; i < 39; i++) {
        costs[i] = 100 * pow(1.08, (double)i);
    }
    assert_true(fabs(ratio_of(costs, 39, 2) - 1) < 1e-12);
    assert_true(fabs(ratio_of(costs, 3, 2) - 1) < 1e-12);
}

static void an_interrupted_slice_does_not_count(void **state) {
    (void)state;
    assert_true(ratio_of((const double[]){100, 100, 100, 9000, 100, 100, 100}, 7, 2) == 1);
    assert_true(ratio_of((const double[]){1, 2, 4, 1, 900, 4, 1, 2, 4, 1, 2, 4, 1, 2, 4}, 15, 3) ==
                2);
}

static void pairing_removes_what_slows_both(void **state) {
    (void)state;
    const double slow[] = {20, 200, 6, 90, 14, 1000}, fast[] = {10, 100, 3, 45, 7, 500};
    struct estimate ratio = paired_ratio(slow, fast, 6);
    assert_true(ratio.median == 2 && ratio.low == 2 && ratio.high == 2);
    assert_true(isnan(paired_ratio(slow, fast, 5).low));
}

static void each_thing_has_each_place_and_follows_each_other_once(void **state) {
    (void)state;
    enum { THINGS = 6 };
    struct turn_order order = {0};
    for (int square = 0; square < 3; square++) {
        int places[THINGS][THINGS] = {{0}}, follows[THINGS][THINGS] = {{0}};
        for (size_t row = 0; row < THINGS; row++) {
            assert_true(turn_order_next(&order, THINGS, &(struct failure){0}));
            for (size_t place = 0; place < THINGS; place++) {
                size_t thing = turn_order_at(&order, place);
                assert_int_equal(places[thing][place]++, 0);
                assert_true(place == 0 || follows[thing][turn_order_at(&order, place - 1)]++ == 0);
            }
        }
    }
    turn_order_free(&order);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_rows_keep_their_costs),
        cmocka_unit_test(steady_drift_cancels),
        cmocka_unit_test(an_interrupted_slice_does_not_count),
        cmocka_unit_test(pairing_removes_what_slows_both),
        cmocka_unit_test(each_thing_has_each_place_and_follows_each_other_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
