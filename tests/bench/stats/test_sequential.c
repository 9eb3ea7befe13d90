#include "bench/stats/sequential.h"

#include "tests/support/test.h"

#include <math.h>

enum { MOST = 400 };

// The rank of the interval's lower end among 1, 2, ... count; 0 without an interval.
static size_t rank_of(size_t count, double risk) {
    double values[MOST];
    for (size_t i = 0; i < count; i++) {
        values[i] = (double)(count - i);
    }
    struct estimate estimate;
    struct failure failure = {0};
    assert_true(sequential_estimate(values, count, risk, &estimate, &failure));
    assert_true(estimate.median == (double)(count + 1) / 2);
    if (isnan(estimate.low)) {
        assert_true(isnan(estimate.high));
        return 0;
    }
    assert_true(estimate.low + estimate.high == (double)(count + 1));
    return (size_t)estimate.low;
}

// Exactly, over all sequences of coin flips: the chance that the lower end is ever above the
// median.
static double chance_of_ever_missing(double risk) {
    double unmissed[MOST + 1] = {1}; // by the number of values below the median
    double missed = 0;
    for (size_t count = 1; count <= MOST; count++) {
        for (size_t below = count; below > 0; below--) {
            unmissed[below] = (unmissed[below] + unmissed[below - 1]) / 2;
        }
        unmissed[0] /= 2;
        for (size_t below = 0, rank = rank_of(count, risk); below < rank; below++) {
            missed += unmissed[below];
            unmissed[below] = 0;
        }
    }
    return missed;
}

static void looking_after_every_value_keeps_the_risk(void **state) {
    (void)state;
    const double risks[] = {0.025, 0.025 / 8, 0.025 / 100};
    for (size_t i = 0; i < 3; i++) {
        double chance = chance_of_ever_missing(risks[i]);
        assert_true(chance <= risks[i]);
        assert_true(chance > risks[i] / 2); // and is not wider than it need be
    }
}

static void few_values_give_no_interval(void **state) {
    (void)state;
    assert_int_equal(sequential_values_needed(0.025), 7);
    assert_int_equal(sequential_values_needed(0.025 / 8), 10);
    assert_int_equal(rank_of(9, 0.025 / 8), 0);
    assert_int_equal(rank_of(10, 0.025 / 8), 1);

    struct estimate estimate;
    struct failure failure = {0};
    assert_true(sequential_estimate(NULL, 0, 0.025, &estimate, &failure));
    assert_true(isnan(estimate.median) && isnan(estimate.low));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_after_every_value_keeps_the_risk),
        cmocka_unit_test(few_values_give_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
