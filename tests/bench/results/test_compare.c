#include "tests/bench/results/rows.h"

#include "bench/results/caveat.h"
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
                                     change->row.variant, VERDICT_NAMES[change->verdict]);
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
    const double times[] = {0, 160, 60, 114, 160, NAN};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        add_row(&base, names[i], 100);
        add_row(&head, i == 0 ? "fresh" : names[i], times[i]);
    }
    head.rows[4].ci_low_ns = 110;
    head.rows[5].status = ROW_SKIPPED;
    add_row(&base, "never", NAN)->status = ROW_SKIPPED;
    add_row(&head, "never", NAN)->status = ROW_SKIPPED;
    add_row(&base, "removed", NAN)->status = ROW_WRONG;
    struct found found = compare(base, head, METRIC_TIME);
    assert_string_equal(found.verdicts, "fresh:new a:slower b:faster c:same d:inconclusive "
                                        "skips:missing gone:missing");
    assert_int_equal(found.outcome, OUTCOME_REGRESSION);
    assert_contains(found.csv, "comparison_format,rows,problem,variant,");
    assert_contains(found.csv, ",inconclusive,no,time_ns,100,160,60,10,60,15,,old,'=new,");
    assert_contains(found.csv, ",faster,no,time_ns,100,60,-40,");
    assert_refused(found.csv, "is a comparison");
}

static void few_samples_decide_without_claiming_an_interval(void **state) {
    (void)state;
    const double samples[][3] = {{300, 310, 320}, {110, 400, 420}};
    for (size_t i = 0; i < 2; i++) {
        struct report head = one_row(0);
        row_set_samples(head.rows, samples[i], 3, 1);
        struct found found = compare(one_row(100), head, METRIC_TIME);
        assert_string_equal(found.verdicts, i == 0 ? "a:slower" : "a:inconclusive");
        assert_contains(found.csv, ",100,310,210,,,15,");
        assert_contains(found.notes, "too few samples");
        assert_contains(found.notes, "(median in the base, mean in the head)");
        assert_int_equal(found.outcome, i == 0 ? OUTCOME_REGRESSION : OUTCOME_CANNOT);
    }
}

// A steady row "a", and "b" with those repetitions, as another program reports them.
static struct report repetitions(const char *times) {
    const char *text = "{\"benchmarks\": [{\"name\": \"a\", \"real_time\": 5}";
    for (char *rest = format_text("%s", times); rest != NULL;) {
        text = format_text("%s, {\"name\": \"b\", \"real_time\": %s}", text, strsep(&rest, " "));
    }
    return parse(format_text("%s]}", text));
}

static void an_outlier_hides_no_slowdown(void **state) {
    (void)state;
    struct found found = compare(repetitions("100 101 99 100 210 100"),
                                 repetitions("300 301 299 300 305 302"), METRIC_TIME);
    assert_string_equal(found.verdicts, "a:same b:slower");
    found = compare(repetitions("100 101 99 100 100 101 99 100"),
                    repetitions("100 101 99 100 900 101 99 100"), METRIC_TIME);
    assert_string_equal(found.verdicts, "a:same b:inconclusive");
    assert_int_equal(found.outcome, OUTCOME_CANNOT);
}

// By how much each time of a run has grown.
struct growth {
    double floor, reference, search, vector;
};

// The row "vector" varies three times as much as the other two within the run.
static struct report timed_run(struct growth growth) {
    struct report report = {0};
    add_row(&report, "reference", 9000 * growth.reference);
    add_row(&report, "search", 5000 * growth.search);
    add_row(&report, "vector", 100 * growth.vector);
    for (size_t i = 0; i < report.count; i++) {
        struct row *row = &report.rows[i];
        double noise = i == 2 ? 0.06 : 0.02;
        row->ci_low_ns *= exp(-noise);
        row->ci_high_ns *= exp(noise);
        row->read_floor_ns = 10 * growth.floor;
        row->baseline = "reference";
        row->speedup = report.rows[0].median_ns / row->median_ns;
        row->speedup_low = row->speedup * exp(0.02 - noise);
        row->speedup_high = row->speedup * exp(noise - 0.02);
    }
    return report;
}

static const struct growth STEADY = {1, 1, 1, 1};

static void drift_is_told_from_change(void **state) {
    (void)state;
    static const struct {
        struct growth growth;
        const char *reference, *search, *vector;
        enum outcome outcome;
    } cases[] = {
        // One row changes, on a steady machine, a slower one and a faster one.
        {{1, 1, 1, 1.4}, "same", "same", "slower", OUTCOME_REGRESSION},
        {{1, 1, 0.7, 1}, "same", "faster", "same", OUTCOME_DONE},
        {{1.1, 1.1, 1.54, 1.1}, "same", "slower", "same", OUTCOME_REGRESSION},
        {{0.7, 0.7, 0.98, 0.34}, "same", "slower", "same", OUTCOME_REGRESSION},
        {{1, 1, 1, 1.18}, "same", "same", "inconclusive", OUTCOME_CANNOT},
        // Only the machine changes, and some rows feel that more than the yardsticks do.
        {{1.5, 1.5, 1.5, 1.5}, "inconclusive", "same", "same", OUTCOME_DONE},
        {{1.22, 1.18, 1.18, 1.77}, "inconclusive", "same", "inconclusive", OUTCOME_CANNOT},
        // A yardstick changes, alone or with all rows.
        {{1, 1.4, 1, 1}, "slower", "same", "same", OUTCOME_REGRESSION},
        {{1, 1.4, 1.4, 1.4}, "slower", "inconclusive", "inconclusive", OUTCOME_REGRESSION},
        {{1, 0.5, 1, 1}, "faster", "inconclusive", "inconclusive", OUTCOME_DONE},
        {{2, 1, 1, 1.42}, "same", "same", "inconclusive", OUTCOME_CANNOT},
        {{0.5, 1, 1, 1}, "inconclusive", "inconclusive", "inconclusive", OUTCOME_CANNOT},
        {{1.25, 1, 1.4, 1}, "same", "inconclusive", "same", OUTCOME_CANNOT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct found found = compare(timed_run(STEADY), timed_run(cases[i].growth), METRIC_TIME);
        assert_string_equal(found.verdicts,
                            format_text("reference:%s search:%s vector:%s", cases[i].reference,
                                        cases[i].search, cases[i].vector));
        assert_int_equal(found.outcome, cases[i].outcome);
        assert_contains(found.notes, "leave out the machine's drift");
    }
}

static void a_reference_serves_only_the_rows_timed_beside_it(void **state) {
    (void)state;
    const struct growth slower = {NAN, 1.4, 1.4, 1};
    assert_contains(compare(timed_run(STEADY), timed_run(slower), METRIC_TIME).verdicts,
                    "search:inconclusive");
    struct report merged = timed_run(slower);
    merged.rows[0].timestamp = "2020";
    struct found found = compare(timed_run(STEADY), merged, METRIC_TIME);
    assert_contains(found.verdicts, "search:slower");
    assert_contains(found.notes, "includes the machine's drift");
}

static void threads_are_not_judged_on_a_busy_machine(void **state) {
    (void)state;
    for (unsigned busy = 0; busy < 2; busy++) {
        struct report base = timed_run(STEADY);
        struct report head = timed_run((struct growth){1, 1, 1, 9});
        base.rows[2].threads = head.rows[2].threads = 2;
        head.rows[1].caveats = head.rows[2].caveats = busy << CAVEAT_BUSY;
        struct found found = compare(base, head, METRIC_TIME);
        assert_contains(found.verdicts, busy ? "search:same vector:inconclusive" : "vector:slower");
        assert_int_equal(found.outcome, busy ? OUTCOME_DONE : OUTCOME_REGRESSION);
        assert_int_equal(count_occurrences(found.notes, "were not judged"), busy);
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

static void the_latest_goes_by_the_date_or_is_refused(void **state) {
    (void)state;
    // The first row is the slow one. NULL stands for a refusal.
    static const char *const cases[][3] = {
        {"2026-10-01T09:00:00Z", "2026-09-30T09:00:00Z", "a:slower"},
        {"2026-10-01 10:00", "2026-10-01 9:00", "a:slower"},
        {"2026/10/1", "2026/9/30 23:59", "a:slower"},
        {"2026-10-01T09:00:00-05:00", "2026-10-01T12:00:00+02:00", "a:slower"},
        {"2026-10-01 09:00:01.5 UTC", "2026-10-01T09:00:02Z", "a:same"},
        {"2026-10-01T09:00:00Z", "2026-10-01T09:00:00Z", "a:same"},
        {"10/1/2026 9:00", "9/30/2026 9:00", NULL},
        {"01.10.2026", "30.09.2026", NULL},
        {"2026-10-01 1:00 PM", "2026-10-01 9:00 AM", NULL},
        {"2026-10-01 09:00", "2026-10-01 09:00", NULL},
        {"2026-10-01", "2026-10-01T09:00:00Z", NULL},
        {"", "2026-10-01T09:00:00Z", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct report head = one_row(900);
        head.rows[0].timestamp = cases[i][0];
        add_row(&head, "a", 100)->timestamp = cases[i][1];
        struct found found = compare(one_row(100), head, METRIC_TIME);
        if (cases[i][2] != NULL) {
            assert_string_equal(found.verdicts, cases[i][2]);
        } else {
            assert_int_equal(found.outcome, OUTCOME_BAD_INPUT);
            assert_contains(found.notes,
                            format_text("\"%s\" and \"%s\"", cases[i][0], cases[i][1]));
        }
    }
    struct report copies = one_row(100);
    add_row(&copies, "a", 100);
    assert_string_equal(compare(one_row(100), copies, METRIC_TIME).verdicts, "a:same");
}

// `list` is like "a 100 b 200". `context` is NULL for a file without one.
static struct report foreign(const char *context, const char *list) {
    const char *text = context != NULL ? format_text("\"context\": {%s}, ", context) : "";
    text = format_text("{%s\"benchmarks\": [", text);
    char *rest = format_text("%s", list);
    for (int index = 0; rest != NULL; index++) {
        const char *name = strsep(&rest, " ");
        text = format_text("%s%s{\"name\": \"%s\", \"family_index\": %d, \"real_time\": %s}", text,
                           index > 0 ? ", " : "", name, index, strsep(&rest, " "));
    }
    return parse(format_text("%s]}", text));
}

static void names_match_without_their_settings(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a/8/iterations:10 1", "a/8/iterations:99 3", "a/8/iterations:99:slower"},
        {"a/min_time:0,500/repeats:3/real_time 1", "a/min_warmup_time:1.000/real_time 3",
         "a/min_warmup_time:1.000/real_time:slower"},
        {"a/iterations:1 9 a/iterations:2 1", "a/iterations:2 1",
         "a/iterations:2:same a/iterations:1:missing"},
        {"a/iterations:1 9 a/iterations:2 1", "a/iterations:2 1 a/iterations:1 9",
         "a/iterations:2:same a/iterations:1:same"},
        {"a 9 a 1", "a/repeats:2 9 a 3", "a/repeats:2:same a:slower"},
        {"a/8 1 a/iterations:x 1", "a/9 1 a 1", "a/9:new a:new a/8:missing a/iterations:x:missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(
            compare(foreign("", cases[i][0]), foreign("", cases[i][1]), METRIC_TIME).verdicts,
            cases[i][2]);
    }
}

static void threaded_times_are_compared_across_versions(void **state) {
    (void)state;
    const char *divided = "a/threads:4 100 b 100";
    const char *whole = "a/threads:4 400 b 100";
    const char *newer = "\"library_version\": \"v1.9.1\"";
    const char *older[] = {"", "\"library_version\": \"v1.8.5\""};
    for (size_t i = 0; i < COUNT_OF(older); i++) {
        struct report stored = parse(into_csv(foreign(older[i], divided)));
        struct found found = compare(stored, foreign(newer, whole), METRIC_TIME);
        assert_string_equal(found.verdicts, "a/threads:4:same b:same");
        assert_contains(found.notes, "were converted");
        found = compare(foreign(newer, divided), foreign(older[i], divided), METRIC_TIME);
        assert_string_equal(found.verdicts, "a/threads:4:slower b:same");
    }
    struct found found = compare(foreign(newer, divided), foreign(newer, whole), METRIC_TIME);
    assert_string_equal(found.verdicts, "a/threads:4:slower b:same");
    assert_null(strstr(found.notes, "Google Benchmark"));
    const char *unknown[] = {NULL, "\"library_version\": \"v0.0.0\""};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        found = compare(foreign(unknown[i], whole), foreign(newer, whole), METRIC_TIME);
        assert_string_equal(found.verdicts, "a/threads:4:same b:same");
        assert_contains(found.notes, "version is not known");
    }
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
            comparison_add(&comparison, &change);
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
        scratch_test(an_outlier_hides_no_slowdown),
        scratch_test(drift_is_told_from_change),
        scratch_test(a_reference_serves_only_the_rows_timed_beside_it),
        scratch_test(threads_are_not_judged_on_a_busy_machine),
        scratch_test(different_inputs_are_never_compared),
        scratch_test(different_answers_are_wrong),
        scratch_test(different_settings_are_named),
        scratch_test(instruction_counts_have_a_tight_threshold),
        scratch_test(a_repeated_key_means_the_latest_or_is_refused),
        scratch_test(the_latest_goes_by_the_date_or_is_refused),
        scratch_test(names_match_without_their_settings),
        scratch_test(threaded_times_are_compared_across_versions),
        scratch_test(exit_codes_follow_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
