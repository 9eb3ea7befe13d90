// `bench --commands`. No test depends on how long a command takes.
#include "tests/bench/cli/run_report.h"

#include <math.h>

#define race(...) run_bench("--commands", __VA_ARGS__, BRIEFLY, "--csv", "race.csv")

static void rows_that_print_the_same_as_the_first_are_ok(void **state) {
    (void)state;
    struct ran ran = race("echo a", "echo a", "printf 'a\\n'", "echo other");
    assert_exit(ran, 0);
    assert_contains(ran.out, "echo other ?");
    assert_contains(ran.out, "The outputs differ");
    const struct report *report = read_report("race.csv");
    assert_int_equal(count_rows(report, ROW_OK), 3);
    assert_int_equal(row_of(report, "echo a #2")->output_bytes, 2);
    const struct row *row = row_of(report, "echo other");
    assert_int_equal(row->status, ROW_UNVERIFIED);
    assert_int_equal(row->output_bytes, 6);
    assert_string_equal(row->baseline, "echo a");
    assert_true(row->speedup > 0 && row->memory_bytes > 0);
    assert_true(fabs(row->user_ns + row->system_ns - row->cpu_ns) <= 1e-6 * row->cpu_ns);
    assert_contains(run_bench("report", "race.csv").out, "echo other ?");
}

static void same_output_holds_every_run_to_the_first_command(void **state) {
    (void)state;
    assert_contains(race("echo a", "echo  a", "--same-output").out, "All commands print the same");
    struct ran ran = race("echo a", "echo b", "echo a >>log; cat log", "--same-output");
    assert_exit(ran, 3);
    assert_contains(ran.out, "echo b: wrong: its output differs from that of echo a");
    assert_contains(ran.out, "wrong: its output changes from run to run");
}

static void parameters_multiply_only_the_commands_that_use_them(void **state) {
    (void)state;
    struct ran ran = race("echo {a}{b}", "echo {b} '{c}'", "--name", "named", "true", "--param",
                          "a=0..4:2", "--param", "b=../x,{a}");
    assert_exit(ran, 0);
    assert_contains(ran.out, "\necho {a}{b}\na=0,b=../x ");
    const struct report *report = read_report("race.csv");
    assert_int_equal(report->count, 3 * 2 + 2 + 1);
    assert_string_equal(row_of(report, "echo 4{a}")->shape, "a=4,b={a}");
    assert_string_equal(row_of(report, "echo 4{a}")->flags, "echo {a}{b}");
    assert_int_equal(row_of(report, "named b=../x")->output_bytes, strlen("../x {c}\n"));
    assert_string_equal(row_of(report, "true")->shape, "");
}

static void prepare_runs_before_every_run_in_the_folder(void **state) {
    (void)state;
    assert_exit(run_shell("mkdir in"), 0);
    assert_exit(race("cat made && rm made", "--name", "{n}", "--prepare",
                     "seq {n} >made; echo >>../log", "--cwd", "in", "--param", "n=1..2"),
                0);
    assert_int_equal(row_of(read_report("race.csv"), "2")->output_bytes, 4);
    assert_string_equal(run_shell("wc -l <log").out, "4\n");
}

static void memory_is_of_the_timed_runs(void **state) {
    (void)state;
    assert_exit(race("[ -e seen ] || dd if=/dev/zero of=/dev/null bs=64M count=1; touch seen",
                     "--name", "first", "dd if=/dev/zero of=/dev/null bs=64M count=1", "--name",
                     "always"),
                0);
    const struct report *report = read_report("race.csv");
    assert_in_range(row_of(report, "first")->memory_bytes, 1, (64 << 20) - 1);
    assert_true(row_of(report, "always")->memory_bytes >= 64 << 20);
}

static void an_input_gives_a_speed_and_is_part_of_the_key(void **state) {
    (void)state;
    assert_exit(run_shell("seq 1000 >data"), 0);
    struct ran ran = race("head -c {n}", "--param", "n=1000..3000:1000", "--input", "data",
                          "--html", "race.html");
    assert_contains(ran.out, "MB/s");
    const struct row *row = row_of(read_report("race.csv"), "head -c 2000");
    assert_int_equal(row->output_bytes, 2000);
    assert_int_equal(llround(row->mean_ns / row->ns_per_item), 3893);
    assert_string_equal(run_shell("grep -o '<h3>Time [ab].*</h3>' race.html").out,
                        "<h3>Time against output</h3>\n<h3>Time by n</h3>\n");
    assert_exit(run_shell("cp race.csv old.csv; seq 2000 >data"), 0);
    assert_exit(run_bench("compare", "old.csv", "race.csv"), 0);
    assert_exit(race("head -c 2000", "--input", "data"), 0);
    assert_exit(run_bench("compare", "old.csv", "race.csv"), 4);
}

static void ok_exit_lists_the_statuses_that_are_no_failure(void **state) {
    (void)state;
    assert_exit(race("false", "true"), 3);
    assert_string_equal(row_of(read_report("race.csv"), "true")->baseline, "true");
    assert_exit(race("false", "true", "exit 2", "--ok-exit", "1,2"), 0);
    assert_exit(race("exit 3", "--ok-exit", "0..2"), 3);
    assert_exit(race("kill -HUP $$", "--ok-exit", "1"), 3);
    assert_exit(race("sh -c 'kill -SEGV $$' | grep x", "--ok-exit", "1"), 3);
    assert_exit(race("true", "--prepare", "false", "--ok-exit", "1"), 3);
    assert_exit(run_bench("gate", "--commands", "false", "exit 1", "--ok-exit", "1", "--threshold",
                          "100000"),
                0);
    assert_exit(run_shell("echo 1 1 1 >case; bench --problem stones --input case --variant gcd "
                          "--cmd 'echo 1; exit 7' --ok-exit 7 --no-csv" BRIEFLY_IN_SHELL),
                0);
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--commands", "--commands needs commands"},
        {"--problem donut true", "to race commands, add --commands"},
        {"--problem donut --param a=1", "--param goes with --commands"},
        {"--commands true --n 5", "--n does not go with --commands"},
        {"--commands true ' '", "a command is empty"},
        {"--commands true --param a=1", "no command has {a}"},
        {"--commands 'echo {a}' --param a", "expected NAME=LIST"},
        {"--commands 'echo {a}' --param a=1 --param a=2", "a is given twice"},
        {"--commands 'echo {a}' --param a=9..1:1", "runs backward"},
        {"--commands 'echo {a}{b}' --param a=1..99:1 --param b=1..99:1", "at most 1000 commands"},
        {"--commands true --baseline ture", "did you mean 'true'"},
        {"--commands true --cwd nowhere", "nowhere"},
        {"--commands true --ok-exit 256", "from 0 to 255"},
        {"--commands 'cat notes.md' --markdown notes.md", "notes.md"},
    };
    assert_exit(run_shell("touch notes.md"), 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ran ran = run_shell(format_text("bench %s --no-csv", cases[i][0]));
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(rows_that_print_the_same_as_the_first_are_ok),
        scratch_test(same_output_holds_every_run_to_the_first_command),
        scratch_test(parameters_multiply_only_the_commands_that_use_them),
        scratch_test(prepare_runs_before_every_run_in_the_folder),
        scratch_test(memory_is_of_the_timed_runs),
        scratch_test(an_input_gives_a_speed_and_is_part_of_the_key),
        scratch_test(ok_exit_lists_the_statuses_that_are_no_failure),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
