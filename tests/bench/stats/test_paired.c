#include "bench/stats/paired.h"

#include "tests/support/test.h"

#include <math.h>

static void either_side_may_begin(void **state) {
    (void)state;
    struct pair_summary pair = pair_summarise((const double[]){100, 110, 100}, 3, false);
    assert_true(fabs(pair.log_ratio - log(1.1)) < 1e-12);
    assert_true(pair.base_cost == 100);
    pair = pair_summarise((const double[]){110, 100, 110}, 3, true);
    assert_true(fabs(pair.log_ratio - log(1.1)) < 1e-12);
    assert_true(pair.base_cost == 100);
}

static void steady_drift_cancels(void **state) {
    (void)state;
    double costs[MAX_SLICES];
    for (size_t i = 0; i < MAX_SLICES; i++) {
        costs[i] = 100 * pow(1.08, (double)i);
    }
    assert_true(fabs(pair_summarise(costs, MAX_SLICES, false).log_ratio) < 1e-12);
    assert_true(fabs(pair_summarise(costs, MIN_SLICES, true).log_ratio) < 1e-12);
}

static void an_interrupted_slice_does_not_count(void **state) {
    (void)state;
    const double costs[] = {100, 100, 100, 9000, 100, 100, 100};
    assert_true(pair_summarise(costs, 7, false).log_ratio == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(either_side_may_begin),
        cmocka_unit_test(steady_drift_cancels),
        cmocka_unit_test(an_interrupted_slice_does_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
