// gate --commands. Thresholds are so far from the true changes that no load can alter a verdict.
#include "bench/contestants/kinds.h"
#include "tests/bench/project/gating.h"

static void a_command_that_waits_longer_is_slower(void **state) {
    (void)state;
    struct ran ran = run_shell(
        "bench gate --commands 'sleep 0.001' 'sleep 0.1 # <b>' --threshold 100 --html gate.html");
    assert_exit(ran, 1);
    assert_contains(read_text("gate.html"), "sleep 0.1 # &lt;b&gt;");
    assert_int_equal(count_occurrences(read_text("gate.html"), "# <b>"), 0);
}

static void only_plain_words_go_without_a_shell(void **state) {
    (void)state;
    assert_true(shell_is_simple("./prog --level=3 data/a.txt"));
    assert_true(shell_is_simple("sleep 1"));
    const char *others[] = {"A=1 ./prog", "./prog >out", "cd x",
                            "./prog *",   "./a 'b c'",   "./a\n./b"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        assert_false(shell_is_simple(others[i]));
    }
}

static void a_failure_on_either_side_is_exit_3(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"true 'echo no luck >&2; exit 7'", "head: exited with status 7; standard error: no luck"},
        {"'exit 7' true", "base: exited with status 7"},
        {"true ./absent", "./absent: "},
        {"true 'sleep 600' --time-limit 1", "--time-limit"},
        {"true true --prepare false", "--prepare exited with status 1"},
        {"true 'test ! -e ran && touch ran'", "head: exited with status 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct ran ran = run_shell(format_text("bench gate --csv - --commands %s", cases[i][0]));
        assert_exit(ran, 3);
        assert_contains(ran.out, cases[i][1]);
    }
}

static void output_is_compared_to_its_last_byte(void **state) {
    (void)state;
    assert_exit(
        run_shell("bench gate --commands 'seq 500000' 'seq 1 500000' --same-output" ANY_SPEED), 0);
    assert_exit(run_shell("bench gate --commands 'seq 500000' 'seq 500001' --same-output"), 3);
    struct ran ran = run_shell("bench gate --commands 'seq 3' 'seq 1 2 3' --same-output --csv -");
    assert_exit(ran, 3);
    assert_contains(ran.out, "line 2 of its output has '3', but the base's has '2'");
    ran = run_shell("bench gate --commands 'seq 3' 'seq 1 2 3'" ANY_SPEED);
    assert_exit(ran, 0);
    assert_contains(ran.out, "--same-output");
}

static void prepare_runs_untimed_before_each_run(void **state) {
    (void)state;
    struct ran ran =
        run_shell("mkdir here && bench gate --commands 'rm token' 'rm token' --cwd here "
                  "--prepare 'sleep 0.04; touch token' --json gate.json" ANY_SPEED);
    assert_exit(ran, 0);
    assert_true(first_row("base") < 40e6);
}

static void threads_are_not_held_to_one_cpu(void **state) {
    (void)state;
    assert_exit(run_shell("bench gate --commands '" WORK " 9000000 0 1' '" WORK
                          " 9000000 0 1 >/dev/null'" ANY_SPEED),
                0);
    assert_string_equal(run_shell("sort -u cpus").out,
                        run_shell("env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc").out);
}

static void rows_can_have_their_own_threshold(void **state) {
    (void)state;
    const char *gate = "bench gate --commands 'sleep 0.001' 'sleep 0.1'";
    struct ran ran = run_shell(format_text(
        "%s --threshold-for '*=1' --threshold-for 'sleep*=1e6' --threshold-for slep=1", gate));
    assert_exit(ran, 0);
    assert_contains(ran.out, "slep=1 matches no row");
    assert_exit(run_shell(format_text("%s --threshold-for 'sleep*=100'" ANY_SPEED, gate)), 1);
}

static void mistakes_are_named(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"--commands true", "needs two commands"},
        {"--commands true ' '", "a command is empty"},
        {"--commands true true --base main", "does not take --base"},
        {"--commands true true --cwd absent", "--cwd: absent is not a folder"},
        {"--commands true true --n 5", "takes no workload"},
        {"--commands true true --arg x", "--arg goes with --gbench"},
        {"--commands true true --threshold-for x", "expected GLOB=PERCENT"},
        {"--commands true true --threshold-for x=1..2", "--threshold-for"},
        {"--gbench a b --rename =b", "expected OLD=NEW"},
        {"--gbench a b --metric memory", "does not take --metric memory"},
        {"--gbench a b --same-output", "go with --commands or --cmd"},
        {"--base main --cmd true", "--cmd needs --base REV and --build"},
        {"--base main --build make", "--build needs --cmd"},
        {"--build make --cmd true", "--build needs --base"},
        {"--base main --build make --gbench a b", "needs one executable"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct ran ran = run_shell(format_text("bench gate %s", cases[i][0]));
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
}

static void the_budget_stops_a_long_run(void **state) {
    (void)state;
    const char *sides[] = {"'sleep 300' true", "true 'sleep 300'",
                           "true true --prepare 'sleep 300'"};
    for (size_t i = 0; i < 3; i++) {
        assert_exit(
            run_shell(format_text(
                "timeout 200 bench gate --budget 0.2 --time-limit 600 --commands %s", sides[i])),
            4);
    }
}

static void copies_of_one_program_get_a_warning(void **state) {
    (void)state;
    assert_exit(run_shell("cp /bin/sleep a && cp a b"), 0);
    assert_contains(run_shell("bench gate --commands './a 0' './b 0'" ANY_SPEED).out,
                    "the same bytes");
    assert_int_equal(
        count_occurrences(run_shell("bench gate --commands './a 0' './b 00'" ANY_SPEED).out,
                          "the same bytes"),
        0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_command_that_waits_longer_is_slower),
        cmocka_unit_test(only_plain_words_go_without_a_shell),
        scratch_test(a_failure_on_either_side_is_exit_3),
        scratch_test(output_is_compared_to_its_last_byte),
        scratch_test(prepare_runs_untimed_before_each_run),
        scratch_test(threads_are_not_held_to_one_cpu),
        scratch_test(rows_can_have_their_own_threshold),
        scratch_test(mistakes_are_named),
        scratch_test(the_budget_stops_a_long_run),
        scratch_test(copies_of_one_program_get_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
