// The gate on the programs of behaviours.cpp.
#include "bench/os/machine.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>

#define OLD FIXTURE_DIR "/behaviours-old"
#define NEW FIXTURE_DIR "/behaviours-new"

// For a benchmark that really computes, where the length of its samples is not what is tested.
#define BRIEFLY "--min-time 0.002 "

enum exit_code { PASSES = 0, SLOWER = 1, BROKEN = 3, UNDECIDED = 4 };

static struct ran expect(enum exit_code expected, const char *script) {
    struct ran ran = run_shell(script);
    if (ran.exit_code != (int)expected) {
        fail_msg("exit %d, not %d, from %s\n%s%s", ran.exit_code, expected, script, ran.err,
                 ran.out);
    }
    return ran;
}

// The CSV is on standard output, and the table on standard error.
static struct ran gate(enum exit_code expected, const char *behaviour, const char *options) {
    return expect(expected,
                  format_text("BEHAVIOUR=%s bench gate --csv - --gbench '" OLD "' '" NEW "' %s",
                              behaviour, options));
}

static void assert_rows(struct ran ran, size_t slower, size_t same) {
    assert_int_equal(count_occurrences(ran.out, ",slower,"), slower);
    assert_int_equal(count_occurrences(ran.out, ",same,"), same);
    assert_int_equal(count_occurrences(ran.out, ",kernel,"), slower + same);
}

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

static void one_row_of_many_is_found_and_shown_first(void **state) {
    (void)state;
    struct ran ran = gate(SLOWER, "many", "");
    assert_rows(ran, 1, 20);
    const char *first = strstr(ran.err, "row/");
    assert_ptr_equal(first, strstr(ran.err, "row/17/"));
    assert_contains(ran.err, "Overall: +0.5% (+0.2 to +0.7), the geometric mean of 21 rows.");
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
    assert_rows(gate(PASSES, "min-time", "--filter job --time-limit 0.1"), 0, 1);
}

static void rows_that_were_not_compared_are_counted(void **state) {
    (void)state;
    struct ran ran = gate(PASSES, "renamed", "");
    assert_contains(ran.err, "; 2 rows were not compared.\n");
}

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

static void a_failure_before_any_timing_counts(void **state) {
    (void)state;
    struct ran ran = gate(BROKEN, "fails-at-first", "");
    assert_contains(ran.out, "head: wrong result");
    gate(BROKEN, "head-crashes-in-main", "");
    gate(UNDECIDED, "base-crashes-in-main", "");
}

static void the_overall_change_rests_on_all_pairs(void **state) {
    (void)state;
    assert_contains(gate(SLOWER, "fast-at-first", "").err, "Overall: +100.0% (");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_slowdown_is_found_however_it_is_listed),
        scratch_test(a_slowdown_is_found_however_it_hides),
        scratch_test(threads_are_not_held_to_one_cpu),
        scratch_test(threads_without_cpus_get_a_warning),
        scratch_test(one_row_of_many_is_found_and_shown_first),
        scratch_test(different_benchmarks_never_run_at_once),
        scratch_test(what_the_library_does_around_a_benchmark_is_not_the_benchmarks),
        scratch_test(what_a_program_prints_or_adopts_does_no_harm),
        scratch_test(the_users_locale_does_no_harm),
        scratch_test(a_benchmarks_own_least_time_does_not_trip_the_limit),
        scratch_test(rows_that_were_not_compared_are_counted),
        scratch_test(a_failure_counts_where_the_head_has_it),
        scratch_test(a_failure_counts_however_it_hides),
        scratch_test(the_innocent_are_not_blamed),
        scratch_test(threaded_times_of_two_versions_are_made_alike),
        scratch_test(sides_that_cannot_differ_get_a_warning),
        scratch_test(a_failure_before_any_timing_counts),
        scratch_test(the_overall_change_rests_on_all_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
