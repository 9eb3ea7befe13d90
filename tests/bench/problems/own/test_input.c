// A user's problem on slices of a file.
#include "tests/bench/problems/own/own.h"

// Its reference fails unless a case is a whole slice of "aabbcc...", and `odd` fails on an 'e'.
static void write_problem(void) {
    write_text("data", "aabbccddeeffg");
    write_text(
        "mine.c",
        "#include <kernelrace_problem.h>\n"
        "#include <string.h>\n"
        "static kr_sizes sizes(const kr_recipe *r) { return (kr_sizes){2 * r->n, 1, r->n}; }\n"
        "static kr_status plain(const kr_case *c) {\n"
        "    const char *in = c->input;\n"
        "    *(char *)c->output = 0;\n"
        "    return in[0] != in[1] || in[0] < 'a' || (in[0] - 'a') % c->n != 0; }\n"
        "static kr_status odd(const kr_case *c) {\n"
        "    *(char *)c->output = memchr(c->input, 'e', c->input_size) != 0; return KR_OK; }\n"
        "const kr_problem kr_user_problem = {KR_PROBLEM_VERSION, \"pairs\", \"pair\", 1000, 0,\n"
        "    sizes, 0, (const kr_solver[]){{\"plain\", plain}, {\"odd\", odd}, {0}}, 0};\n");
}

static void cases_are_successive_slices(void **state) {
    (void)state;
    write_problem();
    assert_exit(run_bench("--problem", "mine.c", "--input", "data", "--n", "1,4", "--seed", "9",
                          "--csv", "a.csv", BRIEFLY),
                3);
    const struct report *report = read_report("a.csv");
    assert_int_equal(report->count, 4);
    for (size_t i = 0; i < report->count; i++) {
        const struct row *row = &report->rows[i];
        assert_string_equal(row->input, "data");
        assert_int_equal(row->batch, row->n == 1 ? 6 : 1);
        assert_int_equal(row->status == ROW_WRONG, row->n == 1 && strcmp(row->variant, "odd") == 0);
    }
}

static void without_n_one_case_is_as_large_as_fits(void **state) {
    (void)state;
    write_problem();
    assert_exit(run_bench("--problem", "mine.c", "--input", "data", "--variant", "plain", "--csv",
                          "a.csv", BRIEFLY),
                0);
    const struct row *row = row_of(read_report("a.csv"), "plain");
    assert_true(row->n == 6 && row->batch == 1);
}

static void a_failure_on_a_slice_is_replayed(void **state) {
    (void)state;
    write_problem();
    struct ran ran = run_bench("check", "--problem", "mine.c", "--input", "data", "--variant",
                               "odd", HUNT("30"));
    assert_exit(ran, 3);
    assert_contains(ran.out, "--input data --n 1 ");
    const char *replay = strstr(ran.out, "replay:") + strlen("replay:");
    assert_exit(run_shell(format_text("%.*s", (int)strcspn(replay, "\n"), replay)), 3);
}

static void a_gate_takes_slices(void **state) {
    (void)state;
    write_problem();
    struct ran ran = run_bench("gate", "--base", "mine.c", "--head", "mine.c", "--input", "data",
                               "--n", "1", "--variant", "odd");
    assert_exit(ran, 3);
    assert_contains(ran.out, "reference");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(cases_are_successive_slices),
        scratch_test(without_n_one_case_is_as_large_as_fits),
        scratch_test(a_failure_on_a_slice_is_replayed),
        scratch_test(a_gate_takes_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
