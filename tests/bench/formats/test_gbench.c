// Google Benchmark's JSON, as its versions and its programs' locales really write it.
#include "tests/bench/results/rows.h"

#include "bench/base/memory.h"
#include "bench/formats/json_text.h"

static struct report parse_entries(const char *entries) {
    return parse(format_text("{\"benchmarks\": [%s]}", entries));
}

// Such as "a=100 b=200", of the rows' costs.
static const char *costs_of(const char *entries) {
    struct report report = parse_entries(entries);
    const char *text = "";
    for (size_t i = 0; i < report.count; i++) {
        text = format_text("%s%s%s=%g", text, i > 0 ? " " : "", report.rows[i].variant,
                           row_cost(&report.rows[i], METRIC_TIME));
    }
    report_free(&report);
    return text;
}

// `list` is like "a 100 b 200", and each entry has only what the oldest versions write.
static const char *old_entries(const char *list) {
    const char *text = "";
    for (char *rest = format_text("%s", list); rest != NULL;) {
        const char *name = strsep(&rest, " ");
        text = format_text("%s%s{\"name\": \"%s\", \"iterations\": 9, \"real_time\": %s}", text,
                           text[0] != '\0' ? ", " : "", name, strsep(&rest, " "));
    }
    return text;
}

static void old_aggregates_are_no_benchmarks(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a 9 a 10 a 14 a_mean 11 a_median 10 a_stddev 2", "a=11"},
        {"a 9 a 11 a_mean 10 a_stddev 1 a_my_max 11 b 5", "a=10 b=5"},
        {"a/8_mean 11 a/8_median 10 a/8_stddev 2 b_mean 7 b_stddev 1", "a/8=11 b=7"},
        {"running 1 running_mean 2 running_median 3", "running=1 running_mean=2 running_median=3"},
        {"a 1 a 1 a_mean 1 a_stddev 0 a_big 5 a_big 7 a_big_mean 6 a_big_stddev 1", "a=1 a_big=6"},
        {"a 1 a 1 a_mean 1 a_stddev 0 a 5 a 7 a_mean 6 a_stddev 1", "a=1 a#2=6"},
        {"a_mean 1 a_stddev 0 a_mean 6 a_stddev 1", "a=1 a#2=6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(costs_of(old_entries(cases[i][0])), cases[i][1]);
    }
    assert_string_equal(
        costs_of("{\"name\": \"a_mean\", \"iterations\": 50, \"real_time\": 1},"
                 "{\"name\": \"a_stddev\", \"iterations\": 20, \"real_time\": 3},"
                 "{\"name\": \"a_BigO\", \"big_o\": \"N\"}, {\"name\": \"a_RMS\", \"rms\": 1},"
                 "{\"name\": \"b_c_mean\", \"run_type\": \"aggregate\", \"real_time\": 4}"),
        "a_mean=1 a_stddev=3 b_c=4");
}

static void namesakes_are_numbered_as_registered(void **state) {
    (void)state;
    assert_string_equal(costs_of("{\"name\": \"a\", \"family_index\": 1, \"real_time\": 7},"
                                 "{\"name\": \"a\", \"family_index\": 0, \"real_time\": 1},"
                                 "{\"name\": \"a\", \"family_index\": 1, \"real_time\": 9}"),
                        "a=1 a#2=8");
    assert_string_equal(costs_of("{\"name\": \"a\", \"repetition_index\": 0, \"real_time\": 1},"
                                 "{\"name\": \"a#2\", \"real_time\": 2},"
                                 "{\"name\": \"a\", \"repetition_index\": 0, \"real_time\": 3}"),
                        "a=1 a#2=2 a#3=3");
}

static void a_file_without_times_says_so(void **state) {
    (void)state;
    static const char *const entries[] = {
        "\"run_type\": \"aggregate\", \"aggregate_name\": \"spread\", \"real_time\": 0.02",
        ("\"run_type\": \"aggregate\", \"aggregate_name\": \"mean\", \"aggregate_unit\": "
         "\"percentage\", \"real_time\": 0.02"),
        "\"run_type\": \"aggregate\", \"aggregate_name\": \"BigO\"",
        "\"real_time\": nan",
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        assert_refused(format_text("{\"benchmarks\": [{\"run_name\": \"a\", %s}]}", entries[i]),
                       "holds no times");
    }
}

static void numbers_follow_the_programs_locale(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1,234,567", "1.2345000000000000e+03"},
        {"1.234.567", "1,2345000000000000e+03"},
        {"1 234 567", "1,2345e+03"},
        {"1\xE2\x80\xAF"
         "234\xE2\x80\xAF"
         "567",
         "1,2345e+03"},
        {"1'234'567", "1.2345e+03"},
        {"12,34,567", "1.2345e+03"},
        {"1234567", "1234,50"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = format_text(
            "{\"context\": {\"load_avg\": [0,05,1,00,0,3]}, \"benchmarks\": [{\"name\": \"a:1,5\","
            "\"iterations\": %s,\n\"real_time\": %s,\n\"rate\": -inf, \"ratio\": -nan}]}",
            cases[i][0], cases[i][1]);
        json_t *root = json_text_parse_output(text, strlen(text));
        const json_t *entry = json_array_get(json_object_get(root, "benchmarks"), 0);
        assert_true(json_number_value(json_object_get(entry, "iterations")) == 1234567);
        assert_true(json_is_null(json_object_get(entry, "rate")));
        json_decref(root);
        struct report report = parse(text);
        assert_true(report.rows[0].median_ns == 1234.5);
        assert_string_equal(report.rows[0].variant, "a:1,5");
        report_free(&report);
    }
    struct report report =
        parse_entries("{\"name\": \"a\", \"threads\": 1.024, \"real_time\": 1,5e+00}");
    assert_true(report.rows[0].threads == 1024 && report.rows[0].median_ns == 1.5);
    report_free(&report);
}

static void raw_bytes_and_the_programs_own_output_are_passed(void **state) {
    (void)state;
    static const char output[] = "seed {7}\0{\n  \"context\": {\"executable\": \"C:\\users\\x\"},"
                                 "\"benchmarks\": [{\"name\": \"\033[1m\xE9\t\\\"\"}]}\nbye";
    json_t *root = json_text_parse_output(output, sizeof output - 1);
    assert_string_equal(json_text_of(json_object_get(root, "context"), "executable"),
                        "C:\\users\\x");
    assert_string_equal(
        json_text_of(json_array_get(json_object_get(root, "benchmarks"), 0), "name"),
        "\033[1m\uFFFD\t\"");
    json_decref(root);
    assert_null(json_text_parse_output(output, sizeof output - 8));
    assert_null(json_text_parse_output("a\nb\n", 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(old_aggregates_are_no_benchmarks),
        scratch_test(namesakes_are_numbered_as_registered),
        scratch_test(a_file_without_times_says_so),
        scratch_test(numbers_follow_the_programs_locale),
        scratch_test(raw_bytes_and_the_programs_own_output_are_passed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
