// The harmless habits of the programs of behaviours.cpp, and their threads.
#include "bench/os/machine.h"
#include "tests/bench/engine/gate/behaviours.h"

#include <stdlib.h>
#include <string.h>

static void threads_are_not_held_to_one_cpu(void **state) {
    (void)state;
    if (machine_threads() < 2) {
        skip();
    }
    assert_rows(gate(SLOWER, "parallel", ""), 1, 1);
}

static void threads_without_cpus_get_a_warning(void **state) {
    (void)state;
    struct ran ran = expect(
        PASSES,
        "cpu=$(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/self/status)\n"
        "BEHAVIOUR=crowded taskset -c $cpu bench gate --filter job --threshold 1e6 --min-time 0.02 "
        "--gbench '" OLD "' '" NEW "'");
    assert_contains(ran.out, "1 row with threads had to wait for CPUs");
}

static void different_benchmarks_never_run_at_once(void **state) {
    (void)state;
    assert_rows(gate(SLOWER, "computes", BRIEFLY "--threshold 400"), 1, 3);
    assert_exit(run_shell("grep -q 2 company && ! grep -q '[3-9]' company"), 0);
}

static void what_the_library_does_around_a_benchmark_is_not_the_benchmarks(void **state) {
    (void)state;
    struct ran ran = gate(PASSES, "forks-in-main", "--filter job");
    assert_rows(ran, 0, 1);
    assert_contains(ran.out, ",1000000,1000000,");
    need_valgrind("true");
    ran = gate(SLOWER, "memory-manager", "--filter job --metric instructions");
    assert_rows(ran, 1, 0);
    const char *count = strstr(ran.out, ",instructions,") + strlen(",instructions,");
    assert_in_range(strtol(count, NULL, 10), 2000, 10000);
}

static void what_a_program_prints_or_adopts_does_no_harm(void **state) {
    (void)state;
    assert_rows(gate(PASSES, "seed", "--strict"), 0, 1);
    assert_rows(gate(PASSES, "raw-bytes", "--strict"), 0, 2);
    struct ran ran = gate(PASSES, "stream-locale", "--strict");
    assert_rows(ran, 0, 1);
    assert_contains(ran.out, ",5432500000,5432500000,");
}

static void the_users_locale_does_no_harm(void **state) {
    (void)state;
    if (run_shell("localedef -i de_DE -f ISO-8859-1 ./de_DE").exit_code != 0) {
        skip();
    }
    // glibc leaks its copy of LOCPATH.
    struct ran ran = gate(
        PASSES, "user-locale LOCPATH=$PWD LC_ALL=de_DE LSAN_OPTIONS=detect_leaks=0", "--strict");
    assert_rows(ran, 0, 1);
    assert_contains(ran.out, ",5432500000,5432500000,");
}

static void a_benchmarks_own_least_time_does_not_trip_the_limit(void **state) {
    (void)state;
    assert_rows(gate(PASSES, "min-time", "--filter job --time-limit 2"), 0, 1);
}

static void rows_that_were_not_compared_are_counted(void **state) {
    (void)state;
    struct ran ran = gate(PASSES, "renamed", "");
    assert_contains(ran.err, "; 2 rows were not compared.\n");
}

static void threaded_times_of_two_versions_are_made_alike(void **state) {
    (void)state;
    // The head only poses as 1.9, which needs a library that does not name its own version.
    if (strstr(run_shell("'" OLD "' --benchmark_format=json").out, "library_version") != NULL) {
        skip();
    }
    struct ran ran = gate(PASSES, "version-1.9", "");
    assert_rows(ran, 0, 2);
    assert_contains(ran.err, "older than 1.9.0");
    assert_contains(gate(PASSES, "no-version", "").err, "does not tell its version");
}

static void sides_that_cannot_differ_get_a_warning(void **state) {
    (void)state;
    assert_int_equal(count_occurrences(gate(PASSES, "plain", "").err, "same bytes"), 0);
    assert_contains(expect(PASSES, "cp '" OLD "' copy && bench gate --gbench '" OLD "' copy").out,
                    "The two sides are the same bytes");
    write_text("work.c", "int work;\n");
    struct ran ran = expect(PASSES, "cc -shared -fPIC -o libwork.so work.c && "
                                    "LD_PRELOAD=$PWD/libwork.so "
                                    "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 "
                                    "bench gate --gbench '" OLD "' '" NEW "'");
    assert_contains(ran.out, "Both sides load");
    assert_contains(ran.out, "libwork.so");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(threads_are_not_held_to_one_cpu),
        scratch_test(threads_without_cpus_get_a_warning),
        scratch_test(different_benchmarks_never_run_at_once),
        scratch_test(what_the_library_does_around_a_benchmark_is_not_the_benchmarks),
        scratch_test(what_a_program_prints_or_adopts_does_no_harm),
        scratch_test(the_users_locale_does_no_harm),
        scratch_test(a_benchmarks_own_least_time_does_not_trip_the_limit),
        scratch_test(rows_that_were_not_compared_are_counted),
        scratch_test(threaded_times_of_two_versions_are_made_alike),
        scratch_test(sides_that_cannot_differ_get_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
