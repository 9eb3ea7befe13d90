#include "tests/support/program.h"

#include <stdlib.h>

static const char OLD[] = FIXTURE_DIR "/marks-old";
static const char NEW[] = FIXTURE_DIR "/marks-new";

#define gate(...) run_bench("gate", "--csv", "-", "--gbench", OLD, NEW, __VA_ARGS__)

static void each_benchmark_gets_its_verdict(void **state) {
    (void)state;
    assert_int_equal(setenv("BENCHMARK_LIST_TESTS", "true", 1), 0);
    struct ran ran = gate("--filter", "-fails");
    assert_int_equal(unsetenv("BENCHMARK_LIST_TESTS"), 0);
    assert_exit(ran, 1);
    assert_contains(ran.out, ",slower,no,time_ns,10000000,11000000,10,9.99");
    assert_contains(ran.out, "steady<char[2]>(a+b){}");
    assert_int_equal(count_occurrences(ran.out, ",same,"), 1);
    assert_int_equal(count_occurrences(ran.out, ",new,"), 1);
    assert_int_equal(count_occurrences(ran.out, ",missing,"), 1);
    assert_int_equal(count_occurrences(ran.out, ",time_ns,"), 4);
}

static void allow_and_strict_decide_the_exit(void **state) {
    (void)state;
    assert_exit(gate("--filter", "grows|dropped", "--allow", "gro*"), 0);
    assert_exit(gate("--filter", "grows|dropped", "--threshold", "15", "--strict"), 4);
}

static void the_time_limit_is_not_for_listing(void **state) {
    (void)state;
    write_text("slow", format_text("#!/bin/sh\ncase $* in *list_tests*) sleep 0.3; esac\n"
                                   "exec '%s' \"$@\"\n",
                                   NEW));
    struct ran ran = run_shell(format_text("chmod +x slow; bench gate --gbench '%s' ./slow "
                                           "--filter grows --time-limit 0.2 --csv -",
                                           OLD));
    assert_contains(ran.out, "grows");
}

static void a_benchmark_that_fails_is_exit_3(void **state) {
    (void)state;
    struct ran ran = gate("--filter", "fails");
    assert_exit(ran, 3);
    assert_contains(ran.out, "base: the disk is gone");
    assert_int_equal(count_occurrences(ran.out, ",crashed,"), 2);
}

static void nothing_to_compare_is_no_pass(void **state) {
    (void)state;
    assert_exit(gate("--filter", "added|dropped"), 4);
    assert_exit(gate("--filter", "grows", "--budget", "0.000001"), 4);
    struct ran ran = gate("--filter", "nothing");
    assert_exit(ran, 4);
    assert_contains(ran.err, "matches --filter");
}

static void shards_split_the_benchmarks(void **state) {
    (void)state;
    struct ran ran = gate("--filter", "added|dropped", "--shard", "2/2");
    assert_contains(ran.out, "dropped");
    assert_int_equal(count_occurrences(ran.out, "\n"), 1 + 1);
}

static void mistakes_are_named(void **state) {
    (void)state;
    struct ran ran = gate("--filter", "(");
    assert_exit(ran, 2);
    assert_contains(ran.err, "--filter");
    ran = run_bench("gate", "--gbench", OLD, BENCH_PROGRAM);
    assert_exit(ran, 2);
    assert_contains(ran.err, "does not list its benchmarks");
    assert_exit(gate("--n", "5"), 2);
    assert_exit(gate("--metric", "memory"), 2);
    assert_exit(run_bench("gate", "--gbench", OLD), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_benchmark_gets_its_verdict),
        scratch_test(allow_and_strict_decide_the_exit),
        scratch_test(the_time_limit_is_not_for_listing),
        scratch_test(a_benchmark_that_fails_is_exit_3),
        scratch_test(nothing_to_compare_is_no_pass),
        scratch_test(shards_split_the_benchmarks),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
