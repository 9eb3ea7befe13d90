// Thresholds here are so far from the true changes that no load can alter a verdict.
#include "tests/support/program.h"

#define NEVER "--threshold", "1000000", "--budget", "300"
#define TINY "--n", "8", "--batch", "3", "--min-time", "0.0001"

// A plugin that adds up the heights `rounds` times, and answers with the sum plus `error`.
static void write_plugin(const char *path, int rounds, int error) {
    write_text(path, format_text("#include <kernelrace.h>\n"
                                 "kr_status kr_user_surface(const uint8_t *heights, size_t rows,\n"
                                 "        size_t cols, size_t stride, uint64_t *area) {\n"
                                 "    volatile uint64_t sum = 0;\n"
                                 "    for (int round = 0; round < %d; round++) {\n"
                                 "        sum = %d;\n"
                                 "        for (size_t i = 0; i < rows * cols; i++)\n"
                                 "            sum += heights[i / cols * stride + i %% cols];\n"
                                 "    }\n"
                                 "    *area = sum;\n"
                                 "    return KR_OK;\n"
                                 "}\n",
                                 rounds, error));
}

static void a_build_is_the_same_as_itself(void **state) {
    (void)state;
    struct ran ran = run_bench("gate", "--base", BENCH_PROGRAM, "--problem", "surface", "--variant",
                               "simd-omp", "--threads", "1,2", TINY, NEVER, "--strict", "--csv",
                               "gate.csv", "--markdown", "gate.md");
    assert_exit(ran, 0);
    assert_int_equal(count_occurrences(read_text("gate.csv"), ",same,"), 2);
    assert_contains(read_text("gate.md"), "simd-omp");
    assert_contains(ran.out, "No row is slower");
    assert_false(file_exists("results"));
}

static void a_long_sweep_keeps_every_row(void **state) {
    (void)state;
    struct ran ran =
        run_bench("gate", "--base", BENCH_PROGRAM, "--problem", "stones", "--variant", "gcd", "--n",
                  "1..70:1", "--batch", "2", "--budget", "0.000001", "--csv", "-");
    assert_exit(ran, 4);
    assert_int_equal(count_occurrences(ran.out, "the gate ended before it was measured"), 70);
}

static void a_slower_plugin_fails(void **state) {
    (void)state;
    write_plugin("old.c", 1, 0);
    write_plugin("new.c", 300, 0);
    struct ran ran = run_bench("gate", "--base", "old.c", "--head", "new.c", "--problem", "surface",
                               TINY, "--budget", "300", "--csv", "-");
    assert_exit(ran, 1);
    assert_contains(ran.out, "new.c");
    assert_int_equal(count_occurrences(ran.out, ",slower,"), 1);
}

static void plugins_must_agree(void **state) {
    (void)state;
    write_plugin("old.c", 1, 0);
    write_plugin("new.c", 1, 1);
    struct ran ran = run_bench("gate", "--base", "old.c", "--head", "new.c", "--csv", "-");
    assert_exit(ran, 3);
    assert_int_equal(count_occurrences(ran.out, "head: case 1 gives"), 1);
    assert_int_equal(count_occurrences(ran.out, "\n"), 1 + 1);
}

static void a_plugin_that_dies_while_loading_says_so(void **state) {
    (void)state;
    write_plugin("old.c", 1, 0);
    write_text(
        "new.c",
        "#include <stdlib.h>\n__attribute__((constructor)) static void start(void) { abort(); }\n");
    struct ran ran =
        run_bench("gate", "--base", "old.c", "--head", "new.c", "--problem", "surface");
    assert_exit(ran, 3);
    assert_contains(ran.out, "SIGABRT (Aborted) (while being loaded)");
    assert_int_equal(count_occurrences(ran.out, "differs"), 0);
}

static void plugins_that_answer_nothing_do_not_agree(void **state) {
    (void)state;
    write_text("idle.c",
               "int kr_user_surface(void) { return 0; }\nint kr_user_stones(void) { return 0; }\n");
    struct ran ran = run_bench("gate", "--base", "idle.c", "--head", "idle.c", "--csv", "-");
    assert_exit(ran, 3);
    assert_int_equal(count_occurrences(ran.out, "left its answer unwritten"), 2);
}

static void two_percent_more_instructions_fail(void **state) {
    (void)state;
    need_valgrind(BENCH_PROGRAM " --version");
    write_plugin("old.c", 100, 0);
    write_plugin("new.c", 102, 0);
    struct ran ran = run_bench("gate", "--base", "old.c", "--head", "new.c", "--problem", "surface",
                               TINY, "--metric", "instructions", "--csv", "-");
    assert_exit(ran, 1);
    assert_contains(ran.out, ",slower,no,instructions,");
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_plugin("old.c", 1, 0);
    const char *cases[][2] = {
        {"bench gate", "needs --base"},
        {"bench gate old new", "unexpected argument 'old'"},
        {"bench gate --base ./absent", "--base: ./absent: No such file"},
        {"bench gate --base /bin/true", "bench executable"},
        {"bench gate --base old.c", "both be plugins"},
        {"bench gate --base old.c --head absent.c", "absent.c"},
        {"bench gate --base git:", "needs a revision"},
        {"touch main; bench gate --base main", "write git:main"},
        {"bench gate --base " BENCH_PROGRAM " --variant edges,smid", "unknown variant 'smid'"},
        {"bench gate --base " BENCH_PROGRAM " --problem stones --variant edges",
         "unknown variant 'edges'"},
        {"echo 'int x;' >none.c; bench gate --base old.c --head none.c",
         "plugin none.c: it defines none"},
        {"bench gate --base main --filter x", "--filter goes with --gbench"},
        {"bench gate --base " BENCH_PROGRAM " --quick --threads 2", "--quick runs on one thread"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct ran ran = run_shell(cases[i][0]);
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_build_is_the_same_as_itself),
        scratch_test(a_long_sweep_keeps_every_row),
        scratch_test(a_slower_plugin_fails),
        scratch_test(plugins_must_agree),
        scratch_test(a_plugin_that_dies_while_loading_says_so),
        scratch_test(plugins_that_answer_nothing_do_not_agree),
        scratch_test(two_percent_more_instructions_fail),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
