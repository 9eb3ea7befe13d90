#include "bench/problems/problem.h"
#include "tests/support/program.h"

static void assert_answers(struct ran ran, const char *answers) {
    assert_exit(ran, 0);
    assert_string_equal(ran.out, answers);
}

static void assert_refused(struct ran ran, int code, const char *answers, const char *message) {
    assert_exit(ran, code);
    assert_string_equal(ran.out, answers);
    assert_contains(ran.err, message);
}

static void every_variant_gives_the_known_answers(void **state) {
    (void)state;
    static const char *const examples[][3] = {
        {"donut", "3 4\n0 1 1 0\n1 0 1 1\n0 1 1 1\n1 1\n1\n", "2\n0\n"},
        {"surface", "1 2\n2 0\n2 2\n1 1\n1 1\n", "10\n16\n"},
        {"stones", "1 2 3\n3 3 6\n0 1 2\n0 0 0\n", "1\n0\n0\n1\n"},
    };
    for (size_t p = 0; p < 3; p++) {
        const char *name = examples[p][0];
        const kr_variant_table *table = problem_find(name)->variants;
        assert_answers(run_bench_on(examples[p][1], "solve", "--problem", name), examples[p][2]);
        for (size_t i = 0; i < table->count * KR_ISA_COUNT; i++) {
            const kr_variant *variant = &table->variants[i / KR_ISA_COUNT];
            kr_isa isa = (kr_isa)(i % KR_ISA_COUNT);
            struct ran ran = run_bench_on(examples[p][1], "solve", "--problem", name, "--variant",
                                          variant->name, "--isa", kr_isa_name(isa));
            if (kr_variant_kernel(variant, isa) != NULL) {
                assert_answers(ran, examples[p][2]);
            } else {
                assert_refused(ran, variant->vector ? 4 : 2, "", kr_isa_name(isa));
            }
        }
    }
}

static void bands_and_blocks_agree_with_the_reference(void **state) {
    (void)state;
    static const char *const workloads[][2] = {
        {"donut", "--n 401 --m 777 --shape random,seam,maze"},
        {"surface", "--n 401 --m 777"},
        {"stones", "--n 40 --batch 2048"}};
    for (size_t p = 0; p < 3; p++) {
        const char *name = workloads[p][0];
        assert_exit(
            run_shell(format_text("bench gen --problem %s %s -o in", name, workloads[p][1])), 0);
        struct ran plain = run_bench("solve", "--problem", name, "in", "--variant",
                                     problem_find(name)->variants->variants[0].name);
        assert_int_equal(count_occurrences(plain.out, "\n"), ((size_t[]){3, 1, 2048})[p]);
        assert_answers(run_bench("solve", "--problem", name, "in"), plain.out);
    }
}

static void files_are_solved_in_order(void **state) {
    (void)state;
    write_text("a", "Mask\n1 0 1 0\n0 0 0 0\n");
    struct ran ran = run_bench_on("[[0]]", "solve", "--problem", "donut", "--land", "1", "a", "-");
    assert_answers(ran, "2\n0\n");
    assert_contains(ran.err, "a:1: skipped a title");
    assert_refused(run_bench("solve", "--problem", "donut", "a", "b"), 2, "1\n", "cannot read b");
    assert_refused(run_bench("solve", "--problem", "donut", "."), 2, "", "directory");
}

static void a_doubtful_grid_gets_no_answer(void **state) {
    (void)state;
    assert_refused(run_bench_on("1 1\n0\n1 3\n1 1 1\n0 0 0\n", "solve", "--problem", "donut"), 2,
                   "1\n", "<stdin>:5:1: found a line of 3 numbers");
    assert_refused(run_bench_on("2 2\n0 0\n", "solve", "--problem", "surface"), 2, "",
                   "<stdin>:3:1");
    assert_refused(run_bench_on("1 2 3\n1 2\n", "solve", "--problem", "stones"), 2, "1\n", ":2:4:");
}

static void small_grids_of_mixed_sizes_keep_their_order(void **state) {
    (void)state;
    for (size_t p = 0; p < 2; p++) {
        const char *name = p == 0 ? "donut" : "surface";
        // More grids, and then more cells, than wait at one time; and large grids in between.
        assert_exit(run_shell(format_text(
                        "g() { bench gen --problem %s \"$@\"; }; for seed in 1 2 3; do "
                        "g --n 1,7,2,64,65 --m 1,9,64,3 --batch $seed --seed $seed; done >in; "
                        "g --n 2 --m 3 --batch 17000 >>in; g --n 64 --batch 300 >>in",
                        name)),
                    0);
        struct ran plain = run_bench("solve", "--problem", name, "in", "--variant",
                                     problem_find(name)->variants->variants[0].name);
        assert_int_equal(count_occurrences(plain.out, "\n"), 120 + 17000 + 300);
        assert_answers(run_bench("solve", "--problem", name, "in"), plain.out);
        assert_refused(run_shell(format_text(
                           "printf '2 2\\n0 0\\n' | cat in - | bench solve --problem %s", name)),
                       2, plain.out, "the end of the input");
    }
}

static void an_option_settles_the_first_column(void **state) {
    (void)state;
    write_text("shown", ",a,b,c\n0,1,3,4\n1,2,2,3\n2,1,2,4\n");
    struct ran ran = run_bench("solve", "--problem", "surface", "shown");
    assert_answers(ran, "60\n");
    assert_contains(ran.err, "shown:2: skipped the row labels");

    write_text("cases/a.in", "id,a,b,c\n0,1,3,4\n1,2,2,3\n2,1,2,4\n");
    write_text("cases/a.out", "60\n");
    assert_refused(run_bench("solve", "--problem", "surface", "cases/a.in"), 2, "", "--row-labels");
    assert_answers(run_bench("solve", "--problem", "surface", "--row-labels", "cases/a.in"),
                   "60\n");
    assert_answers(run_bench("solve", "--problem", "surface", "--no-row-labels", "cases/a.in"),
                   "70\n");
    assert_exit(run_bench("check", "--problem", "surface", "--cases", "cases", "--row-labels"), 0);
    assert_exit(run_bench("--problem", "surface", "--input", "cases/a.in", "--row-labels",
                          "--variant", "edges", "--repetitions", "1", "--no-csv"),
                0);
    assert_answers(run_bench_on("x,y,z\n0,0,1\n1,0,2\n", "gen", "--problem", "surface", "--input",
                                "-", "--xyz"),
                   "1 2\n1 2\n");
    assert_refused(run_bench("solve", "--problem", "stones", "--xyz"), 2, "", "--xyz");
}

static void an_image_streams_from_a_pipe(void **state) {
    (void)state;
    struct ran ran = run_shell(
        "{ echo P4 65536 1024; head -c 8388608 /dev/zero; } | bench solve --problem donut");
    assert_answers(ran, "1\n");
    assert_in_range(ran.peak_kib, 1, 64 * 1024);
    assert_answers(
        run_bench_on("P1\n4 2\n10\n10\n10\n10\n", "solve", "--problem", "donut", "--land", "1"),
        "2\n");
    assert_refused(run_bench_on("P5 2 2 255\nabc", "solve", "--problem", "surface"), 2, "",
                   "<stdin>: the image is cut off");
}

static void options_that_cannot_be_kept_are_refused(void **state) {
    (void)state;
    assert_refused(run_bench("solve", "--problem", "donut", "--variant", "bfs*"), 2, "",
                   "--variant");
    assert_refused(run_bench("solve", "--problem", "donut", "--isa", "all"), 2, "", "--isa");
    assert_refused(run_bench("solve", "--problem", "surface", "--land", "1"), 2, "", "--land");
    assert_refused(run_bench("solve", "--problem", "stones", "--header"), 2, "", "--header");
    assert_refused(run_shell("echo 1 2 3 | bench solve --problem stones >/dev/full"), 4, "",
                   "write");
}

static void the_memory_limit_is_kept(void **state) {
    (void)state;
    assert_refused(run_bench_on("1 2 3\n1 2 1000000000\n", "solve", "--problem", "stones",
                                "--variant", "bfs-array"),
                   4, "1\n", "--memory-limit");
    assert_exit(
        run_bench("gen", "--problem", "donut", "--n", "2000", "--shape", "full", "-o", "in"), 0);
    assert_refused(run_bench("solve", "--problem", "donut", "--memory-limit", "2M", "--variant",
                             "bfs-deque", "in"),
                   4, "", "--memory-limit");
    assert_answers(run_bench("solve", "--problem", "donut", "--memory-limit", "2M", "in"), "1\n");
}

// Either end would pass 64 MiB if it held these 2^26 cells.
static void both_ends_of_a_pipe_stream(void **state) {
    (void)state;
    static const char *const grids[][3] = {{"donut", "checkerboard", "33554432\n"},
                                           {"surface", "spikes", "34292629504\n"}};
    for (size_t p = 0; p < 2; p++) {
        struct ran ran =
            run_shell(format_text("bench gen --problem %s --shape %s --n 1024 --m 65536"
                                  " | bench solve --problem %s",
                                  grids[p][0], grids[p][1], grids[p][0]));
        assert_answers(ran, grids[p][2]);
        assert_in_range(ran.peak_kib, 1, 64 * 1024);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        // First, since a child's peak memory can include what this process has taken.
        scratch_test(both_ends_of_a_pipe_stream),
        scratch_test(an_image_streams_from_a_pipe),
        scratch_test(every_variant_gives_the_known_answers),
        scratch_test(bands_and_blocks_agree_with_the_reference),
        scratch_test(files_are_solved_in_order),
        scratch_test(a_doubtful_grid_gets_no_answer),
        scratch_test(small_grids_of_mixed_sizes_keep_their_order),
        scratch_test(an_option_settles_the_first_column),
        scratch_test(options_that_cannot_be_kept_are_refused),
        scratch_test(the_memory_limit_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
