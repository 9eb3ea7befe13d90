// Each common mistake is caught by the opening cases, shrunk, saved, and replayed.
#include "tests/bench/engine/check/checking.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Returns the cells of the saved case, or its largest pile.
static unsigned long caught_at(const char *problem, const char *mistake, const char *limits) {
    const char *folder = format_text("it's %s", mistake), *input;
    // A path without quotes needs no shell.
    assert_true(file_exists("mine") || symlink(FIXTURE_DIR "/mistaken_solution", "mine") == 0);
    struct ran ran = run_check(problem, "10", "--limits", limits, "--out", folder, "--cmd",
                               format_text("./mine %s %s", problem, mistake));
    assert_exit(ran, 3);
    assert_contains(ran.out, "but it:   answered ");
    assert_int_equal(count_files(format_text("%s/*.in", folder), &input), 1);
    const char *answer = format_text("%.*sans", (int)strlen(input) - 2, input);
    assert_string_equal(run_bench("solve", "--problem", problem, input).out, read_text(answer));

    char *rest = read_text(input);
    unsigned long numbers[3], largest = 0;
    for (int i = 0; i < 3; i++) {
        numbers[i] = strtoul(rest, &rest, 10);
        largest = numbers[i] > largest ? numbers[i] : largest;
    }
    return strcmp(problem, "stones") == 0 ? largest : numbers[0] * numbers[1];
}

static void donut_mistakes(void **state) {
    (void)state;
    assert_in_range(caught_at("donut", "no-wrap", "judge"), 4, 12);
    assert_in_range(caught_at("donut", "wraps-only-rows", "judge"), 4, 12);
    assert_in_range(caught_at("donut", "wraps-only-columns", "judge"), 4, 12);
    assert_in_range(caught_at("donut", "wraps-only-forward", "judge"), 4, 12);
    assert_in_range(caught_at("donut", "columns-by-rows", "judge"), 4, 12);
    assert_in_range(caught_at("donut", "diagonals", "judge"), 4, 12);
}

static void surface_mistakes(void **state) {
    (void)state;
    assert_int_equal(caught_at("surface", "no-underside", "judge"), 1);
    assert_in_range(caught_at("surface", "swapped", "judge"), 6, 12);
    assert_int_equal(caught_at("surface", "top-on-empty", "full"), 1);
}

static void stones_mistakes(void **state) {
    (void)state;
    assert_int_equal(caught_at("stones", "always-0", "judge"), 1);
    assert_in_range(caught_at("stones", "sum-divides", "judge"), 1, 20);
    assert_in_range(caught_at("stones", "forgets-3-3-6", "judge"), 1, 20);
}

// Shrinking each of these takes hundreds of runs.
static void mistakes_that_need_large_cases(void **state) {
    (void)state;
    assert_int_equal(caught_at("donut", "short-array", "judge"), 1000 * 2);
    if (!sampling()) {
        assert_in_range(caught_at("surface", "16-bit", "judge"), 100, 999);
        assert_in_range(caught_at("stones", "small-table", "judge"), 251, 500);
    }
}

static void a_mistake_outside_the_judges_limits_passes_within_them(void **state) {
    (void)state;
    assert_exit(run_check("surface", "40", "--cmd", MISTAKEN("surface top-on-empty")), 0);
}

static struct ran replay(struct ran found) {
    assert_contains(found.out, "replay:");
    const char *line = strstr(found.out, "replay:") + strlen("replay:");
    return run_shell(format_text("%.*s", (int)strcspn(line, "\n"), line));
}

static void the_printed_command_replays_the_failure(void **state) {
    (void)state;
    struct ran found =
        run_check("donut", "10", "--out", "a $b 'c'", "--cmd", MISTAKEN("donut diagonals"));
    assert_exit(found, 3);
    assert_contains(found.out, "input:    2 x 2, shrunk from 3 x 5\n");
    assert_contains(found.out, "expected: 2 (bfs-deque)\n         but it:   answered 1\n");
    struct ran replayed = replay(found);
    assert_exit(replayed, 3);
    assert_contains(replayed.out, "answered 1; expected 2 (bfs-deque)");
    assert_int_equal(count_files("a*/*", NULL), 2);
}

static void a_plugin_that_keeps_state_is_caught_with_the_cases_that_it_takes(void **state) {
    (void)state;
    write_text("sum.c",
               "#include <kernelrace.h>\n"
               "static int calls;\n"
               "kr_status kr_user_surface(const uint8_t *h, size_t n, size_t m,\n"
               "                          size_t s, uint64_t *area) {\n"
               "  *area = calls++ > 0;\n"
               "  for (size_t r = 0; r < n; r++) for (size_t c = 0; c < m; c++) {\n"
               "    int x = h[r*s+c], up = r ? h[r*s+c-s] : 0, left = c ? h[r*s+c-1] : 0;\n"
               "    *area += 2 + 2 * (x > up ? x - up : 0) + 2 * (x > left ? x - left : 0);\n"
               "  }\n"
               "  return KR_OK;\n"
               "}\n");
    struct ran ran = run_check("surface", "100", "--plugin", "sum.c", "--limits", "judge");
    assert_exit(ran, 3);
    assert_contains(ran.out, "input:    2 cases");
    assert_contains(ran.out, "only on several cases together");
    assert_exit(replay(ran), 3);
}

static void a_failure_is_shown_even_if_it_cannot_be_saved(void **state) {
    (void)state;
    write_text("file", "");
    struct ran ran = run_check("stones", "1", "--cmd", "echo 0", "--out", "file/x");
    assert_exit(ran, 3);
    assert_contains(ran.out, "piles 1 1 1");
    assert_contains(ran.err, "cannot create the folder file/x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(donut_mistakes),
        scratch_test(surface_mistakes),
        scratch_test(stones_mistakes),
        scratch_test(mistakes_that_need_large_cases),
        scratch_test(a_mistake_outside_the_judges_limits_passes_within_them),
        scratch_test(the_printed_command_replays_the_failure),
        scratch_test(a_plugin_that_keeps_state_is_caught_with_the_cases_that_it_takes),
        scratch_test(a_failure_is_shown_even_if_it_cannot_be_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
