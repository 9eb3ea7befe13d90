#include "bench/base/memory.h"
#include "bench/cli/options/options.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <string.h>
#include <wordexp.h>

static struct options parsed;
static struct failure failure;

// The result lasts until the next call.
static const struct options *try_parse(const char *line) {
    static wordexp_t words;
    if (words.we_wordv != NULL) {
        arena_free(&parsed.arena);
        wordfree(&words);
    }
    assert_int_equal(wordexp(format_text("bench %s", line), &words, WRDE_NOCMD), 0);
    failure = (struct failure){0};
    options_parse((int)words.we_wordc, words.we_wordv, &parsed, &failure);
    return &parsed;
}

static const struct options *parse(const char *line) {
    const struct options *options = try_parse(line);
    assert_string_equal(failure.message, "");
    return options;
}

static void assert_refused(const char *line, const char *message) {
    try_parse(line);
    assert_contains(failure.message, message);
    assert_int_equal(failure.outcome, OUTCOME_BAD_INPUT);
}

static void defaults_are_the_documented_ones(void **state) {
    (void)state;
    const struct options *options = parse("--problem all");
    assert_int_equal(parsed.command, COMMAND_RUN);
    assert_true(first_given(options, "problem") && options->workload.problem == NULL);
    assert_int_equal(options->workload.seed, 1);
    assert_true(options->selection.limits.seconds == 10);
    assert_true(options->selection.limits.memory_bytes > 0);
    assert_true(isnan(options->selection.min_time_seconds));
    assert_true(options->shard.index == 1 && options->shard.count == 1);
}

static void lists_and_ranges_expand(void **state) {
    (void)state;
    const struct options *options =
        parse("--problem donut --n 7,64..300 --n=10..35:10,1e3 --density 0.1..0.9:0.1,1");
    const uint64_t sizes[] = {7, 64, 128, 256, 10, 20, 30, 1000};
    assert_int_equal(options->workload.n.count, COUNT_OF(sizes));
    assert_memory_equal(options->workload.n.items, sizes, sizeof sizes);
    const double densities[] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1};
    assert_int_equal(options->workload.densities.count, COUNT_OF(densities));
    assert_memory_equal(options->workload.densities.items, densities, sizeof densities);
}

static void values_reach_their_fields(void **state) {
    (void)state;
    const struct options *options =
        parse("--problem donut --cmd 'a, b' --name=--x --plugin p.c --shard 2/3 --no-header "
              "--memory-limit 1.5GiB --metric instructions --limits full --land 1 --input a,b "
              "--seed 999999999999999");
    const struct selection *selection = &options->selection;
    assert_int_equal(selection->contestant_count, 2);
    assert_string_equal(selection->contestants[0].source, "a, b");
    assert_string_equal(selection->contestants[0].name, "--x");
    assert_true(selection->contestants[1].kind == CONTESTANT_PLUGIN &&
                selection->contestants[1].name == NULL);
    assert_int_equal(selection->limits.memory_bytes, UINT64_C(3) << 29);
    assert_int_equal(selection->metric, METRIC_INSTRUCTIONS);
    assert_int_equal(selection->case_limits, LIMITS_FULL);
    assert_true(options->shard.index == 2 && options->shard.count == 3);
    assert_int_equal(options->workload.reading.header, HEADER_ABSENT);
    assert_int_equal(options->workload.reading.land, 1);
    assert_int_equal(options->workload.seed, UINT64_C(999999999999999));
    assert_string_equal(options->workload.inputs.items[0], "a,b");
    assert_contains(options->command_line, "bench --problem donut --cmd 'a, b' --name=--x");

    options = parse("solve a --problem stones - -- --b");
    assert_int_equal(options->operands.count, 3);
    assert_string_equal(options->operands.items[2], "--b");
    assert_string_equal(parse("gen --problem donut -o -")->output.cases, "-");
    assert_true(parse("compare a b --threshold 2.5%")->verdict.threshold_percent == 2.5);
}

static void a_bad_value_names_its_option(void **state) {
    (void)state;
    static const struct {
        const char *option, *values[24];
    } bad[] = {
        {"--n",
         {"0", "-1", "+1", "1e99", "12x", "1.5", "0x10", "1,000", "1,", ",1", "1,,2", "8..4", "1..",
          "..4", "1...4", "1..4:0", "1..4:", "1..1e9:1", "18446744073709551617"}},
        {"--density",
         {"2", "-0.1", "nan", "inf", "0.5x", "0.1..0.9", "0..1:0", "0..1:1e-9", "0.9..0.1:0.1"}},
        {"--seed", {"1000000000000000", "1,2", "1e-1"}},
        {"--batch", {"0", "1073741825"}},
        {"--threads", {"0", "100000"}},
        {"--time-limit", {"0", "1e999", "5%"}},
        {"--memory-limit", {"0", "G", "1X", "1GG", "-1G", "1e30"}},
        {"--shard", {"1", "0/2", "3/2", "1/0", "1/2/3", "/"}},
        {"--metric", {"tim", "times", "time|instructions"}},
        {"--land", {"2"}},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        for (const char *const *value = bad[i].values; *value != NULL; value++) {
            assert_refused(format_text("--problem donut %s '%s'", bad[i].option, *value),
                           format_text("%s: ", bad[i].option));
        }
    }
}

static void a_mistake_gets_its_remedy(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"slove", "did you mean 'solve'?"},
        {"donut", "did you mean '--problem donut'?"},
        {"--prob donut", "did you mean '--problem'?"},
        {"--problem donut -n 5", "did you mean '--n'?"},
        {"--problem donut --zzz", "see 'bench run --help'"},
        {"--problem donut -hx", "unknown option '-hx'"},
        {"--problem doughnut", "did you mean 'donut'?"},
        {"--problem donut --cmd x --cc gcc", "not compiled"},
        {"--problem donut --plugin x.c --cc a --cc b", "twice"},
        {"--problem donut --repetitions 5 --precision 1", "cannot be used together"},
        {"--problem donut --shape maez", "did you mean 'maze'?"},
        {"--problem surface --shape maze", "--shape: unknown shape 'maze'"},
        {"--problem donut --isa avx-512", "did you mean 'avx512'?"},
        {"--problem donut --base main", "run does not take --base, but gate does"},
        {"--n 5", "run needs --problem"},
        {"--cmd a --cmd b", "to race commands, --commands"},
        {"./a ./b", "put --commands first"},
        {"mine.c", "did you mean '--problem mine.c'?"},
        {"solve --problem all", "solve needs --problem with one of: donut, surface, stones"},
        {"--problem", "--problem needs a value"},
        {"--problem donut --csv --no-csv", "--csv needs a value"},
        {"--problem donut --csv ''", "--csv needs a value"},
        {"--problem donut --peers=1", "--peers takes no value"},
        {"--problem donut --problem stones", "--problem is given twice"},
        {"--problem donut --csv a --no-csv", "cannot be used together"},
        {"--problem donut --input a --n 5", "cannot be used together"},
        {"--problem donut --name x --cmd y", "must follow the plugin, program or command"},
        {"--problem donut 1000", "unexpected argument '1000'"},
        {"compare old.csv", "usage: bench compare"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_refused(mistakes[i][0], mistakes[i][1]);
    }
}

static void every_example_parses(void **state) {
    (void)state;
    unsigned commands = 0;
    for (const struct example *one = examples; one->line != NULL; one++) {
        parse(strstr(one->line, "bench ") + strlen("bench "));
        assert_int_equal(parsed.command, one->command);
        commands |= 1U << one->command;
    }
    assert_int_equal(commands, (1U << COMMAND_COUNT) - 1);
}

static void no_command_has_an_option_twice(void **state) {
    (void)state;
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
            assert_true(!option_applies(option, id) || option_find(id, option->name) == option);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(defaults_are_the_documented_ones), scratch_test(lists_and_ranges_expand),
        scratch_test(values_reach_their_fields),        scratch_test(a_bad_value_names_its_option),
        scratch_test(a_mistake_gets_its_remedy),        scratch_test(every_example_parses),
        scratch_test(no_command_has_an_option_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
