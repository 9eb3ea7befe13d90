// The whole gate, on two builds of which one has a slower kernel.
#include "tests/support/program.h"

#define SLOW_BENCH FIXTURE_DIR "/slow-bench"
#define ROWS                                                                                       \
    " --problem surface --n 32 --batch 2 --variant edges,neighbours --min-time 0.0001 "            \
    "--threshold 900 --csv -"

static void only_the_slower_kernel_fails_the_gate(void **state) {
    (void)state;
    struct ran ran = run_shell(SLOW_BENCH " gate --base " BENCH_PROGRAM ROWS " >gate.csv");
    assert_exit(ran, 1);
    assert_contains(run_shell("grep ,edges, gate.csv").out, ",slower,");
    assert_contains(run_shell("grep ,neighbours, gate.csv").out, ",same,");
}

static void the_other_way_round_it_is_faster(void **state) {
    (void)state;
    struct ran ran = run_shell("bench gate --base " SLOW_BENCH ROWS);
    assert_exit(ran, 0);
    assert_int_equal(count_occurrences(ran.out, ",faster,"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_the_slower_kernel_fails_the_gate),
        scratch_test(the_other_way_round_it_is_faster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
