#include "bench/stats/median.h"
#include "tests/support/test.h"

#include <math.h>

// Pascal's triangle in integers, which is exact up to 62 values.
static void ranks_match_exact_binomial_tails(void **state) {
    (void)state;
    uint64_t ways[57] = {1};
    for (size_t count = 1; count <= 56; count++) {
        for (size_t k = count; k > 0; k--) {
            ways[k] += ways[k - 1];
        }
        for (uint64_t odds = 20; odds <= 100; odds += 80) {
            size_t rank = 0;
            for (uint64_t tail = ways[0]; 2 * tail * odds <= UINT64_C(1) << count;) {
                tail += ways[++rank];
            }
            assert_int_equal(median_interval_rank(count, 1 - 1 / (double)odds), rank);
        }
    }
}

static void large_counts_do_not_underflow(void **state) {
    (void)state;
    assert_int_equal(median_interval_rank(100, 0.95), 40);
    assert_int_equal(median_interval_rank(10000, 0.95), 4902);
}

static void too_few_values_give_no_interval(void **state) {
    (void)state;
    const double values[] = {9, 1, 7, 3, 5, 100};
    struct estimate estimate;
    struct failure failure = {0};
    assert_true(median_estimate(values, 5, 0.95, &estimate, &failure));
    assert_true(estimate.median == 5 && isnan(estimate.low) && isnan(estimate.high));
    assert_true(median_estimate(values, 5, 0.9375, &estimate, &failure));
    assert_true(estimate.low == 1 && estimate.high == 9);
    assert_true(median_estimate(values, 6, 0.95, &estimate, &failure));
    assert_true(estimate.median == 6 && estimate.low == 1 && estimate.high == 100);
    assert_true(median_estimate(NULL, 0, 0.95, &estimate, &failure));
    assert_true(isnan(estimate.median));
    assert_int_equal(median_interval_rank(7, 0.99), 0);
    assert_int_equal(median_interval_rank(8, 0.99), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_match_exact_binomial_tails),
        cmocka_unit_test(large_counts_do_not_underflow),
        cmocka_unit_test(too_few_values_give_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
