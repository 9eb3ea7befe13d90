#include "bench/base/build_info.h"
#include "bench/cli/options/options.h"
#include "bench/problems/problem.h"
#include "tests/support/program.h"

#include <string.h>

// Returns what it printed.
static const char *assert_fits_a_terminal(struct ran ran) {
    assert_exit(ran, 0);
    assert_string_equal(ran.err, "");
    for (const char *line = ran.out; *line != '\0'; line = strchr(line, '\n') + 1) {
        assert_in_range(strcspn(line, "\n"), 0, 80);
    }
    return ran.out;
}

static void a_bare_bench_prints_short_help(void **state) {
    (void)state;
    const char *help = assert_fits_a_terminal(run_program("", WORDS(BENCH_PROGRAM)));
    assert_contains(help, "bench --problem donut --n 1000");
    assert_in_range(count_occurrences(help, "\n"), 10, 24);
    assert_contains(help, "\n  bisect ");
    assert_string_equal(run_bench("--help").out, help);
    assert_string_equal(run_bench("help").out, help);
    assert_contains(assert_fits_a_terminal(run_bench("--version")), build_info.version);
}

static void help_shows_every_option_and_an_example(void **state) {
    (void)state;
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        const char *help = assert_fits_a_terminal(run_bench(command_table[id].name, "--help"));
        for (const struct example *one = examples; one->line != NULL; one++) {
            assert_contains(help, one->command == id ? one->line : "");
        }
        for (const struct option_spec *option = option_table; option < option_table_end; option++) {
            if (option_applies(option, id)) {
                assert_contains(help, format_text(" --%s", option->name));
            }
        }
        assert_string_equal(run_bench("help", command_table[id].name).out, help);
    }
    const char *help = run_bench("gate", "--help").out;
    assert_true(strstr(help, "\n  --threshold PERCENT") < strstr(help, "\nWorkload:"));
    assert_int_equal(count_occurrences(help, "\n  --threshold PERCENT"), 1);
}

static void list_shows_every_name(void **state) {
    (void)state;
    for (size_t i = 0; i < problem_count; i++) {
        const struct problem *problem = problems[i];
        const char *list = assert_fits_a_terminal(run_bench("list", "--problem", problem->name));
        for (size_t j = 0; j < problem->variants->count; j++) {
            assert_contains(list, format_text("\n    %s ", problem->variants->variants[j].name));
        }
        for (size_t j = 0; j < problem->shapes->count; j++) {
            assert_contains(list, format_text("\n    %s ", problem->shapes->items[j].name));
        }
        assert_int_equal(count_occurrences(list, "Variants:"), 1);
    }
    assert_int_equal(count_occurrences(run_bench("list").out, "Variants:"), problem_count);
}

static void an_error_is_printed_once_as_plain_text(void **state) {
    (void)state;
    struct ran ran = run_bench("--problem", "donut", "--n", "\x1B[2J");
    assert_exit(ran, 2);
    assert_string_equal(ran.out, "");
    assert_string_equal(
        ran.err, "bench: --n: expected a whole number from 1 to 1000000000, not '\\x1b[2J'\n");
}

static void lost_output_is_exit_4(void **state) {
    (void)state;
    struct ran ran = run_shell("bench list >/dev/full");
    assert_exit(ran, 4);
    assert_contains(ran.err, "cannot write to standard output");
    assert_exit(run_shell("bench --version >&-"), 4);
    // Two kilobytes, since LLVM's OpenMP cannot start without a file of one.
    assert_exit(run_shell("ulimit -f 4; bench run --help >help.txt"), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_bare_bench_prints_short_help),
        scratch_test(help_shows_every_option_and_an_example),
        scratch_test(list_shows_every_name),
        scratch_test(an_error_is_printed_once_as_plain_text),
        scratch_test(lost_output_is_exit_4),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
