#include "bench/results/comparison.h"
#include "bench/results/evidence.h"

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

static const struct verdict_rule rule = {.threshold_percent = 5, .rows = 8};

static struct change add_pairs(struct evidence *evidence, size_t count, double ratio) {
    struct change change = {0};
    struct failure failure = {0};
    for (size_t i = 0; i < count; i++) {
        assert_true(evidence_add(evidence, 200, 200 * ratio, rule, &change, &failure));
    }
    return change;
}

static void nothing_is_decided_by_a_few_pairs(void **state) {
    (void)state;
    struct evidence evidence = {0};
    struct change change = add_pairs(&evidence, 6, 1);
    assert_int_equal(change.verdict, VERDICT_INCONCLUSIVE);
    assert_contains(change.row.detail, "too few pairs");
    change = add_pairs(&evidence, 1, 1);
    assert_int_equal(change.verdict, VERDICT_SAME);
    assert_string_equal(change.row.detail, "");
    evidence_free(&evidence);
}

static void a_suspect_needs_fresh_pairs(void **state) {
    (void)state;
    struct evidence evidence = {0};
    assert_int_equal(evidence_least_pairs(rule), 7);
    struct change change = add_pairs(&evidence, 13, 1.5);
    assert_int_equal(change.verdict, VERDICT_INCONCLUSIVE);
    assert_contains(change.row.detail, "not confirmed");
    change = add_pairs(&evidence, 1, 1.5);
    assert_int_equal(change.verdict, VERDICT_SLOWER);
    assert_int_equal(change.pairs, 14);
    assert_true(change.base == 200 && fabs(change.head - 300) < 1e-9);
    evidence_free(&evidence);
}

static void a_bad_spell_is_acquitted(void **state) {
    (void)state;
    struct evidence evidence = {0};
    struct change change = add_pairs(&evidence, 9, 1.5);
    while (change.verdict == VERDICT_INCONCLUSIVE && evidence.count < 100) {
        change = add_pairs(&evidence, 1, 1);
    }
    assert_int_equal(change.verdict, VERDICT_SAME);
    evidence_free(&evidence);
}

static void more_rows_take_a_longer_confirmation(void **state) {
    (void)state;
    struct evidence evidence = {0};
    struct change change = {.verdict = VERDICT_INCONCLUSIVE};
    while (change.verdict == VERDICT_INCONCLUSIVE) {
        assert_true(evidence_add(&evidence, 1, 2, (struct verdict_rule){5, 1000, 0}, &change,
                                 &(struct failure){0}));
    }
    assert_int_equal(change.pairs, 7 + 12);
    evidence_free(&evidence);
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
        cmocka_unit_test(nothing_is_decided_by_a_few_pairs),
        cmocka_unit_test(a_suspect_needs_fresh_pairs),
        cmocka_unit_test(a_bad_spell_is_acquitted),
        cmocka_unit_test(more_rows_take_a_longer_confirmation),
        cmocka_unit_test(a_glob_matches_the_variant_with_or_without_its_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
