#include "tests/bench/results/rows.h"

#include "bench/results/ranking.h"

#include <stdlib.h>

static int order_by_first_variant(const void *first, const void *second) {
    const struct ranking *a = first, *b = second;
    int order = strcmp(a->rows[0]->variant, b->rows[0]->variant);
    return order != 0 ? order : (int)b->count - (int)a->count;
}

// Such as "a b | c", in alphabetical order. Frees the report.
static const char *into_rankings(struct report report) {
    struct arena *arena = NULL;
    struct ranking *rankings;
    size_t count = report_rankings(&report, &rankings, &arena);
    qsort(rankings, count, sizeof *rankings, order_by_first_variant);
    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < rankings[i].count; j++) {
            text = format_text("%s%s %s", text, i > 0 && j == 0 ? " |" : "",
                               rankings[i].rows[j]->variant);
        }
    }
    arena_free(&arena);
    report_free(&report);
    return text + (text[0] == ' ');
}

static void samples_give_a_rows_figures(void **state) {
    (void)state;
    struct row row = row_blank();
    row.batch = 2;
    const double samples[] = {50, 10, 180, 30, 70, 20, 80, 40, 60};
    row_set_samples(&row, samples, 9, 100);
    assert_true(row.mean_ns == 60 && row.median_ns == 50 && row.min_ns == 10);
    assert_true(row.ci_low_ns > 0 && row.ci_low_ns < 60 && row.ci_high_ns > 60);
    assert_true(row.ns_per_case == 30 && row.ns_per_item == 0.6);
    assert_true(row.samples_ns[0] == 50 && row.sample_count == 9);
}

static void rankings_never_mix(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "skipped", NAN)->status = ROW_SKIPPED;
    add_row(&report, "input", 1)->input_hash = "0000000000000001";
    add_row(&report, "slow", 9);
    add_row(&report, "process", 1)->kind = KIND_PROCESS;
    add_row(&report, "cpu", 1)->cpu = "other";
    add_row(&report, "compiler", 1)->compiler = "other";
    add_row(&report, "build", 1)->build_type = "Debug";
    add_row(&report, "commit", 1)->commit = "other";
    add_row(&report, "problem", 1)->problem = "surface";
    add_row(&report, "cheat", 1)->status = ROW_WRONG;
    add_row(&report, "fast", 2);
    add_row(&report, "threads", 2)->threads = 2;
    assert_string_equal(into_rankings(report),
                        "build | cheat fast skipped slow | commit | compiler | cpu | input | "
                        "problem | process | threads");
    assert_string_equal(into_rankings((struct report){0}), "");
}

static void plugins_rank_with_the_build_that_ran_them(void **state) {
    (void)state;
    static const struct {
        const char *variant, *compiler, *build_type, *timestamp;
    } rows[] = {
        {"by-clang", "clang", "", "1"},   {"release", "gcc", "Release", "1"},
        {"debug", "gcc", "Debug", "2"},   {"by-gcc", "gcc", "", "2"},
        {"later", "gcc", "Release", "3"}, {"alone-a", "tcc", "", "4"},
        {"alone-b", "clang", "", "4"},
    };
    struct report report = {0};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct row *row = add_row(&report, rows[i].variant, (double)i + 1);
        row->compiler = rows[i].compiler, row->build_type = rows[i].build_type;
        row->timestamp = rows[i].timestamp;
    }
    assert_string_equal(into_rankings(report),
                        "alone-a alone-b | by-clang later release | by-gcc debug");
}

static void a_repeated_key_splits_the_runs(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "a", 3)->timestamp = "2";
    add_row(&report, "b", 2)->timestamp = "2";
    add_row(&report, "a", 1)->timestamp = "1";
    assert_string_equal(into_rankings(report), "a b | a");
}

static void counts_give_speedups_where_there_are_no_times(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "many", NAN)->instructions = 800;
    add_row(&report, "few", NAN)->instructions = 100;
    rows_set_speedups(report.rows, 2, NULL, "many", false);
    assert_true(report.rows[1].speedup == 8);
    struct estimate speedup = row_speedup(&report.rows[1], &report.rows[0], METRIC_INSTRUCTIONS);
    assert_true(speedup.low > 7.9 && speedup.value == 8 && speedup.high < 8.1);
    report_free(&report);
}

static void a_speedup_counts_the_rare_slow_sample(void **state) {
    (void)state;
    const double steady[] = {10, 10, 10, 10, 10, 10, 10, 10};
    const double stalling[] = {10, 10, 10, 90, 10, 10, 10, 10};
    struct row rows[] = {timed_row("steady", NAN), timed_row("stalling", NAN)};
    row_set_samples(&rows[0], steady, COUNT_OF(steady), 1);
    row_set_samples(&rows[1], stalling, COUNT_OF(stalling), 1);
    rows_set_speedups(rows, 2, NULL, "stalling", true);
    assert_true(rows[0].speedup == 2 && row_speedup(&rows[0], &rows[1], METRIC_TIME).value == 2);
    // An earlier release's figure stands, so that a headline agrees with the table.
    rows[0].speedup = 1.5;
    assert_true(row_speedup(&rows[0], &rows[1], METRIC_TIME).value == 1.5);
}

static void speedups_keep_to_kind_and_threads(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "slowest", 200);
    add_row(&report, "reference", 100);
    add_row(&report, "reference", NAN)->threads = 2;
    report.rows[2].status = ROW_SKIPPED;
    add_row(&report, "fast", 5)->threads = 2;
    add_row(&report, "slow", 15)->threads = 2;
    add_row(&report, "script", 9000)->kind = KIND_PROCESS;
    rows_set_speedups(report.rows, report.count, NULL, "reference", false);
    const char *const baselines[] = {"reference", "reference", "", "slow", "slow", "script"};
    const double speedups[] = {0.5, 1, NAN, 3, 1, 1};
    for (size_t i = 0; i < report.count; i++) {
        assert_string_equal(report.rows[i].baseline, baselines[i]);
        assert_true(i == 2 ? isnan(report.rows[i].speedup) : report.rows[i].speedup == speedups[i]);
    }
    report_free(&report);
}

static const char *reference_is_b(const char *problem) {
    return strcmp(problem, "donut") == 0 ? "b" : NULL;
}

static void a_merge_drops_only_copies(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "a", 1)->speedup = 1;
    add_row(&report, "b", 4)->timestamp = "later";
    add_row(&report, "a", 1)->speedup = 4;
    size_t dropped = report_drop_copies(&report);
    report_renew_speedups(&report, reference_is_b);
    assert_true(dropped == 1 && report.count == 2 && report.rows[0].speedup == 4);
    assert_string_equal(report.rows[0].baseline, "b");
    add_row(&report, "a", 1.5);
    dropped = report_drop_copies(&report);
    assert_true(dropped == 0 && report.count == 3);
    report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(samples_give_a_rows_figures),
        scratch_test(rankings_never_mix),
        scratch_test(plugins_rank_with_the_build_that_ran_them),
        scratch_test(a_repeated_key_splits_the_runs),
        scratch_test(counts_give_speedups_where_there_are_no_times),
        scratch_test(a_speedup_counts_the_rare_slow_sample),
        scratch_test(speedups_keep_to_kind_and_threads),
        scratch_test(a_merge_drops_only_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
