// gate --commands. Thresholds are so far from the true changes that no load can alter a verdict.
#include "bench/contestants/kinds.h"
#include "tests/bench/project/gating.h"

#include <string.h>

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
        run_shell("bench gate --commands 'seq 500000' 'seq 1 500000' --same-output" UNTIMED), 0);
    assert_exit(run_shell("bench gate --commands 'seq 500000' 'seq 500001' --same-output"), 3);
    struct ran ran = run_shell("bench gate --commands 'seq 3' 'seq 1 2 3' --same-output --csv -");
    assert_exit(ran, 3);
    assert_contains(ran.out, "line 2 of its output has '3', but the base's has '2'");
    write_bytes("old", "ab", 3);
    write_bytes("new", "ac", 3);
    ran = run_shell("bench gate --commands 'cat old' 'cat new' --same-output --csv -");
    assert_contains(ran.out, "its output differs from the base's after the first 1 ");
}

static void other_output_fails_unless_it_varies_or_is_meant(void **state) {
    (void)state;
    struct ran ran =
        run_shell("bench gate --commands 'seq 3' 'seq 1 2 3' --json gate.json" ANY_SPEED);
    assert_exit(ran, 3);
    assert_contains(read_text("gate.json"), "--any-output");
    assert_true(first_row("head") > 0);
    assert_exit(run_shell("bench gate --commands 'seq 3' 'seq 1 2 3' --any-output" UNTIMED), 0);
    assert_exit(run_shell("bench gate --commands 'date +%N' 'date +%N'" UNTIMED), 0);
}

static void no_run_prints_to_nowhere(void **state) {
    (void)state;
    assert_exit(run_shell("bench gate --commands" FAR_SLOWER "'test -p /dev/stdout'" ANY_SPEED), 0);
}

static void a_failure_inside_a_pipeline_is_a_crash(void **state) {
    (void)state;
    write_text("abort.sh", "kill -ABRT $$\n");
    const char *cases[][2] = {
        {"sh abort.sh | cat", "sh was killed by SIGABRT"},
        {"cat absent | gzip >out.gz", "cat exited with an error inside a pipeline"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ran ran =
            run_shell(format_text("bench gate --csv - --commands true '%s'", cases[i][0]));
        assert_exit(ran, 3);
        assert_contains(ran.out, cases[i][1]);
    }
    write_text("probe.sh", "link=$(readlink absent) || echo y\n");
    assert_exit(run_shell("bench gate --commands 'echo y' 'sh probe.sh </dev/null'" UNTIMED), 0);
    assert_exit(run_shell("bench gate --commands 'echo y' 'yes | head -n 1'" UNTIMED), 0);
}

static void work_that_is_left_running_is_refused(void **state) {
    (void)state;
    struct ran ran = run_shell("bench gate --commands true '" WORK " 900000000000 &>/dev/null'");
    assert_exit(ran, 2);
    assert_contains(ran.err, "project-work is still at work");
    assert_exit(run_shell("bench gate --commands true true --prepare 'sleep 60 &'"), 2);
    assert_exit(run_shell("bench gate --commands true 'sleep 60 & kill $!'" UNTIMED), 0);
}

// Each run after the other side's finds the wrong stamp, and would be slow if it were timed.
static void sides_that_share_a_cache_are_timed_warm(void **state) {
    (void)state;
    write_text("run.sh", "read last <stamp; echo $1 >stamp; [ \"$last\" = $1 ] || echo cold\n");
    assert_exit(
        run_shell("bench gate --commands 'sh run.sh a; echo >>log' 'sh run.sh b; sleep 0.1' "
                  "--json gate.json" ANY_SPEED),
        0);
    assert_true((double)strlen(read_text("log")) >= 1 + 2 * first_row("pairs"));
}

static void no_output_replaces_a_file_that_is_read(void **state) {
    (void)state;
    assert_exit(run_shell("bench gate --commands true true --csv old.csv" UNTIMED), 0);
    const char *before = read_text("old.csv");
    struct ran ran = run_shell("bench gate --commands 'cat *.csv' true --csv old.csv");
    assert_exit(ran, 2);
    assert_contains(ran.err, "--csv would overwrite old.csv");
    assert_string_equal(read_text("old.csv"), before);
    write_text("empty.h", "");
    write_text("mine.c", "#include \"empty.h\"\n");
    assert_contains(run_shell("bench --problem donut --plugin mine.c --csv empty.h").err,
                    "would overwrite");
}

// A process can have only one tracer, so the inner gate has none.
static void a_gate_that_cannot_trace_says_so(void **state) {
    (void)state;
    write_text("outer.sh",
               "[ -e inner ] || " BENCH_PROGRAM " gate --commands true true" UNTIMED " >inner\n");
    struct ran ran = run_shell("bench gate --commands true 'sh outer.sh' --time-limit 300" UNTIMED);
    assert_exit(ran, 0);
    assert_int_equal(count_occurrences(ran.out, "could not be traced"), 1);
    assert_contains(read_text("inner"), "could not be traced");
    assert_contains(read_text("inner"), "No row is larger");
}

static void prepare_runs_untimed_before_each_run(void **state) {
    (void)state;
    struct ran ran =
        run_shell("mkdir here && bench gate --commands 'rm token' 'rm token; sleep 0.2' --cwd here "
                  "--prepare 'sleep 0.1; touch token' --json gate.json" ANY_SPEED);
    assert_exit(ran, 0);
    assert_true(first_row("base") < 100e6);
}

static void threads_are_not_held_to_one_cpu(void **state) {
    (void)state;
    assert_exit(run_shell("bench gate --commands '" WORK " 9000000 0 1' '" WORK
                          " 9000000 0 1; sleep 0.3'" ANY_SPEED),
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
    assert_contains(run_shell("bench gate --commands './a 0' './b 0'" UNTIMED).out,
                    "the same bytes");
    assert_int_equal(
        count_occurrences(run_shell("bench gate --commands './a 0' './b 00'" UNTIMED).out,
                          "the same bytes"),
        0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_command_that_waits_longer_is_slower),
        cmocka_unit_test(only_plain_words_go_without_a_shell),
        scratch_test(a_failure_on_either_side_is_exit_3),
        scratch_test(output_is_compared_to_its_last_byte),
        scratch_test(other_output_fails_unless_it_varies_or_is_meant),
        scratch_test(no_run_prints_to_nowhere),
        scratch_test(a_failure_inside_a_pipeline_is_a_crash),
        scratch_test(work_that_is_left_running_is_refused),
        scratch_test(sides_that_share_a_cache_are_timed_warm),
        scratch_test(no_output_replaces_a_file_that_is_read),
        scratch_test(a_gate_that_cannot_trace_says_so),
        scratch_test(prepare_runs_untimed_before_each_run),
        scratch_test(threads_are_not_held_to_one_cpu),
        scratch_test(rows_can_have_their_own_threshold),
        scratch_test(mistakes_are_named),
        scratch_test(the_budget_stops_a_long_run),
        scratch_test(copies_of_one_program_get_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
