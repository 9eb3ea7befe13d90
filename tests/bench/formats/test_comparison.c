// Comparisons as CSV, JSON and JUnit, and `bench report` on stored ones.
#include "tests/bench/results/rows.h"

#include "bench/base/memory.h"
#include "tests/support/program.h"

// Comparisons like this one are in people's repositories. Never edit that file.
static const char FORMAT_1[] = SEEDS "comparison1.csv";

static void format_1_always_opens(void **state) {
    (void)state;
    struct stored stored = {0};
    assert_true(stored_read_file(&stored, FORMAT_1, &(struct failure){0}));
    const struct comparison *comparison = &stored.comparison;
    assert_true(comparison->count == 5 && comparison->threshold_percent == 10);
    assert_string_equal(comparison->head_name, "=new.csv");
    const struct change *change = &comparison->changes[1];
    assert_true(change->verdict == VERDICT_FASTER && change->base == 200 && change->head == 100);
    assert_near(change->ratio, 0.5);
    assert_true(comparison->changes[0].allowed && comparison->changes[2].row.status == ROW_WRONG);
    stored_free(&stored);

    struct ran ran = run_bench("report", FORMAT_1, "--csv", "-");
    assert_exit(ran, 0);
    char *rest = read_text(FORMAT_1);
    for (const char *line; (line = strsep(&rest, "\n"))[0] != '\0';) {
        assert_contains(ran.out, line);
    }
}

static struct comparison make_comparison(void) {
    struct comparison comparison = {.base_name = "main",
                                    .head_name = "<b>",
                                    .metric = METRIC_MEMORY,
                                    .threshold_percent = 5,
                                    .strict = true};
    for (int verdict = VERDICT_SLOWER; verdict <= VERDICT_MISSING; verdict++) {
        struct change change = {.row = timed_row(VERDICT_NAMES[verdict], 1),
                                .base = 200,
                                .head = 250,
                                .ratio = 1.25,
                                .low = 0.875,
                                .high = 1.5,
                                .pairs = 12,
                                .verdict = (enum verdict)verdict,
                                .has_threshold = verdict == VERDICT_SLOWER,
                                .base_commit = "0123",
                                .head_commit = "4e67",
                                .subject = "=Mend \"it\", <soon>"};
        change.row.cpu = "Zen";
        change.row.timestamp = "2026-01-02T03:04:05Z";
        comparison_add(&comparison, &change);
    }
    comparison_note(&comparison, "One, \"quoted\".");
    comparison_note(&comparison, "Two\nlines.");
    return comparison;
}

static const char *written(void (*write)(const struct comparison *, struct buffer *),
                           const struct comparison *comparison) {
    struct buffer out = {0};
    write(comparison, &out);
    const char *text = format_text("%s", buffer_text(&out));
    buffer_free(&out);
    return text;
}

static void csv_and_json_read_back_whole(void **state) {
    (void)state;
    struct comparison comparison = make_comparison();
    const char *csv = written(comparison_write_csv, &comparison);
    const char *json = written(comparison_write_json, &comparison);
    comparison_free(&comparison);
    assert_contains(csv,
                    ",pairs,base_name,head_name,base_commit,head_commit,subject,cpu,timestamp,");
    assert_contains(csv, ",slower,no,memory_bytes,200,250,25,-12.5,50,0,12,main,<b>,0123,4e67,");
    assert_contains(json, "\"exit_code\": 1,");
    assert_contains(json, "\"ci_low_percent\": -12.5, ");
    for (size_t i = 0; i < 2; i++) {
        write_text("stored", i == 0 ? csv : json);
        struct stored stored = {0};
        assert_true(stored_read_file(&stored, "stored", &(struct failure){0}));
        const struct comparison *read = &stored.comparison;
        assert_true(read->strict && read->threshold_percent == 5 && read->note_count == 2);
        assert_true(read->changes[0].has_threshold && !read->changes[1].has_threshold);
        assert_string_equal(written(comparison_write_csv, read), csv);
        stored_free(&stored);
        assert_refused(i == 0 ? csv : json, "is a comparison");
    }
}

static void report_shows_what_compare_showed(void **state) {
    (void)state;
    struct report head = parse(read_text(SEEDS "format1.csv"));
    head.rows[0].cpu = "another";
    write_text("new.csv", into_csv(head));
    const char *base = SEEDS "format1.csv";
    struct ran first = run_bench("compare", base, "new.csv", "--csv", "c.csv", "--json", "c.json",
                                 "--junit", "first.xml", "--html", "first.html");
    assert_exit(first, 3);
    assert_contains(first.out, "CPU differs");
    for (size_t i = 0; i < 2; i++) {
        struct ran again = run_bench("report", i == 0 ? "c.csv" : "c.json", "--junit", "again.xml",
                                     "--html", "again.html");
        assert_exit(again, 0);
        assert_string_equal(again.out, first.out);
        assert_string_equal(read_text("again.xml"), read_text("first.xml"));
        assert_string_equal(strstr(read_text("again.html"), "<dl>"),
                            strstr(read_text("first.html"), "<dl>"));
    }
    assert_exit(run_bench("report", "c.csv", "new.csv"), 2);
    assert_exit(run_bench("report", "c.csv", FORMAT_1), 2);
    assert_exit(run_bench("report", "c.csv", "--json-rows", "x"), 2);
    assert_exit(run_bench("report", "new.csv", "--junit", "x"), 2);
    assert_false(file_exists("x"));
}

#define HEADER                                                                                     \
    "comparison_format,problem,variant,kind,isa,threads,status,input_hash,threshold_percent,"
#define ROW "1,,a,kernel,,1,ok,,5,"

static void edits_are_kept_or_named(void **state) {
    (void)state;
    struct ran ran =
        run_bench_on(HEADER "metric,verdict,seed_note,median_ns\n" ROW "time_ns,same,x,y\n",
                     "report", "-", "--csv", "-");
    assert_exit(ran, 0);
    assert_contains(ran.out, ",seed_note,median_ns\n");
    assert_contains(ran.out, ",x,y\n");
    static const char *const cases[][2] = {
        {HEADER "metric,verdict\n" ROW "time_ns,fine\n", "verdict \"fine\""},
        {HEADER "metric,verdict\n" ROW "watts,same\n", "metric \"watts\""},
        {HEADER "metric,verdict,allowed\n" ROW "time_ns,same,ja\n", "allowed \"ja\""},
        {HEADER "metric\n" ROW "time_ns\n", "no `verdict` column"},
        {HEADER "metric,verdict,rows\n" ROW "time_ns,same,2\n", "cut off"},
        {"comparison_format,novel\n2,x\n", "newer"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ran = run_bench_on(cases[i][0], "report", "-");
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
}

static void junit_fails_as_the_exit_code_does(void **state) {
    (void)state;
    struct comparison comparison = make_comparison();
    const char *xml = written(comparison_write_junit, &comparison);
    assert_contains(xml, "name=\"donut\" tests=\"6\" failures=\"1\" errors=\"2\" skipped=\"1\"");
    assert_contains(
        xml, "<failure message=\"larger: +25.0% (-12.5% to +50.0%) against a threshold of 0%\"");
    comparison.strict = false;
    comparison.changes[0].allowed = true;
    assert_contains(written(comparison_write_junit, &comparison),
                    "tests=\"6\" failures=\"0\" errors=\"0\" skipped=\"3\"");
    comparison.changes[1].row.status = ROW_CRASHED;
    assert_contains(written(comparison_write_junit, &comparison), "<error message=\"crashed");
    comparison.changes[0].verdict = VERDICT_NEW;
    comparison.count = 1;
    assert_contains(written(comparison_write_junit, &comparison),
                    "\"kernelrace\" tests=\"2\" failures=\"0\" errors=\"1\"");
    comparison_free(&comparison);
}

static void junit_keeps_text_as_text(void **state) {
    (void)state;
    struct grade grades[] = {
        {.problem = "a&b", .contestant = "\"<\033", .status = ROW_UNVERIFIED, .slowest_ns = 1.5e9},
        {.problem = "a&b", .contestant = "x", .slowest_ns = 0.25e9},
        {.problem = "c", .contestant = "y", .status = ROW_SKIPPED, .slowest_ns = NAN},
    };
    for (size_t i = 0; i < COUNT_OF(grades); i++) {
        grades[i].failed_case = "";
        grades[i].detail = "]]>two";
    }
    struct buffer out = {0};
    gradebook_write_junit(&(struct gradebook){.grades = grades, .count = COUNT_OF(grades)}, &out);
    assert_contains(out.data, "name=\"a&amp;b\" tests=\"2\" failures=\"0\" errors=\"1\" "
                              "skipped=\"0\" time=\"1.750\"");
    assert_contains(out.data, "name=\"&quot;&lt;\xEF\xBF\xBD\" time=\"1.500\">"
                              "<error message=\"unverified: passed 0 of 0 cases\">");
    assert_contains(out.data, " cases&#10;]]&gt;two</error>");
    assert_int_equal(count_occurrences(out.data, "</testsuite>"), 2);
    buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(format_1_always_opens),
        scratch_test(csv_and_json_read_back_whole),
        scratch_test(report_shows_what_compare_showed),
        scratch_test(edits_are_kept_or_named),
        scratch_test(junit_fails_as_the_exit_code_does),
        scratch_test(junit_keeps_text_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
