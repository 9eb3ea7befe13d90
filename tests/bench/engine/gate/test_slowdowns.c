// Slowdowns in the programs of behaviours.cpp.
#include "tests/bench/engine/gate/behaviours.h"

#include <string.h>

static void a_slowdown_is_found_however_it_is_listed(void **state) {
    (void)state;
    assert_rows(gate(SLOWER, "half-line", ""), 1, 1);
    assert_rows(gate(SLOWER, "changing-half-line", ""), 1, 1);
    assert_rows(gate(SLOWER, "json-list", ""), 1, 0);
    assert_rows(gate(SLOWER, "retuned", ""), 1, 1);
    struct ran ran = gate(SLOWER, "namesakes", "");
    assert_rows(ran, 1, 2);
    assert_contains(ran.out, "job/manual_time#2");
}

static void a_slowdown_is_found_however_it_hides(void **state) {
    (void)state;
    assert_rows(gate(SLOWER, "outlier", ""), 1, 1);
    assert_rows(gate(SLOWER, "slow-start", "--filter job --threshold 50"), 1, 0);
    assert_rows(gate(SLOWER, "slow-loop-start", "--filter job --threshold 50"), 1, 0);
    assert_rows(gate(SLOWER, "counters-named-as-times", BRIEFLY "--filter job --threshold 50"), 1,
                0);
    assert_rows(gate(SLOWER, "other-clock", BRIEFLY "--filter job --threshold 50"), 1, 0);
    assert_rows(gate(SLOWER, "sleeps", BRIEFLY "--filter job --threshold 200 --time-limit 0.5"), 1,
                0);
    assert_rows(gate(SLOWER, "sleeps-rarely", "--min-time 0.015 --filter job --threshold 50"), 1,
                0);
    assert_rows(gate(SLOWER, "long-calls", "--filter job"), 1, 0);
    gate(UNDECIDED, "long-calls", "--budget 1");
    assert_rows(gate(SLOWER, "flushes", ""), 1, 1);
}

static void one_row_of_many_is_found_and_shown_first(void **state) {
    (void)state;
    struct ran ran = gate(SLOWER, "many", "");
    assert_rows(ran, 1, 20);
    const char *first = strstr(ran.err, "row/");
    assert_ptr_equal(first, strstr(ran.err, "row/17/"));
    assert_contains(ran.err, "Overall: +0.5% (+0.2 to +0.7), the geometric mean of 21 rows.");
}

static void the_overall_change_rests_on_all_pairs(void **state) {
    (void)state;
    assert_contains(gate(SLOWER, "fast-at-first", "").err, "Overall: +100.0% (");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_slowdown_is_found_however_it_is_listed),
        scratch_test(a_slowdown_is_found_however_it_hides),
        scratch_test(one_row_of_many_is_found_and_shown_first),
        scratch_test(the_overall_change_rests_on_all_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
