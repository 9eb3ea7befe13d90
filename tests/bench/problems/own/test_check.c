// `bench check` on a user's problem.
#include "tests/bench/problems/own/own.h"

#include <stdlib.h>

static void the_examples_pass(void **state) {
    (void)state;
    struct ran ran = run_bench("check", "--problem", EXAMPLE("prefix_sum.c"), HUNT("200"));
    assert_exit(ran, 0);
    assert_contains(ran.out, "prefix-sum: vector\n         200 cases passed, up to n = 1,000");
    ran = run_bench("check", "--problem", EXAMPLE("dot_product.c"), HUNT("200"));
    assert_exit(ran, 0);
    assert_contains(ran.out, "dot-product: lanes\n         200 cases passed");
}

// So it is the tolerance that lets it pass.
static void the_reordered_sum_does_differ(void **state) {
    (void)state;
    write_text("dot.c", read_text(EXAMPLE("dot_product.c")));
    assert_exit(run_shell("sed -i '/.matches = /d' dot.c"), 0);
    struct ran ran = run_bench("check", "--problem", "dot.c", "--variant", "lanes", "--n",
                               "100..200", HUNT("20"));
    assert_exit(ran, 3);
    assert_contains(ran.out, "at byte 0 of 4");
}

static void planted_bugs_are_caught_at_their_smallest_n_and_replayed(void **state) {
    (void)state;
    static const struct {
        const char *variant, *input, *fault;
    } bugs[] = {
        {"no-tail", "n = 9,", "nothing at byte 32 of 36, which it left unwritten"},
        {"write-past", "n = 5,", "wrote past the end of its output"},
        {"write-before", "n = 3,", "before the start of its output"},
        // The first size at which the input ends with a block of 64 bytes.
        {"read-past", "n = 16,", "past the end of its input"},
        {"write-input", "n = 1,", "wrote to its input"},
        {"unwritten", "n = 70,", "nothing at byte 0 of 280, which it left unwritten"},
        {"too-far", "n = 13,", ") at byte 48 of 52\n"},
        {"unsigned-only", "n = 2, shape negative", "float -"},
        {"first-call", "n = 1,", "answered 0x00000000"},
        {"square-only", "n = 1, m = 4,", "at byte 0 of 4"},
    };
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++) {
        // Each smaller n takes dozens of processes to rule out.
        long n = strtol(bugs[i].input + strlen("n = "), NULL, 10);
        const char *sizes = format_text("%ld..1000", sampling() && n > 1 ? n - 1 : 1);
        struct ran ran = run_bench("check", "--problem", PLANTED, "--variant", bugs[i].variant,
                                   "--n", sizes, HUNT("200"));
        const char *input = format_text("input:    %s", bugs[i].input);
        assert_exit(ran, 3);
        assert_contains(ran.out, input);
        assert_contains(ran.out, bugs[i].fault);
        assert_contains(ran.out, "replay:");
        const char *replay = strstr(ran.out, "replay:") + strlen("replay:");
        ran = run_shell(format_text("%.*s", (int)strcspn(replay, "\n"), replay));
        assert_exit(ran, 3);
        assert_contains(ran.out, input);
        assert_contains(ran.out, bugs[i].fault);
    }
}

static void options_narrow_the_hunt(void **state) {
    (void)state;
    struct ran ran =
        run_bench("check", "--problem", PLANTED, "--variant", "no-tail", "--n", "1..8", HUNT("40"));
    assert_exit(ran, 0);
    assert_contains(ran.out, "40 cases passed, up to n = 8");
    ran = run_bench("check", "--problem", PLANTED, "--variant", "no-tail", "--n", "1600..1700",
                    HUNT("40"));
    assert_exit(ran, 3);
    assert_contains(ran.out, "input:    n = 1601,");
    assert_exit(run_bench("check", "--problem", PLANTED, "--variant", "unsigned-only", "--shape",
                          "positive", HUNT("40")),
                0);
    ran = run_bench("check", "--problem", PLANTED, "--shape", "positiv");
    assert_exit(ran, 2);
    assert_contains(ran.err, "did you mean 'positive'?");
    assert_exit(run_bench("check", "--problem", "donut", "--n", "1..8"), 2);
}

static void a_plugin_is_held_to_the_reference_and_its_tolerance(void **state) {
    (void)state;
    write_text("mine.c",
               "#include <kernelrace_problem.h>\n"
               "kr_status kr_user_solve(const kr_case *c) {\n"
               "    for (uint64_t i = 0; i < c->n; i++)\n"
               "        ((float *)c->output)[i] = FACTOR * ((const float *)c->input)[i];\n"
               "    return KR_OK;\n"
               "}\n");
    assert_exit(run_bench("check", "--problem", PLANTED, "--plugin", "mine.c", "--cflags",
                          "-DFACTOR=2.0001f", HUNT("20")),
                0);
    struct ran ran = run_bench("check", "--problem", PLANTED, "--plugin", "mine.c", "--cflags",
                               "-DFACTOR=2.1f", HUNT("20"));
    assert_exit(ran, 3);
    assert_contains(ran.out, "twice: mine.c\n         input:    n = 1,");
    ran = run_bench("check", "--problem", "donut", "--plugin", "mine.c", "--cflags", "-DFACTOR=2");
    assert_exit(ran, 2);
    assert_contains(ran.err, "does not define kr_user_donut");
}

static void the_manuals_problem_races_and_passes(void **state) {
    (void)state;
    write_text("page.md", read_text(SOURCE_DIR "/docs/own-problem.md"));
    struct ran ran = run_shell("awk '/^```/ { on = $0 == \"```c\"; next } on' page.md >lines.c && "
                               "bench --problem lines.c --no-csv" BRIEFLY_IN_SHELL);
    assert_exit(ran, 0);
    assert_contains(ran.out, "lines · default · n = 10000 · 208 cases");
    assert_contains(ran.out, "2 rows verified");
    assert_exit(run_bench("check", "--problem", "lines.c", HUNT("100")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_examples_pass),
        scratch_test(the_reordered_sum_does_differ),
        scratch_test(planted_bugs_are_caught_at_their_smallest_n_and_replayed),
        scratch_test(options_narrow_the_hunt),
        scratch_test(the_manuals_problem_races_and_passes),
        scratch_test(a_plugin_is_held_to_the_reference_and_its_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
