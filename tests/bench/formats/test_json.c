#include "tests/bench/results/rows.h"

#include "bench/results/caveat.h"
#include "tests/support/program.h"

static void our_json_reads_back_whole(void **state) {
    (void)state;
    const char *csv = read_text(SEEDS "format1.csv");
    const char *json = into_json(parse(csv));
    assert_string_equal(into_csv(parse(json)), format1_written_back());
    assert_int_equal(count_occurrences(json, "\"real_time\""), 13);
    assert_contains(json, "\"name\": \"donut/shrink/avx2/random/n:10/m:20/density:0.5/batch:4/"
                          "seed:123456789012345/input_hash:00c0ffee00c0ffee/threads:1\"");
    assert_contains(into_csv(parse(into_json(parse(read_text(SEEDS "own.json"))))), ",café\n");
}

static void numbers_keep_their_digits(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "a", 0.1);
    add_row(&report, "b", 1.2345678901234567e25)->density = 0.1 + 0.2;
    const char *json = into_json(report);
    assert_contains(json, "\"real_time\": 0.1, ");
    report = parse(json);
    assert_true(report.rows[1].density == 0.1 + 0.2);
    assert_true(report.rows[1].median_ns == 1.2345678901234567e25);
    report_free(&report);
}

static void trackers_get_one_entry_for_each_row(void **state) {
    (void)state;
    const char *seed = SEEDS "format1.csv";
    assert_exit(run_bench("report", seed, "--json", "all.json", "--json-rows", "rows.json"), 0);
    const char *json = read_text("rows.json");
    assert_int_equal(count_occurrences(json, "\"real_time\""), 3);
    assert_contains(json, "\"iterations\": 1, \"real_time\": 8000.5, \"cpu_time\": 7990, ");
    assert_contains(json, "\"caches\": []");
    assert_contains(read_text("all.json"), "\"caches\": []");
    assert_string_equal(into_csv(parse(json)), format1_written_back());
}

static void times_are_means(void **state) {
    (void)state;
    write_text("in.json", "{\"benchmarks\": [{\"name\": \"a\", \"real_time\": 1, \"cpu_time\": 1},"
                          "{\"name\": \"a\", \"real_time\": 2, \"cpu_time\": 1},"
                          "{\"name\": \"a\", \"real_time\": 9, \"cpu_time\": 4}]}");
    assert_exit(run_bench("report", "in.json", "--json", "all.json", "--json-rows", "rows.json"),
                0);
    assert_contains(read_text("rows.json"), "\"real_time\": 4, \"cpu_time\": 2, ");
    assert_contains(read_text("all.json"), "\"real_time\": 9, \"cpu_time\": 4.5, ");
    struct report report = parse(into_csv(parse(read_text("all.json"))));
    assert_true(report.rows[0].mean_ns == 4 && report.rows[0].median_ns == 2);
    report_free(&report);
}

static void caveats_are_read_back(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "a", 1)->detail =
        "the machine was busy: kernels waited. Also, its answers were verified on 12 cases";
    struct row *failed = add_row(&report, "b", NAN);
    failed->status = ROW_CRASHED;
    failed->detail = "it printed: the machine was busy";
    report = parse(into_csv(parse(into_json(report))));
    assert_int_equal(report.rows[0].caveats, 1U << CAVEAT_BUSY | 1U << CAVEAT_VERIFIED_ON);
    assert_true(row_has_caveat(report.rows, CAVEAT_VERIFIED_ON));
    assert_int_equal(report.rows[1].caveats, 0);
    report_free(&report);
}

static void a_key_measured_twice_gets_two_names(void **state) {
    (void)state;
    struct report report = {0};
    add_row(&report, "a\"\xFF", 1);
    add_row(&report, "a\"\xFF", 2);
    const char *json = into_json(report);
    assert_contains(json, "donut/a\\\"\\uFFFD/portable/");
    assert_int_equal(count_occurrences(json, "/threads:1/run:2\", \"run_name\""), 1);
}

static void foreign_json_is_read(void **state) {
    (void)state;
    struct report report = parse(read_text(SEEDS "gbench.json"));
    const struct row *rows = report.rows;
    assert_int_equal(report.count, 7);
    assert_string_equal(rows[0].variant, "sort/8");
    assert_string_equal(rows[0].cpu, "box, 2 CPUs");
    assert_true(rows[0].sample_count == 2 && rows[0].median_ns == 2000 && rows[0].cpu_ns == 1500);
    assert_string_equal(rows[1].variant, "NaN \"-Infinity\"");
    assert_true(rows[1].median_ns == 2e9 && rows[1].threads == 4);
    assert_true(rows[2].mean_ns == 7e6 && rows[2].median_ns == 5e6 && rows[2].cpu_ns == 7e6);
    assert_int_equal(rows[2].sample_count, 0);
    assert_true(rows[3].status == ROW_CRASHED && isnan(rows[3].median_ns));
    assert_string_equal(rows[3].detail, "no file");
    assert_int_equal(rows[4].status, ROW_SKIPPED);
    assert_string_equal(rows[4].detail, "no GPU");
    assert_int_equal(rows[5].status, ROW_SKIPPED);
    assert_string_equal(rows[6].variant, "sort/8#2");
    report_free(&report);
}

static void another_encoding_is_refused(void **state) {
    (void)state;
    assert_refused(
        "{\"benchmarks\": [{\"name\": \"größe\", \"real_time\": 1, \"time_unit\": \"ns\"},\n"
        "{\"name\": \"caf\xE9\", \"real_time\": 2, \"time_unit\": \"ns\"}], \"kernelrace\": {}}",
        ":2: the byte 0xe9 is not UTF-8");
}

static void bad_json_is_named(void **state) {
    (void)state;
    const char *json = read_text(SEEDS "own.json");
    for (size_t cut = 1; cut < strlen(json) - 1; cut++) {
        assert_bytes_refused(json, cut, "cut off");
    }
    assert_refused("{\"a\" 1}", "in:1:6: bad JSON");
    assert_refused("{\n\"a\": [1,\n2\n  ],\n  \"kernelrace\": {1}}", "in:5:18: bad JSON");
    assert_refused("{}", "no \"benchmarks\"");
    assert_refused("{\"benchmarks\": []}", "no rows");
    assert_refused("{\"benchmarks\": [1]}", "benchmarks[0] has no name");
    assert_refused("{\"benchmarks\": [{\"name\": \"a\", \"time_unit\": \"h\"}]}",
                   "time_unit \"h\"");
    assert_refused("{\"kernelrace\": {\"format\": 2}}", "newer");
    assert_refused("{\"kernelrace\": {\"format\": \"1\"}}", "in quotes");
}

static void compare_py_reads_our_json(void **state) {
    (void)state;
    const char *tool = "/usr/share/benchmark/compare.py";
    if (!file_exists(tool) || !file_exists("/usr/lib/python3/dist-packages/scipy")) {
        skip();
    }
    const char *csv = read_text(SEEDS "format1.csv");
    write_text("old.json", into_json(parse(csv)));
    struct report slower = parse(csv);
    slower.rows[4].samples_ns = (const double[]){135};
    write_text("new.json", into_json(slower));
    struct ran ran = run_program("", WORDS("/usr/bin/python3", "-B", tool, "--no-color",
                                           "benchmarks", "old.json", "new.json"));
    assert_exit(ran, 0);
    assert_contains(ran.out, "U Test, Repetitions: 6 vs 6");
    assert_contains(ran.out, "stones/gcd/portable");
    assert_contains(ran.out, "+0.5000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(numbers_keep_their_digits), scratch_test(trackers_get_one_entry_for_each_row),
        scratch_test(our_json_reads_back_whole), scratch_test(a_key_measured_twice_gets_two_names),
        scratch_test(foreign_json_is_read),      scratch_test(another_encoding_is_refused),
        scratch_test(times_are_means),           scratch_test(caveats_are_read_back),
        scratch_test(bad_json_is_named),         scratch_test(compare_py_reads_our_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
