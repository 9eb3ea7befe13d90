#include "tests/bench/results/rows.h"

#include "bench/cli/output/outputs.h"
#include "tests/support/program.h"

#include <sys/stat.h>
#include <unistd.h>

static const char FIXTURE[] = SEEDS "format1.csv";

static size_t rows_in(const char *path) {
    struct report report = parse(read_text(path));
    size_t count = report.count;
    report_free(&report);
    return count;
}

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

static void every_save_leaves_a_whole_report(void **state) {
    (void)state;
    write_text("real/out.csv", "old");
    assert_int_equal(chmod("real/out.csv", 0640), 0);
    assert_int_equal(symlink("real/out.csv", "link.csv"), 0);
    struct failure failure = {0};
    struct options options = {.output.csv = "link.csv"};
    struct outputs *outputs = outputs_open(&options, OUTPUTS_RUN, &failure);
    assert_string_equal(read_text("link.csv"), "old");
    struct report report = {0};
    for (size_t step = 1; step <= 12; step++) {
        add_row(&report, format_text("a%zu", step), 1);
        add_row(&report, format_text("b%zu", step), 2);
        assert_true(outputs_save(outputs, &report, &failure));
        assert_int_equal(rows_in("real/out.csv"), 2 * step);
        assert_int_equal(status_of("real/out.csv").st_mode & 0777, 0640);
        if (step == 2) { // a second name shows that this copy is added to, not written anew
            assert_int_equal(link("real/out.csv", "second-step"), 0);
        } else if (step == 6) {
            assert_int_equal(rows_in("second-step"), 12);
            assert_int_equal(unlink("real/out.csv"), 0);
            write_text("real/out.csv", "someone else's");
        }
    }
    assert_true(outputs_write_report(outputs, &report, &failure));
    outputs_close(outputs);
    assert_string_equal(read_text("real/out.csv"), into_csv(report));
    assert_int_equal(count_files("real/.[a-z]*", NULL), 0);
}

static void the_default_csv_is_always_new(void **state) {
    (void)state;
    struct failure failure = {0};
    struct options options = {0};
    struct report report = {0};
    for (size_t rows = 0; rows < 3; rows++) {
        struct outputs *outputs = outputs_open(&options, OUTPUTS_RUN, &failure);
        assert_true(outputs_write_report(outputs, &report, &failure));
        outputs_close(outputs);
        assert_int_equal(count_files("results/runs/*.csv", NULL), rows);
        add_row(&report, format_text("v%zu", rows), 1);
    }
    report_free(&report);
}

static void standard_output_moves_the_table(void **state) {
    (void)state;
    struct ran plain = run_bench("report", FIXTURE);
    assert_contains(plain.out, "shrink");
    assert_false(file_exists("results"));
    for (int i = 0; i < 2; i++) {
        struct ran ran = run_bench("report", FIXTURE, "--csv", i == 0 ? "-" : "/dev/stdout");
        assert_exit(ran, 0);
        assert_string_equal(ran.out, read_text(FIXTURE));
        assert_string_equal(ran.err, plain.out);
    }
}

static void outputs_may_not_collide(void **state) {
    (void)state;
    assert_int_equal(symlink("x", "to-x"), 0);
    const char *const pairs[][2] = {{"-", "-"}, {"x", "./x"}, {"to-x", "x"}, {"/dev/stdout", "-"}};
    for (size_t i = 0; i < 4; i++) {
        struct ran ran = run_bench("report", FIXTURE, "--csv", pairs[i][0], "--html", pairs[i][1]);
        assert_exit(ran, 2);
        assert_contains(ran.err, "--csv and --html");
        assert_false(file_exists("x"));
    }
    assert_exit(run_bench("report", FIXTURE, "--csv", "/dev/null", "--html", "/dev/null"), 0);
}

static void an_input_is_not_overwritten(void **state) {
    (void)state;
    const char *text = read_text(FIXTURE);
    write_text("a.csv", text);
    assert_exit(run_bench("report", "a.csv", "--html", "./a.csv"), 2);
    assert_exit(run_bench("compare", FIXTURE, "a.csv", "--csv", "a.csv"), 2);
    assert_exit(run_bench("report", "a.csv", "missing.csv", "--csv", "a.csv"), 2);
    assert_exit(run_bench("report", "a.csv", "--csv", "a.csv"), 0);
    assert_string_equal(read_text("a.csv"), text);
}

static void a_bad_path_fails_first(void **state) {
    (void)state;
    struct ran ran = run_bench("report", FIXTURE, "--csv", "a.csv", "--html", "no/such.html");
    assert_exit(ran, 4);
    assert_contains(ran.err, "no/such.html");
    assert_string_equal(ran.out, "");
    assert_false(file_exists("a.csv"));
}

static void a_full_disk_spares_the_other_outputs(void **state) {
    (void)state;
    struct ran ran = run_bench("report", FIXTURE, "--csv", "/dev/full", "--json", "a.json",
                               "--markdown", "a.md", "--html", "a.html");
    assert_exit(ran, 4);
    assert_contains(ran.err, "/dev/full: No space");
    assert_contains(ran.out, "shrink");
    assert_int_equal(rows_in("a.json"), 5);
    assert_contains(read_text("a.md"), "shrink");
    assert_contains(read_text("a.html"), "shrink");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_save_leaves_a_whole_report),
        scratch_test(the_default_csv_is_always_new),
        scratch_test(standard_output_moves_the_table),
        scratch_test(outputs_may_not_collide),
        scratch_test(an_input_is_not_overwritten),
        scratch_test(a_bad_path_fails_first),
        scratch_test(a_full_disk_spares_the_other_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
