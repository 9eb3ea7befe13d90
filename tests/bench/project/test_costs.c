// Several costs from the same runs, and the figures that a command prints.
#include "tests/bench/project/gating.h"

#include <string.h>

static void memory_and_cpu_time_show_beside_the_time(void **state) {
    (void)state;
    struct ran ran =
        run_shell("bench gate --commands '" WORK " 0 1' '" WORK " 0 30' --json gate.json "
                  "--allow '*'");
    assert_exit(ran, 0);
    assert_contains(ran.out, "memory");
    assert_contains(read_text("gate.json"), "Memory is +");
    assert_in_range((long)(first_row("head_memory_bytes") - first_row("base_memory_bytes")),
                    20000000, 30000000);
    assert_true(first_row("base_cpu_ns") > 0 && first_row("head_cpu_ns") > 0);
    assert_string_equal(run_shell("bench report gate.json").out, ran.out);
}

static void each_metric_has_a_row_from_the_same_runs(void **state) {
    (void)state;
    struct ran ran = run_shell("bench gate --commands '" WORK " 0 1' '" WORK " 0 30' "
                               "--metric time,cpu,memory --json gate.json --junit gate.xml");
    assert_exit(ran, 1);
    assert_contains(ran.out, "larger");
    const char *metrics[] = {"time_ns", "cpu_ns", "memory_bytes"};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(count_occurrences(read_text("gate.json"),
                                           format_text("\"metric\": \"%s\"", metrics[i])),
                         1);
    }
    // Separate runs would never agree on the mean CPU time.
    assert_string_equal(run_shell("grep -o '\"head_cpu_ns\": *[0-9][0-9.]*' gate.json | uniq -c | "
                                  "awk '{print $1}'")
                            .out,
                        "3\n");
    assert_contains(read_text("gate.xml"), "/memory\"");
    assert_string_equal(run_shell("bench report gate.json").out, ran.out);
}

static void a_kernels_memory_is_measured_beside_its_time(void **state) {
    (void)state;
    struct ran ran = run_shell(
        "bench gate --base " BENCH_PROGRAM " --problem donut --n 100 --batch 1 --variant bfs-array "
        "--rename runs=bfs-array --metric cpu,memory --min-time 0.001 --csv -");
    assert_exit(ran, 1);
    assert_int_equal(count_occurrences(ran.out, ",cpu_ns,"), 1);
    assert_int_equal(count_occurrences(ran.out, ",slower,no,memory_bytes,"), 1);
}

static struct ran gate_figures(const char *base, const char *head, const char *options) {
    write_text("base", base);
    write_text("head", head);
    return run_shell(
        format_text("bench gate --commands 'cat base' 'cat head >&2' --csv - %s", options));
}

static void one_run_gives_many_figures(void **state) {
    (void)state;
    struct ran ran =
        gate_figures("a: 900 us\nb: 1,000.5 ns\nb: 2 s\n",
                     "new: 1 s\na: 1.8 ms\nb: 1000.5ns\nb: 1 s\n", "--figure '^(.*): ([0-9.,]+)'");
    assert_exit(ran, 1);
    assert_contains(ran.out, ",slower,no,figure_ns,900000,1800000,100,");
    assert_contains(ran.out, ",same,no,figure_ns,1000.5,1000.5,0,");
    assert_contains(ran.out, ",b#2,");
    assert_contains(ran.out, ",faster,");
    assert_contains(ran.out, ",new,no,");
}

static void of_a_running_rate_only_the_last_counts(void **state) {
    (void)state;
    struct ran ran = gate_figures("1 MB/s\r800 MB/s\r\n", "999 MB/s\r400 MB/s\n",
                                  "--figure '([0-9.]+) MB/s' --higher-is-better");
    assert_exit(ran, 1);
    assert_contains(ran.out, ",slower,no,figure_rate,800,400,100,");
    assert_int_equal(count_occurrences(ran.out, "\n"), 1 + 1);
}

static void a_figure_that_is_missing_or_no_number_is_never_a_pass(void **state) {
    (void)state;
    const char *cases[][2] = {{"nothing\n", "matches nothing"},
                              {"a nan MB/s\n", "no positive number"},
                              {"a 0 MB/s\n", "no positive number"},
                              {"a 5,5 MB/s\n", "decimal comma"},
                              {"a 5 GB/s\n", "no figure for a in 'MB/s'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct ran ran = gate_figures("a 5 MB/s\n", cases[i][0], "--figure '^(.) ([^ ]+) .B/s'");
        assert_exit(ran, 3);
        assert_contains(ran.out, cases[i][1]);
    }
    assert_exit(gate_figures("a 5\nb 5\n", "a 5\n", "--figure '(.) ([0-9]+)'"), 4);
    assert_exit(gate_figures("1,234 ops\n", "9,234 ops\n", "--figure '([0-9]+) ops'"), 3);
    assert_exit(gate_figures("", "", "--figure '[0-9]+'"), 2);
}

// The pattern is taken from the message, and must also stand in the manual.
static void assert_advice_works(const char *format, const char *name) {
    char *texts[] = {format_text("%s", format), format_text("%s", format)};
    *strchr(texts[0], '?') = '1';
    *strchr(texts[1], '?') = '3';
    struct ran ran = gate_figures(texts[0], texts[1], "");
    assert_exit(ran, 2);
    char *advice = strstr(ran.err, "--figure '");
    assert_non_null(advice);
    advice = format_text("%.*s", (int)strcspn(advice, "\n"), advice);
    assert_contains(read_text(SOURCE_DIR "/docs/gating.md"), advice);
    ran = gate_figures(texts[0], texts[1], advice);
    assert_exit(ran, 1);
    assert_contains(ran.out, format_text(",\"%s\",", name));
    assert_int_equal(count_occurrences(ran.out, ",slower,"), 1);
    assert_int_equal(count_occurrences(ran.out, ",same,"), 1);
    assert_int_equal(count_occurrences(ran.out, "\n"), 1 + 2);
}

static void a_program_that_times_itself_is_told_its_option(void **state) {
    (void)state;
    assert_advice_works(
        "\nbenchmark name                       samples       iterations    estimated\n"
        "                                     mean          low mean      high mean\n"
        "                                     std dev       low std dev   high std dev\n"
        "-------------------------------------------------------------------------------\n"
        "Sort 20                                        100             2     5.4206 ms \n"
        "                                        2?.1234 us    27.0001 us    27.3001 us \n"
        "                                        601.012 ns    301.111 ns    1.10001 us \n"
        "                                                                               \n"
        "other                                          100          9000        2.7 ms \n"
        "                                        3.00001 ns          3 ns        3.1 ns \n"
        "                                       0.100001 ns       0.05 ns        0.2 ns \n",
        "Sort 20");
    assert_advice_works(
        "\n|               ns/op |                op/s |    err% |     total | benchmark\n"
        "|--------------------:|--------------------:|--------:|----------:|:----------\n"
        "|            ?,007.52 |          992,536.13 |    1.1% |      0.01 | `sort 20`\n"
        "|                7.52 |      132,948,239.79 |    9.1% |      0.01 | :wavy_dash: `other` "
        "(Raise `x`)\n",
        "sort 20");
    write_text("steps", "1000 loop");
    struct ran ran =
        run_shell("bench gate --commands true '" MARKS " --benchmark_min_time=0.001 >/dev/null'");
    assert_exit(ran, 2);
    assert_contains(ran.err, "--gbench");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(memory_and_cpu_time_show_beside_the_time),
        scratch_test(each_metric_has_a_row_from_the_same_runs),
        scratch_test(a_kernels_memory_is_measured_beside_its_time),
        scratch_test(one_run_gives_many_figures),
        scratch_test(of_a_running_rate_only_the_last_counts),
        scratch_test(a_figure_that_is_missing_or_no_number_is_never_a_pass),
        scratch_test(a_program_that_times_itself_is_told_its_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
