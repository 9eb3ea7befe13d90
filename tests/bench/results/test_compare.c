#include "tests/bench/results/rows.h"

#include "bench/base/array.h"
#include "bench/results/compare.h"

struct found {
    const char *verdicts; // such as "a:same b:new"
    const char *notes, *csv;
    enum outcome outcome;
};

// Frees both reports.
static struct found compare(struct report base, struct report head, enum metric metric) {
    struct comparison comparison = {.base_name = "old",
                                    .head_name = "=new",
                                    .metric = metric,
                                    .threshold_percent = compare_default_threshold(metric)};
    struct failure failure = {0};
    bool compared = compare_reports(&base, &head, &comparison, &failure);
    struct found found = {"", format_text("%s", failure.message), "",
                          compared ? comparison_outcome(&comparison, NULL, 0) : failure.outcome};
    for (size_t i = 0; i < comparison.count; i++) {
        const struct change *change = &comparison.changes[i];
        found.verdicts = format_text("%s%s%s:%s", found.verdicts, i > 0 ? " " : "",
                                     change->row.variant, verdict_name(change->verdict));
    }
    for (size_t i = 0; i < comparison.note_count; i++) {
        found.notes = format_text("%s%s\n", found.notes, comparison.notes[i]);
    }
    struct buffer csv = {0};
    comparison_write_csv(&comparison, &csv);
    found.csv = format_text("%s", buffer_text(&csv));
    buffer_free(&csv);
    comparison_free(&comparison);
    report_free(&base);
    report_free(&head);
    return found;
}

static struct report one_row(double nanoseconds) {
    struct report report = {0};
    add_row(&report, "a", nanoseconds);
    return report;
}

static void each_verdict_is_reached(void **state) {
    (void)state;
    struct report base = {0};
    struct report head = {0};
    const char *const names[] = {"gone", "a", "b", "c", "d", "skips"};
    const double times[] = {0, 160, 60, 140, 160, NAN};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        add_row(&base, names[i], 100);
        add_row(&head, i == 0 ? "fresh" : names[i], times[i]);
    }
    head.rows[4].ci_low_ns = 140;
    head.rows[5].status = ROW_SKIPPED;
    add_row(&base, "never", NAN)->status = ROW_SKIPPED;
    add_row(&head, "never", NAN)->status = ROW_SKIPPED;
    add_row(&base, "removed", NAN)->status = ROW_WRONG;
    struct found found = compare(base, head, METRIC_TIME);
    assert_string_equal(found.verdicts, "fresh:new a:slower b:faster c:same d:inconclusive "
                                        "skips:missing gone:missing");
    assert_int_equal(found.outcome, OUTCOME_REGRESSION);
    assert_contains(found.notes, "use bench gate");
    assert_contains(found.csv, "comparison_format,rows,problem,variant,");
    assert_contains(found.csv, ",inconclusive,no,time_ns,100,160,60,40,60,50,,old,'=new\n");
    assert_contains(found.csv, ",faster,no,time_ns,100,60,-40,");
    assert_refused(found.csv, "is a comparison");
}

static void few_samples_decide_without_claiming_an_interval(void **state) {
    (void)state;
    const double samples[][3] = {{300, 310, 320}, {120, 310, 320}};
    for (size_t i = 0; i < 2; i++) {
        struct report head = one_row(0);
        assert_true(row_set_samples(head.rows, samples[i], 3, 1, &(struct failure){0}));
        struct found found = compare(one_row(100), head, METRIC_TIME);
        assert_string_equal(found.verdicts, i == 0 ? "a:slower" : "a:inconclusive");
        assert_contains(found.csv, ",100,310,210,,,50,");
        assert_contains(found.notes, "fewer than six samples");
    }
}

static void different_inputs_are_never_compared(void **state) {
    (void)state;
    struct report head = one_row(900);
    head.rows[0].input_hash = "00000000000000ab";
    struct found found = compare(one_row(100), head, METRIC_TIME);
    assert_string_equal(found.verdicts, "a:new a:missing");
    assert_int_equal(found.outcome, OUTCOME_CANNOT);
    assert_contains(found.notes, "another input_hash");
}

static void different_answers_are_wrong(void **state) {
    (void)state;
    struct report base = one_row(100);
    struct report head = one_row(100);
    base.rows[0].answer_hash = "0000000000000001";
    head.rows[0].answer_hash = "0000000000000002";
    struct found found = compare(base, head, METRIC_TIME);
    assert_int_equal(found.outcome, OUTCOME_WRONG);
    assert_contains(found.csv, "digest 0000000000000002");
}

static void different_settings_are_named(void **state) {
    (void)state;
    struct report head = one_row(100);
    head.rows[0].commit = "next";
    assert_string_equal(compare(one_row(100), head, METRIC_TIME).notes, "");
    head = one_row(100);
    head.rows[0].cpu = "Zen";
    head.rows[0].compiler = "clang 14";
    head.rows[0].build_type = "Debug";
    struct found found = compare(one_row(100), head, METRIC_TIME);
    assert_int_equal(found.outcome, OUTCOME_DONE);
    assert_contains(found.notes, "CPU differs (unknown in the base, Zen in the head)");
    assert_contains(found.notes, "clang 14");
    assert_contains(found.notes, "Debug");
}

static void instruction_counts_have_a_tight_threshold(void **state) {
    (void)state;
    for (int64_t count = 1009; count <= 1020; count += 11) {
        struct report base = one_row(100);
        struct report head = one_row(10);
        base.rows[0].instructions = 1000;
        head.rows[0].instructions = count;
        assert_string_equal(compare(base, head, METRIC_INSTRUCTIONS).verdicts,
                            count == 1020 ? "a:slower" : "a:same");
    }
    struct found found = compare(one_row(1), one_row(1), METRIC_INSTRUCTIONS);
    assert_int_equal(found.outcome, OUTCOME_CANNOT);
    assert_contains(found.notes, "old has no instruction counts");
}

static void a_repeated_key_means_the_latest_or_is_refused(void **state) {
    (void)state;
    struct report head = one_row(100);
    head.rows[0].timestamp = "2026";
    add_row(&head, "a", 900)->timestamp = "2025";
    struct found found = compare(one_row(100), head, METRIC_TIME);
    assert_string_equal(found.verdicts, "a:same");
    assert_contains(found.notes, "the latest of each");
    head = one_row(100);
    add_row(&head, "a", 900)->commit = "other";
    assert_int_equal(compare(one_row(100), head, METRIC_TIME).outcome, OUTCOME_BAD_INPUT);
}

static void exit_codes_follow_the_rules(void **state) {
    (void)state;
    // A letter for each row, in the order of enum verdict; x crashed, and capitals are allowed.
    static const char LETTERS[] = "sf=inm";
    static const struct {
        const char *rows;
        int plain, strict;
    } cases[] = {{"", 4, 4},   {"nm", 4, 4}, {"ii", 4, 4}, {"=f", 0, 0}, {"=n", 0, 0},
                 {"=i", 0, 4}, {"=m", 0, 4}, {"=s", 1, 1}, {"si", 1, 1}, {"S", 0, 0},
                 {"Ss", 1, 1}, {"sx", 3, 3}, {"=X", 3, 3}, {"=IM", 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct comparison comparison = {0};
        for (const char *letter = cases[i].rows; *letter != '\0'; letter++) {
            const char *place = strchr(LETTERS, *letter | ' ');
            struct change change = {.row = timed_row(*letter & ' ' ? "runs" : "bfs-list", 1)};
            change.verdict = place != NULL ? (enum verdict)(place - LETTERS) : VERDICT_INCONCLUSIVE;
            change.row.status = place != NULL ? ROW_OK : ROW_CRASHED;
            assert_true(comparison_add(&comparison, &change, &(struct failure){0}));
        }
        comparison_allow(&comparison, (const char *const[]){"bfs-*"}, 1);
        assert_int_equal(comparison_outcome(&comparison, NULL, 0), cases[i].plain);
        comparison.strict = true;
        assert_int_equal(comparison_outcome(&comparison, NULL, 0), cases[i].strict);
        comparison_free(&comparison);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_verdict_is_reached),
        scratch_test(few_samples_decide_without_claiming_an_interval),
        scratch_test(different_inputs_are_never_compared),
        scratch_test(different_answers_are_wrong),
        scratch_test(different_settings_are_named),
        scratch_test(instruction_counts_have_a_tight_threshold),
        scratch_test(a_repeated_key_means_the_latest_or_is_refused),
        scratch_test(exit_codes_follow_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
