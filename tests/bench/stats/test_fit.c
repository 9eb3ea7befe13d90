#include "bench/stats/stats.h"
#include "tests/support/test.h"

#include <math.h>

static void finds_the_least_squares_exponent(void **state) {
    (void)state;
    // In powers of two these are (0, 0), (1, 3), (2, 3), (3, 6), whose slope is 9 / 5.
    struct power_fit fit = {0};
    power_fit_add(&fit, 1, 1);
    power_fit_add(&fit, 2, 8);
    power_fit_add(&fit, 4, 8);
    power_fit_add(&fit, 8, 64);
    assert_true(fabs(power_fit_exponent(&fit) - 1.8) < 1e-12);
}

static void needs_two_usable_sizes(void **state) {
    (void)state;
    struct power_fit fit = {0};
    assert_true(isnan(power_fit_exponent(&fit)));
    power_fit_add(&fit, 10, 1);
    power_fit_add(&fit, 10, 2);
    power_fit_add(&fit, 20, NAN);
    power_fit_add(&fit, 30, 0);
    assert_true(isnan(power_fit_exponent(&fit)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_least_squares_exponent),
        cmocka_unit_test(needs_two_usable_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
