#include "bench/problems/problem.h"
#include "tests/support/program.h"

#include <math.h>

static void one_case_is_written_unless_told(void **state) {
    (void)state;
    struct ran ran = run_bench("gen", "--problem", "donut", "--n", "6", "--shape", "spiral");
    assert_exit(ran, 0);
    assert_string_equal(ran.out, "6 6\n0 0 0 0 0 1\n1 1 1 1 0 1\n0 0 0 1 0 1\n"
                                 "0 1 1 1 0 1\n0 0 0 0 0 1\n1 1 1 1 1 1\n");
    assert_string_equal(run_bench("gen", "--problem", "stones", "--n", "1").out, "1 1 1\n");
    ran = run_bench("gen", "--problem", "donut", "--n", "1,2,1", "--m", "1", "--shape", "full");
    assert_string_equal(ran.out, "1 1\n0\n2 1\n0\n0\n");
}

static void check_text_against_batch(const char *name, struct recipe recipe, const char *options) {
    const struct problem *problem = problem_find(name);
    struct failure failure = {0};
    struct batch batch;
    struct buffer text = {0};
    assert_true(batch_generate(problem, &recipe, UINT64_MAX, &batch, &failure));
    for (size_t i = 0; i < batch.cases; i++) {
        case_write(&batch, i, &text);
    }
    for (int threads = 1; threads <= 3; threads += 2) {
        struct ran ran = run_shell(format_text(
            "OMP_NUM_THREADS=%d bench gen --problem %s --seed 9 %s", threads, name, options));
        assert_exit(ran, 0);
        assert_int_equal(ran.out_size, text.length);
        assert_memory_equal(ran.out, text.data, text.length);
    }
    buffer_free(&text);
    batch_free(&batch);
}

static void the_text_is_the_batch_that_is_raced(void **state) {
    (void)state;
    check_text_against_batch("donut", (struct recipe){"random", 70, 9000, 2, 9, .density = 0.3},
                             "--n 70 --m 9000 --batch 2 --density 0.3");
    check_text_against_batch("surface", (struct recipe){"sparse", 2, 3, 9000, 9, .density = NAN},
                             "--n 2 --m 3 --batch 9000 --shape sparse");
    check_text_against_batch("stones",
                             (struct recipe){"random", KR_MAX_PILE, 0, 9000, 9, .density = NAN},
                             "--n 1000000000 --batch 9000");
}

static void a_file_is_rewritten_in_the_judges_form(void **state) {
    (void)state;
    write_text("mask.csv", "Mask\r\n1,0,0\r\n1,1,0\r\n");
    struct ran ran = run_bench("gen", "--problem", "donut", "--input", "mask.csv", "--land", "1",
                               "-o", "mask.txt");
    assert_exit(ran, 0);
    assert_contains(ran.err, "skipped a title");
    assert_string_equal(read_text("mask.txt"), "2 3\n0 1 1\n0 0 1\n");
}

static void a_failure_leaves_the_old_file(void **state) {
    (void)state;
    write_text("out", "old");
    assert_exit(run_bench_on("1 2\n", "gen", "--problem", "stones", "--input", "-", "-o", "out"),
                2);
    assert_exit(run_bench("gen", "--problem", "stones", "--m", "3", "-o", "out"), 2);
    assert_string_equal(read_text("out"), "old");
    assert_int_equal(count_files("*", NULL), 1);
}

static void a_vast_grid_starts_at_once_and_stops_at_a_full_disk(void **state) {
    (void)state;
    struct ran ran = run_shell("bench gen --problem donut --n 16777216 | head -c 18");
    assert_string_equal(ran.out, "16777216 16777216\n");
    ran = run_bench("gen", "--problem", "donut", "--n", "16777216", "-o", "/dev/full");
    assert_exit(ran, 4);
    assert_contains(ran.err, "No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(one_case_is_written_unless_told),
        scratch_test(the_text_is_the_batch_that_is_raced),
        scratch_test(a_file_is_rewritten_in_the_judges_form),
        scratch_test(a_failure_leaves_the_old_file),
        scratch_test(a_vast_grid_starts_at_once_and_stops_at_a_full_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
