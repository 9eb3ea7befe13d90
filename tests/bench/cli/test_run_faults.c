// `bench run` from end to end, when something goes wrong.
#include "bench/base/memory.h"
#include "tests/bench/cli/run_report.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

#define PLUGIN FIXTURE_DIR "/faulty_plugin.so"

// faulty_variant.c goes wrong on the second of these cases.
static struct ran run_faulty(const char *fault) {
    write_text("it's here.txt", "1 1\n3\n1 1\n7\n");
    setenv("FAULT", fault, 1);
    return run_program("", WORDS(format_text("%s/faulty-bench", FIXTURE_DIR), "--problem",
                                 "surface", "--input", "it's here.txt", "--threads", "1", BRIEFLY,
                                 "--csv", "r.csv"));
}

static void assert_only_edges_failed(enum row_status status, const char *detail) {
    const struct report *report = read_report("r.csv");
    const struct row *row = row_of(report, "edges");
    assert_int_equal(row->status, status);
    assert_contains(row->detail, detail);
    assert_true(isnan(row->median_ns) != 0);
    assert_int_equal(count_rows(report, ROW_OK), report->count - 1);
}

static void a_wrong_variant_is_caught_and_can_be_shown_again(void **state) {
    (void)state;
    static const char detail[] = "case 2: answered 31, but neighbours answers 30";
    struct ran ran = run_faulty("always");
    assert_exit(ran, 3);
    assert_only_edges_failed(ROW_WRONG, detail);
    const char *command = strstr(ran.err, FIXTURE_DIR);
    assert_non_null(command);
    while (command[-1] != ' ') {
        command--;
    }
    struct ran again = run_shell(format_text("%.*s", (int)strcspn(command, "\n"), command));
    assert_exit(again, 3);
    assert_contains(again.err, detail);
}

static void timed_passes_are_checked_too(void **state) {
    (void)state;
    assert_exit(run_faulty("timed"), 3);
    assert_only_edges_failed(ROW_WRONG, "timed pass");
    // It leaves the right answer of the pass before in place, which the poison wipes out.
    assert_exit(run_faulty("idle"), 3);
    assert_only_edges_failed(ROW_WRONG, "timed pass");
}

static void the_others_finish_after_a_crash(void **state) {
    (void)state;
    assert_exit(run_faulty("crash"), 3);
    assert_only_edges_failed(ROW_CRASHED, "case 2: killed by SIGABRT");
}

static void a_users_fault_is_its_rows_status(void **state) {
    (void)state;
    write_text("in.txt", "1 1\n1\n1 1\n3\n");
    assert_exit(run_bench("--problem", "surface", "--input", "in.txt", "--plugin",
                          format_text("%s", PLUGIN), "--name", "writer", "--cmd", "echo 6", "--cmd",
                          "echo six", "--cmd", "exit 9", BRIEFLY, "--csv", "r.csv"),
                3);
    const struct report *report = read_report("r.csv");
    assert_int_equal(count_rows(report, ROW_OK), report->count - 4);
    assert_contains(row_of(report, "writer")->detail, "wrote to its input");
    assert_contains(row_of(report, "echo 6")->detail, "case 2: answered 6, but neighbours");
    assert_int_equal(row_of(report, "echo six")->status, ROW_WRONG);
    assert_int_equal(row_of(report, "exit 9")->status, ROW_CRASHED);
}

static void a_program_is_verified_on_more_cases_than_are_timed(void **state) {
    (void)state;
    write_text("liar", "read line; [ \"$line\" = \"$(cat ninth)\" ] && echo 7 && exit\n"
                       "echo $line | bench solve --problem stones\n");
    struct ran ran = run_shell(
        "bench gen --problem stones --n 900 --batch 9 | tail -n 1 >ninth\n"
        "bench --problem stones --n 900 --limits full --variant simd "
        "--cmd 'sh liar' --cmd 'bench solve --problem stones' --csv r.csv" BRIEFLY_IN_SHELL);
    assert_exit(ran, 3);
    const struct report *report = read_report("r.csv");
    assert_contains(row_of(report, "sh liar")->detail, "case 9: answered 7, but bfs-list");
    assert_contains(ran.err, "--batch 9 ");
    assert_contains(row_of(report, "bench solve --problem stones")->detail, "verified on 1");
    assert_contains(ran.out, "bench check");
}

static void a_command_that_cannot_start_is_a_mistake_of_usage(void **state) {
    (void)state;
    write_text("mine.cpp", "int main() {}\n");
    write_text("data", "");
    assert_exit(run_shell("cp mine.cpp other.cpp && chmod +x other.cpp"), 0);
    const char *const commands[] = {"mine.cpp", "./mine.cpp",      "./other.cpp",     "./absent",
                                    "./data",   "no-such-program", "cd . && ./absent"};
    for (size_t i = 0; i < 2 * COUNT_OF(commands); i++) {
        struct ran ran = run_shell(format_text(
            "bench %s --problem surface --cmd '%s'",
            i % 2 ? "check" : "run --n 2 --batch 1 --no-csv" BRIEFLY_IN_SHELL, commands[i / 2]));
        assert_exit(ran, 2);
        assert_contains(ran.err, "give a source file to --program");
    }
    assert_false(file_exists("results"));
}

static void what_cannot_be_done_is_refused_with_its_cause(void **state) {
    (void)state;
    static const struct {
        const char *options;
        int exit_code;
        const char *cause;
    } cases[] = {
        {"donut --n 0", 2, "--n"},
        {"donut --density 2", 2, "--density"},
        {"donut --n 10000000", 4, "--memory-limit"},
        {"stones --batch 1000000000 --memory-limit 1G", 4, "--memory-limit"},
        {"donut --n 1..1000:1 --m 1..1000:1", 2, "100,000"},
        {"donut --input missing.txt", 2, "missing.txt"},
        {"donut --variant shrnk", 2, "did you mean 'shrink'?"},
        {"donut --variant 'z*'", 2, "choose from bfs-deque, "},
        {"donut --baseline shrnk", 2, "--baseline: unknown name 'shrnk'; did you mean 'shrink'?"},
        {"donut --budget 5", 2, "--repetitions and --budget"},
        {"donut --variant shrnk --cmd true", 2, "did you mean 'shrink'"},
        {"donut --cmd true --name runs", 2, "two contestants are called 'runs'"},
        {"donut --plugin '" PLUGIN "'", 2, "does not define kr_user_donut"},
        {"donut --n 4 --cmd 'touch ran' --csv no/such/r.csv", 4, "no/such/r.csv"},
        {"stones --n 1000000000 --variant bfs-list --no-csv", 4, "every row was skipped"},
        {"surface --n 4 --batch 1 --csv /dev/full", 4, "No space left"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ran ran =
            run_shell(format_text("bench --problem %s" BRIEFLY_IN_SHELL, cases[i].options));
        assert_exit(ran, cases[i].exit_code);
        assert_contains(ran.err, cases[i].cause);
    }
    assert_false(file_exists("ran"));
    assert_int_equal(count_files("results/runs/*.csv", NULL), 0);
}

static void what_is_not_installed_is_named(void **state) {
    (void)state;
    struct ran ran = run_program("", WORDS("env", "PATH=/nowhere", BENCH_PROGRAM, "--problem",
                                           "donut", "--metric", "instructions"));
    assert_exit(ran, 4);
    assert_contains(ran.err, "needs Valgrind");
    // A copy has no modules beside it.
    ran = run_shell(
        "mkdir bin && cp \"$(command -v bench)\" bin && bin/bench --problem donut --peers");
    assert_exit(ran, 4);
    assert_contains(ran.err, "libopencv-imgproc-dev");
}

// The command answers the first workload, and waits for ever on the second.
static void assert_signal_keeps_the_first_workload(int signal_number) {
    write_text("a.txt", "1 1\n1\n");
    write_text("b.txt", "1 2\n1 1\n");
    struct started started = start_bench(
        "--problem", "surface", "--input", "a.txt", "--input", "b.txt", "--variant", "edges",
        "--cmd", "read n m; [ $m = 1 ] || { echo waiting >sign; sleep 600; }; echo 6", "--name",
        "mine", BRIEFLY, "--csv", "r.csv");
    await_text("sign", "waiting");
    kill(-started.pid, signal_number);
    assert_exit(finish_program(started), 128 + signal_number);
    const struct report *report = read_report("r.csv");
    assert_int_equal(count_rows(report, ROW_OK), report->count);
    assert_string_equal(row_of(report, "mine")->input, "a.txt");
    // Only an orderly stop can also save the second workload's kernel.
    assert_int_equal(report->count, signal_number == SIGKILL ? 3 : 4);
}

static void ctrl_c_keeps_the_finished_rows(void **state) {
    (void)state;
    assert_signal_keeps_the_first_workload(SIGINT);
}

static void kill_9_keeps_the_finished_workloads(void **state) {
    (void)state;
    assert_signal_keeps_the_first_workload(SIGKILL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_wrong_variant_is_caught_and_can_be_shown_again),
        scratch_test(timed_passes_are_checked_too),
        scratch_test(the_others_finish_after_a_crash),
        scratch_test(a_users_fault_is_its_rows_status),
        scratch_test(a_program_is_verified_on_more_cases_than_are_timed),
        scratch_test(a_command_that_cannot_start_is_a_mistake_of_usage),
        scratch_test(what_cannot_be_done_is_refused_with_its_cause),
        scratch_test(what_is_not_installed_is_named),
        scratch_test(ctrl_c_keeps_the_finished_rows),
        scratch_test(kill_9_keeps_the_finished_workloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
