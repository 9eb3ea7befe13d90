// Failures in the programs of behaviours.cpp.
#include "tests/bench/engine/gate/behaviours.h"

static void a_failure_counts_where_the_head_has_it(void **state) {
    (void)state;
    struct ran ran = gate(BROKEN, "new-crash", "--allow job");
    assert_contains(ran.out, ",\"head: killed by SIGABRT (Aborted)\",");
    assert_contains(ran.out, ",same,");
    ran = gate(BROKEN, "hangs", "--time-limit 1 --filter job");
    assert_contains(ran.out, ",timeout,\"head: ");
    ran = gate(PASSES, "base-crash", "");
    assert_contains(ran.err, "The base fails on 1 row where the head works");
    gate(UNDECIDED, "base-fails-later", "");
    run_shell("rm processes");
    gate(BROKEN, "crashes-now-and-then", BRIEFLY "--filter job --threshold 900");
    gate(BROKEN, "both-fail", "");
    gate(PASSES, "both-fail", "--allow job");
}

static void a_failure_counts_however_it_hides(void **state) {
    (void)state;
    struct ran ran = gate(BROKEN, "exits", "");
    assert_contains(ran.out, "head: left its report unfinished");
    assert_contains(ran.out, ",same,");
    for (int process = 1; process <= 3; process += 2) {
        run_shell("rm -f processes");
        ran = gate(BROKEN, format_text("crashes-once-at-exit FAULTY=%d", process), "");
        assert_contains(ran.out, "head: killed by SIGABRT");
    }
    run_shell("rm processes");
    ran = gate(BROKEN, "hangs-once FAULTY=3", "--time-limit 1");
    assert_contains(ran.out, ",timeout,");
}

static void the_innocent_are_not_blamed(void **state) {
    (void)state;
    struct ran ran = gate(SLOWER, "base-crash-after-quote", "");
    assert_contains(ran.err, "The base fails on 1 row");
    ran = gate(PASSES, "locks", BRIEFLY "--threshold 500 --strict");
    assert_rows(ran, 0, 2);
    assert_contains(ran.err, "failed while both sides ran at once, but never");
    assert_rows(gate(PASSES, "fixed-count", ""), 0, 2);
}

static void a_failure_before_any_timing_counts(void **state) {
    (void)state;
    struct ran ran = gate(BROKEN, "fails-at-first", "");
    assert_contains(ran.out, "head: wrong result");
    gate(BROKEN, "head-crashes-in-main", "");
    gate(UNDECIDED, "base-crashes-in-main", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_failure_counts_where_the_head_has_it),
        scratch_test(a_failure_counts_however_it_hides),
        scratch_test(the_innocent_are_not_blamed),
        scratch_test(a_failure_before_any_timing_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
