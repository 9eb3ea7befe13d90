#include "bench/results/comparison.h"

#include "tests/support/test.h"

#include <math.h>

static void the_whole_interval_decides(void **state) {
    (void)state;
    assert_int_equal(verdict_from_interval(1.051, 1.2, 5), VERDICT_SLOWER);
    assert_int_equal(verdict_from_interval(1.049, 1.2, 5), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_from_interval(0.953, 1.049, 5), VERDICT_SAME);
    assert_int_equal(verdict_from_interval(1.01, 1.04, 5), VERDICT_SAME);
    assert_int_equal(verdict_from_interval(0.951, 1.0, 5), VERDICT_SAME);
    assert_int_equal(verdict_from_interval(0.5, 0.951, 5), VERDICT_FASTER);
    assert_int_equal(verdict_from_interval(1, 1, 0), VERDICT_SAME);
    assert_int_equal(verdict_from_interval(NAN, NAN, 5), VERDICT_INCONCLUSIVE);
}

static void a_glob_matches_the_variant_with_or_without_its_problem(void **state) {
    (void)state;
    const struct row row = {.problem = "stones", .variant = "simd"};
    assert_true(row_matches_any(&row, (const char *[]){"si*"}, 1));
    assert_true(row_matches_any(&row, (const char *[]){"x", "stones/simd"}, 2));
    assert_false(row_matches_any(&row, (const char *[]){"surface/*", "sto*"}, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_interval_decides),
        cmocka_unit_test(a_glob_matches_the_variant_with_or_without_its_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
