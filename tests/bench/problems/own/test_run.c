// `bench run` on a user's problem, and what it says of a problem that is itself at fault.
#include "tests/bench/problems/own/own.h"

#include <kernelrace_problem.h>
#include <math.h>

// The number is SplitMix64's first output for the seed 0, fed to it again. Stored baselines rely on
// the digests.
static void random_numbers_and_cases_are_the_same_everywhere(void **state) {
    (void)state;
    assert_int_equal(kr_random(0, 0), UINT64_C(0xA706DD2F4D197E6F));
    assert_int_not_equal(kr_random(0, 1), kr_random(1, 0));
    assert_exit(run_bench("--problem", EXAMPLE("prefix_sum.c"), "--n", "10", "--batch", "3",
                          "--csv", "a.csv", BRIEFLY),
                0);
    const struct row *row = row_of(read_report("a.csv"), "vector");
    assert_string_equal(row->input_hash, "479d6d5c6c00dfca");
    assert_string_equal(row->answer_hash, "d1609752f89803ad");
}

static void a_sweep_has_every_figure_and_one_thread_unless_told(void **state) {
    (void)state;
    struct ran ran = run_bench("--problem", EXAMPLE("prefix_sum.c"), "--n", "100,200", "--csv",
                               "a.csv", "--html", "a.html", BRIEFLY);
    assert_exit(ran, 0);
    const struct report *report = read_report("a.csv");
    assert_int_equal(report->count, 4);
    assert_int_equal(count_rows(report, ROW_OK), 4);
    const struct row *row = row_of(report, "vector");
    assert_string_equal(row->problem, "prefix-sum");
    assert_string_equal(row->baseline, "plain");
    assert_true(row->threads == 1 && row->n == 100 && row->m == UNKNOWN_COUNT);
    assert_true(row->read_floor_ns > 0 && row->speedup > 0 && row->resident_bytes >= 0);
    assert_true(fabs(row->ns_per_case / row->ns_per_item - 100) < 0.01);
    assert_contains(run_bench("report", "a.csv").out, "ns per number");

    assert_exit(run_bench("--problem", PLANTED, "--variant", "near", "--threads", "2", "--n", "8,9",
                          "--shard", "2/2", "--csv", "b.csv", BRIEFLY),
                0);
    report = read_report("b.csv");
    assert_int_equal(report->count, 1);
    assert_true(report->rows->threads == 2 && report->rows->n == 9 &&
                report->rows->status == ROW_OK);
}

static void a_tolerance_trips_no_digest(void **state) {
    (void)state;
    assert_exit(run_bench("--problem", PLANTED, "--variant", "plain,near,unsteady", "--batch", "5",
                          "--repetitions", "3", "--min-time", "0", "--csv", "a.csv"),
                0);
    assert_int_equal(count_rows(read_report("a.csv"), ROW_OK), 3);
    // The reference of the second rounds differently, as it might under another compiler.
    assert_exit(run_bench("--problem", (OWN_FOLDER "planted.c"), "--cflags", "-DREFERENCE=2.0002F",
                          "--variant", "plain,near,unsteady", "--batch", "5", "--csv", "b.csv",
                          BRIEFLY),
                0);
    assert_exit(run_bench("compare", "a.csv", "b.csv", "--threshold", "1000000"), 0);
}

static void wrong_variants_are_not_timed(void **state) {
    (void)state;
    struct ran ran = run_bench("--problem", PLANTED, "--variant", "near,no-tail,write-past,too-far",
                               "--n", "48,49", "--csv", "a.csv", BRIEFLY);
    assert_exit(ran, 3);
    const struct report *report = read_report("a.csv");
    assert_int_equal(count_rows(report, ROW_OK), 3); // near twice, and no-tail on whole vectors
    assert_int_equal(count_rows(report, ROW_CRASHED), 2);
    assert_int_equal(count_rows(report, ROW_WRONG), 3);
    assert_contains(row_of(report, "write-past")->detail, "wrote outside its output");
    assert_true(isnan(row_of(report, "too-far")->median_ns));
}

static void a_faulty_problem_has_its_culprit_named(void **state) {
    (void)state;
    static const struct {
        const char *fault;
        int exit_code;
        const char *message;
    } faults[] = {
        {"SIZES_CRASH", 2, "mine.c: sizes() failed at n = 100: killed by SIGABRT"},
        {"SIZES_WRAP", 2, "sizes() failed at n = 100: it gave a size above 2^60"},
        {"SIZES_HUGE", 4, "by its sizes(), needs"},
        {"NO_OUTPUT", 2, "an output of 0 bytes"},
        {"GENERATOR_CRASHES", 2, "the generator failed at n = 100: killed by SIGABRT"},
        {"GENERATOR_HANGS", 2, "the generator failed at n = 100: ran past the --time-limit"},
        {"GENERATOR_OVERRUNS", 2, "the generator failed at n = 100: it went past the end"},
        {"GENERATOR_DRIFTS", 2, "the generator failed at n = 100: it does not repeat"},
        {"REFERENCE_CRASHES", 2, "the reference (first) failed at n = 100: killed by SIGABRT"},
        {"REFERENCE_HANGS", 2, "the reference (first) failed at n = 100: ran past"},
        {"REFERENCE_REFUSES", 2, "the reference (first) failed at n = 100: returned 1"},
        {"MATCHES_CRASHES", 2, "matches()"},
        {"MATCHES_HANGS", 2, "matches() failed on the output of second: ran past"},
        {"GENERATOR_SEEDS_ITSELF", 2, "the generator does not repeat"},
        {"NEWER", 2, "mine.c: kr_user_problem is of version 2"},
        {"NO_NAME", 2, "lacks its .name"},
        {"BUILT_IN_NAME", 2, ".name cannot be 'donut'"},
        {"PATH_NAME", 2, "cannot hold a slash"},
        {"NO_GENERATOR", 2, "lacks its .generate"},
        {"SAME_NAMES", 2, "'first' twice"},
        {"NO_SOLVE", 2, "'second' lacks its .solve"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        struct ran ran = run_bench("--problem", with_fault("mine.c", faults[i].fault), "--batch",
                                   "2", "--no-csv", "--repetitions", "1", "--time-limit",
                                   strstr(faults[i].fault, "HANGS") ? "1" : "600");
        assert_exit(ran, faults[i].exit_code);
        assert_contains(ran.err, faults[i].message);
    }
}

static void what_does_not_apply_is_refused(void **state) {
    (void)state;
    write_text("empty.c", "int nothing;\n");
    static const struct {
        const char *arguments, *message;
    } mistakes[] = {
        {"--problem empty.c", "empty.c: it does not define kr_user_problem"},
        {"--problem gone.c", "cannot read the problem gone.c"},
        {"--problem mine.py", "a .c, .cpp or .so file"},
        {"--problem $P --input empty.c --n 4", "empty.c is too short: it has 13 bytes"},
        {"--problem $P --input empty.c --n 1 --batch 4", "lower --batch"},
        {"--problem $P --input /dev/null", "need a regular file"},
        {"check --problem donut --input empty.c", "for your own problem"},
        {"--problem donut --input empty.c --n 4", "cannot be used together"},
        {"--problem $P --cmd cat", "a program does not apply"},
        {"--problem $P --variant plan", "did you mean 'plain'?"},
        {"check --problem $P --cases .", "--cases does not apply"},
        {"gen --problem $P", "are buffers"},
        {"--problem donut --plugin $P", "give it to --problem"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        struct ran ran = run_shell(
            format_text("cp '%s' p.so; P=p.so; bench %s", PLANTED, mistakes[i].arguments));
        assert_exit(ran, 2);
        assert_contains(ran.err, mistakes[i].message);
    }
}

static void a_variant_is_chosen_by_a_name_that_is_also_a_glob(void **state) {
    (void)state;
    assert_exit(run_bench("--problem", with_fault("mine.c", "RENAMED"), "--variant", "tile[4]",
                          "--csv", "a.csv", BRIEFLY),
                0);
    assert_int_equal(row_of(read_report("a.csv"), "tile[4]")->status, ROW_OK);
}

static void a_problem_may_be_in_cxx(void **state) {
    (void)state;
    write_text(
        "mine.cpp",
        "#include <kernelrace_problem.h>\n"
        "static const kr_solver variants[] = {{\"n\", [](const kr_case *c) {\n"
        "    *static_cast<uint64_t *>(c->output) = c->n; return KR_OK; }}, {}};\n"
        "const kr_problem kr_user_problem = {KR_PROBLEM_VERSION, \"echo\", \"case\", 5, nullptr,\n"
        "    [](const kr_recipe *) { return kr_sizes{0, 8, 1}; },\n"
        "    [](const kr_recipe *, void *) {}, variants, nullptr};\n");
    assert_exit(run_bench("--problem", "mine.cpp", "--csv", "a.csv", BRIEFLY), 0);
    assert_int_equal(row_of(read_report("a.csv"), "n")->status, ROW_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(random_numbers_and_cases_are_the_same_everywhere),
        scratch_test(a_sweep_has_every_figure_and_one_thread_unless_told),
        scratch_test(a_tolerance_trips_no_digest),
        scratch_test(wrong_variants_are_not_timed),
        scratch_test(a_faulty_problem_has_its_culprit_named),
        scratch_test(what_does_not_apply_is_refused),
        scratch_test(a_variant_is_chosen_by_a_name_that_is_also_a_glob),
        scratch_test(a_problem_may_be_in_cxx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
