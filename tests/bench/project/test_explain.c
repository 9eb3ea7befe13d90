// --explain from sampled time.
#include "tests/bench/project/gating.h"

#include "bench/engine/explain.h"

#include <string.h>

#define COSTS FIXTURE_DIR "/project-costs"

static struct profile functions, stacks;

static void take(struct trace *trace) {
    profile_free(&functions);
    profile_free(&stacks);
    profile_add_samples(trace, &stacks, &functions);
    trace_free(trace);
}

static void sample(enum trace_kind kind, const char *command) {
    struct trace trace = {.kind = kind};
    struct process_result result;
    assert_true(process_run(&(struct process_spec){WORDS("sh", "-c", command), .trace = &trace},
                            NULL, &result, &(struct failure){0}));
    assert_true(process_succeeded(&result));
    process_result_free(&result);
    take(&trace);
}

// Of the functions whose names start and end so.
static long milliseconds(const char *start, const char *end) {
    double ns = 0;
    for (size_t i = 0; i < functions.count; i++) {
        const char *name = functions.functions[i].name;
        if (strncmp(name, start, strlen(start)) == 0 && strlen(name) >= strlen(end) &&
            strcmp(name + strlen(name) - strlen(end), end) == 0) {
            ns += functions.functions[i].cost;
        }
    }
    return lround(ns / 1e6);
}

static void every_cost_goes_to_the_programs_own_function(void **state) {
    (void)state;
    sample(TRACE_TIME, COSTS " cmena | cat; true");
    assert_in_range(milliseconds("compute", ""), 10, 250);
    assert_in_range(milliseconds("clear → ", ""), 10, 250);
    assert_in_range(milliseconds("emit → ", ", in the kernel"), 10, 250);
    assert_true(milliseconds("nap → usleep, asleep", "") > 0);
    assert_true(milliseconds("await_event → epoll_wait, asleep", "") > 0);
    // The shell, cat and the idle thread have waited for half a second each.
    assert_in_range(milliseconds("idle", "") + milliseconds(NO_SYMBOL, "asleep"), 0, 100);
}

static void a_write_to_a_full_pipe_is_finished(void **state) {
    (void)state;
    sample(TRACE_TIME, "{ " COSTS " wwww || echo cut; } | { sleep 0.05; wc -c >count; }");
    assert_string_equal(run_shell("cat count").out, "16777216\n");
}

static void other_long_transfers_are_finished(void **state) {
    (void)state;
    sample(TRACE_TIME, "{ " COSTS " vv || echo cut; } | { sleep 0.05; cksum >sampled; }");
    assert_exit(run_shell(COSTS " vv | cksum | cmp - sampled"), 0);
    sample(TRACE_TIME, "for way in sss rrr; do " COSTS " $way; echo $?; done >statuses");
    assert_string_equal(run_shell("cat statuses").out, "0\n0\n");
}

static void only_a_benchmarks_timed_loop_counts(void **state) {
    (void)state;
    // The work is fixed, since on a busy machine the library stops short of its least CPU time.
    write_text("steps", "50000000 loop");
    sample(TRACE_TIMED_LOOPS,
           MARKS " --benchmark_filter=loop --benchmark_min_time=0.001 --benchmark_repetitions=3");
    assert_true(milliseconds("spin", "") > 10);
    assert_int_equal(milliseconds("set_up", ""), 0);
    // Each iteration pauses for 3,000 times as many steps as are timed.
    write_text("steps", "300000 loop");
    sample(TRACE_TIMED_LOOPS, "timeout 0.3 " MARKS " --benchmark_filter=paused; true");
    assert_in_range(milliseconds("spin", ""), 0, 10);
}

static void names_are_plain_and_match_between_builds(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"+main\n+pack.constprop.0.isra.0\n", "pack"},
        {"+_ZN3fmt6bufferIcE6appendIcEEvPKT_S5_.cold\n", "fmt::buffer::append"},
        {"+_ZN12_GLOBAL__N_14scanEi\n-write@@GLIBC_2.2.5\n-inner\n" FRAME_KERNEL,
         "scan → write, in the kernel"},
        {"+_ZNK3BoxltERKS_\n", "Box::operator<"},
        {"+_ZZNK3Box4openEvENKUlvE_clEv\n", "Box::open::{lambda#1}::operator"},
        {"+load\n+_ZNSt6vectorIiSaIiEE9push_backERKi\n-memmove\n", "load → std::vector::push_back"},
        {"+sort\n-qsort\n+by_size\n", "by_size"},
        {"-clone3\n-start_thread\n-" NO_SYMBOL " in libz.so\n", NO_SYMBOL " in libz.so"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace trace = {.kind = TRACE_TIME};
        trace_add_time(&trace, cases[i][0], 1);
        take(&trace);
        assert_string_equal(functions.functions[0].name, cases[i][1]);
    }
}

static void what_has_grown_is_named_before_what_has_shrunk(void **state) {
    (void)state;
    struct function_count base[] = {{"gone", 900}, {"grown", 100}, {"steady", 5000}};
    struct function_count head[] = {{"grown", 300}, {"new", 500}, {"steady", 5010}};
    struct phrase text = explain_describe(&(struct profile){base, .count = 3},
                                          &(struct profile){head, .count = 3}, METRIC_INSTRUCTIONS);
    assert_string_equal(text.text, "new +500 (new); grown +200 (+200.0%); gone -900 (gone)");
}

// Takes 100 s to start, and shows no stack in its first turn.
static bool sample_late(struct contestant *self, const struct task *task, uint64_t passes,
                        struct attempt *attempt, struct failure *failure) {
    (void)self, (void)passes, (void)failure;
    static int turns;
    *attempt = (struct attempt){.status = task->seconds_left < 100 ? ROW_TIMEOUT : ROW_OK};
    if (attempt->status == ROW_OK && ++turns > 2) {
        trace_add_time(task->trace, "+work\n", 1e9);
    }
    return true;
}

static void a_far_faster_side_has_time_to_start_and_to_try_again(void **state) {
    (void)state;
    struct contestant contestant = {.type = &(struct contestant_type){.sample = sample_late}};
    struct row_state rows[2] = {{.contestant = &contestant}, {.contestant = &contestant}};
    samples_add(&rows[0].samples, &(double){1e3}, 1, 1);
    samples_add(&rows[1].samples, &(double){1e6}, 1, 1);
    struct explained_row sides[] = {{.row = &rows[0]}, {.row = &rows[1]}};
    assert_true(explain_sample(sides, 2, NULL, (struct effort){1, 0, 1000}, &(struct failure){0}));
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(sides[i].attempt.status, ROW_OK);
        assert_string_equal(sides[i].functions.functions[0].name, "work");
        profile_free(&sides[i].functions);
        profile_free(&sides[i].stacks);
        samples_free(&rows[i].samples);
    }
}

static void a_gate_names_a_sleep_without_valgrind_and_draws_it(void **state) {
    (void)state;
    struct ran ran =
        run_shell("PATH=/nowhere " BENCH_PROGRAM " gate --commands '" COSTS " \"\"' '" COSTS
                  " n' --threshold 100 --explain --html gate.html" UNWRAPPED);
    assert_exit(ran, 1);
    // On a busy machine, its wait in the kernel after the sleep may come first.
    assert_contains(ran.out, "time moved most in nap → usleep, ");
    assert_contains(ran.out, "nap → usleep, asleep +");
    assert_contains(run_shell("grep '^<div class=\"flame\">' gate.html").out, ">nap +");
}

static void a_gate_names_a_kernel(void **state) {
    (void)state;
    struct ran ran =
        run_shell(FIXTURE_DIR "/slow-bench gate --base " BENCH_PROGRAM
                              " --problem surface --n 32 --batch 2 --variant edges "
                              "--threads 1 --min-time 0.001 --threshold 900 --explain" UNWRAPPED);
    assert_exit(ran, 1);
    assert_contains(ran.out, "time moved most in ");
    assert_contains(ran.out, " kr_surface_edges +"); // second where its loops are not inlined
}

static void a_race_says_where_time_goes_without_valgrind(void **state) {
    (void)state;
    struct ran ran =
        run_shell("PATH=/nowhere " BENCH_PROGRAM " --problem donut --n 100 --batch 1 "
                  "--variant bfs-array --threads 1 --repetitions 1 --no-csv --explain" UNWRAPPED);
    assert_exit(ran, 0);
    assert_contains(ran.out, "bfs-array: its time goes to kr_donut_bfs_array");
}

static void only_explaining_needs_libdw(void **state) {
    (void)state;
    write_text("libdw.so.1", "");
    struct ran ran = run_shell("LD_LIBRARY_PATH=$PWD bench --commands '(true &); sleep 0.05' "
                               "--repetitions 1 --no-csv --explain" UNWRAPPED);
    assert_exit(ran, 0);
    assert_contains(ran.out, "libdw is not installed");
}

static void a_race_of_commands_says_so_too(void **state) {
    (void)state;
    struct ran ran = run_shell("bench --commands '" COSTS " n' '" COSTS " a' "
                               "--prepare true --repetitions 1 --no-csv --explain" UNWRAPPED);
    assert_exit(ran, 0);
    assert_contains(ran.out, "nap → usleep");
    assert_contains(ran.out, "await_event → epoll_wait");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_cost_goes_to_the_programs_own_function),
        scratch_test(a_write_to_a_full_pipe_is_finished),
        scratch_test(other_long_transfers_are_finished),
        scratch_test(only_a_benchmarks_timed_loop_counts),
        scratch_test(names_are_plain_and_match_between_builds),
        scratch_test(what_has_grown_is_named_before_what_has_shrunk),
        scratch_test(a_far_faster_side_has_time_to_start_and_to_try_again),
        scratch_test(a_gate_names_a_sleep_without_valgrind_and_draws_it),
        scratch_test(a_gate_names_a_kernel),
        scratch_test(a_race_says_where_time_goes_without_valgrind),
        scratch_test(only_explaining_needs_libdw),
        scratch_test(a_race_of_commands_says_so_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
