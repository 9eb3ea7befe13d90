// bench check --cases
#include "tests/bench/engine/check/checking.h"

#define run_cases(problem, ...)                                                                    \
    run_bench("check", "--problem", problem, "--cases", "cases", PATIENT, __VA_ARGS__)

static void write_samples(void) {
    write_text("cases/2.in", "3 3\r\n1 3 4\r\n2 2 3\r\n1 2 4");
    write_text("cases/2.out", "60\r\n");
    write_text("cases/secret/10.in", "1 1\n1\n");
    write_text("cases/secret/10.ans", "6");
}

static void runs_a_folder_as_judge_tools_lay_it_out(void **state) {
    (void)state;
    write_samples();
    write_text("cases/alone.in", "1 2\n1 1\n");
    write_text("cases/stones-1.in", "1 2 3\n");
    write_text("cases/._2.in", "\1\2");
    assert_exit(run_shell("printf '\\377\\3766\\0000\\000' >cases/2.ans"), 0); // 60 in UTF-16
    struct ran ran = run_cases("surface", "--cmd", CORRECT_SURFACE);
    assert_exit(ran, 0);
    assert_contains(ran.out, "3 cases passed, up to 3 x 3; files failed: 0, skipped: 0");
    assert_contains(ran.err, "leaves out cases/stones-1.in\n");
    assert_contains(run_cases("surface", "--variant", "*").out, "3 cases passed");
}

static void reports_every_failing_file_and_shrinks_the_smallest(void **state) {
    (void)state;
    write_samples();
    struct ran ran =
        run_cases("surface", "--cmd", MISTAKEN("surface no-underside"), "--name", "me");
    assert_exit(ran, 3);
    assert_contains(ran.out, "cases/2.in: me answered 51; expected 60 (neighbours)");
    assert_contains(ran.out, "files failed: 2");
    assert_contains(ran.out, "1 x 1, found in cases/secret/10.in");
}

static void blames_an_answer_file_that_is_itself_wrong(void **state) {
    (void)state;
    write_samples();
    write_text("cases/2.out", "61\n");
    write_text("cases/secret/10.ans", "6 6\n");
    struct ran ran = run_cases("surface", "--cmd", CORRECT_SURFACE);
    assert_exit(ran, 3);
    assert_contains(ran.out, "cases/2.out is itself wrong: it says \"61\", but the answer is 60");
    assert_contains(ran.out, "10.ans is itself wrong: it says \"6 6\"");
    assert_contains(ran.out, "2 cases passed");
}

static void skips_what_lies_outside_the_limits(void **state) {
    (void)state;
    write_text("cases/big.in", "1000000000 1000000000 1000000000\n");
    write_text("cases/big.ans", "1\n");
    struct ran ran = run_cases("stones", "--cmd", "echo 1");
    assert_exit(ran, 4);
    assert_contains(ran.out, "a pile of 1000000000 is not from 1 to 500");
    assert_exit(run_cases("stones", "--cmd", "echo 1", "--limits", "full"), 0);
    assert_exit(run_cases("stones", "--variant", "bfs-list"), 4);
}

static void a_bad_file_does_not_stop_the_others(void **state) {
    (void)state;
    write_samples();
    write_text("cases/1.in", "2 2\n1 x\n");
    struct ran ran = run_cases("surface", "--cmd", CORRECT_SURFACE);
    assert_exit(ran, 2);
    assert_contains(ran.err, "cases/1.in:2:3");
    assert_contains(ran.out, "2 cases passed");
}

static void nothing_to_run_is_never_a_pass(void **state) {
    (void)state;
    assert_exit(run_cases("surface", "--cmd", "true"), 2);
    write_text("cases/readme", "");
    assert_exit(run_cases("surface", "--cmd", "true"), 4);
    assert_exit(run_cases("all", "--variant", "simd"), 2);
    assert_exit(run_check("all", "1", "--cmd", "true"), 2);
    assert_exit(run_check("donut", "1", "--plugin", EXAMPLE("donut_plugin.c"), "--variant", "no"),
                2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(runs_a_folder_as_judge_tools_lay_it_out),
        scratch_test(reports_every_failing_file_and_shrinks_the_smallest),
        scratch_test(blames_an_answer_file_that_is_itself_wrong),
        scratch_test(skips_what_lies_outside_the_limits),
        scratch_test(a_bad_file_does_not_stop_the_others),
        scratch_test(nothing_to_run_is_never_a_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
