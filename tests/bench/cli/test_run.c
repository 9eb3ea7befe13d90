// `bench run` from end to end, when all goes well.
#include "bench/os/files.h"
#include "bench/problems/problem.h"
#include "tests/bench/cli/run_report.h"

#include <math.h>

static void every_variant_agrees_on_any_threads(void **state) {
    (void)state;
    assert_exit(run_bench("--problem", "all", "--n", "23", "--batch", "10", "--threads", "1,2,3,7",
                          "--isa", "all", BRIEFLY, "--csv", "r.csv"),
                0);
    const struct report *report = read_report("r.csv");
    const struct row *row = report->rows;
    for (size_t p = 0; p < problem_count; p++) {
        const struct row *first = row;
        const kr_variant_table *table = problems[p]->variants;
        for (const kr_variant *v = table->variants; v < table->variants + table->count; v++) {
            for (int i = 0; i < 4 * (v->vector ? KR_ISA_COUNT : 1); i++, row++) {
                assert_true(row < report->rows + report->count);
                assert_string_equal(row->variant, v->name);
                assert_string_equal(row->isa, kr_isa_name((kr_isa)(i / 4)));
                bool runs = kr_isa_supported((kr_isa)(i / 4));
                assert_int_equal(row->status, runs ? ROW_OK : ROW_SKIPPED);
                assert_string_equal(row->answer_hash, runs ? first->answer_hash : "");
                assert_int_equal(row->median_ns > 0 && row->read_floor_ns > 0, runs);
            }
        }
    }
    assert_ptr_equal(row, report->rows + report->count);
}

static void the_defaults_give_an_interval_a_table_and_a_new_csv(void **state) {
    (void)state;
    struct ran ran = run_bench("--problem", "surface", "--n", "8", "--batch", "1", "--variant",
                               "neighbours,edges", "--budget", "0.1");
    assert_exit(ran, 0);
    assert_contains(ran.out, "neighbours");
    const char *path;
    assert_int_equal(count_files("results/runs/*.csv", &path), 1);
    const struct report *report = read_report(path);
    assert_int_equal(report->count, 2); // one case is not spread over threads
    const struct row *row = row_of(report, "edges");
    assert_true(row->ci_low_ns <= row->mean_ns && row->mean_ns <= row->ci_high_ns);
    assert_string_equal(row->baseline, "neighbours");
    assert_contains(row->detail, "branch predictor");
    assert_contains(row->command, "--variant neighbours,edges");
}

static void huge_piles_run_on_the_variants_that_fit(void **state) {
    (void)state;
    assert_exit(run_bench("--problem", "stones", "--n", "1000000000", "--batch", "10000",
                          "--threads", "1", BRIEFLY, "--csv", "r.csv"),
                0);
    const struct report *report = read_report("r.csv");
    assert_int_equal(count_rows(report, ROW_OK), 2);
    assert_int_equal(count_rows(report, ROW_SKIPPED), 4);
    assert_contains(row_of(report, "bfs-list")->detail, "--memory-limit");
}

static void a_file_races_like_the_cases_that_it_holds(void **state) {
    (void)state;
    assert_exit(run_shell("bench gen --problem donut --n 9 --batch 3 -o a.txt && cp a.txt b.txt"),
                0);
    assert_exit(run_bench("--problem", "donut", "--n", "9", "--batch", "3", "--variant", "runs",
                          "--threads", "1", BRIEFLY, "--csv", "made.csv"),
                0);
    const struct row *made = read_report("made.csv")->rows;
    const char *hashes = format_text("%s %s", made->input_hash, made->answer_hash);

    struct ran ran = run_bench("--problem", "donut", "--input", "a.txt", "--input", "b.txt",
                               "--variant", "runs", "--threads", "4", BRIEFLY, "--csv", "r.csv");
    assert_exit(ran, 0);
    assert_contains(ran.err, "b.txt: an earlier workload had the same cases");
    const struct report *report = read_report("r.csv");
    const struct row *row = report->rows;
    assert_int_equal(report->count, 1);
    assert_string_equal(format_text("%s %s", row->input_hash, row->answer_hash), hashes);
    assert_string_equal(row->input, "a.txt");
    assert_contains(row->detail, "only 3 of the 4 threads");
}

static void a_command_gets_the_judges_largest_grid_by_default(void **state) {
    (void)state;
    assert_exit(run_shell("bench --problem surface --variant edges --threads 1 --cmd "
                          "'bench solve --problem surface' --csv r.csv" BRIEFLY_IN_SHELL),
                0);
    const struct report *report = read_report("r.csv");
    assert_int_equal(report->count, 3);
    assert_int_equal(report->rows[2].n, 100);
    assert_int_equal(report->rows[2].status, ROW_OK);
}

static void a_bad_later_input_fails_before_a_report_is_replaced(void **state) {
    (void)state;
    assert_exit(run_shell("echo 1 2 3 >good; echo 1 2 x >bad; echo old >r.csv; "
                          "bench --problem stones --input good --input bad --csv r.csv"),
                2);
    assert_exit(run_shell("test \"$(cat r.csv)\" = old"), 0);
}

static void commands_race_apart_on_a_few_cases_within_the_judges_limits(void **state) {
    (void)state;
    assert_exit(
        run_shell("bench --problem surface --n 101,100 --variant edges --threads 1 --cmd "
                  "'bench solve --problem surface' --name mine --csv r.csv" BRIEFLY_IN_SHELL),
        0);
    const struct report *report = read_report("r.csv");
    assert_int_equal(report->count, 5);
    assert_int_equal(report->rows[1].status, ROW_SKIPPED);
    assert_contains(report->rows[1].detail, "--limits full");
    assert_string_equal(report->rows[3].variant, "bench solve");
    const struct row *mine = &report->rows[4];
    assert_int_equal(mine->kind, KIND_PROCESS);
    assert_int_equal(mine->status, ROW_OK);
    assert_int_equal(mine->batch, 4);
    assert_true(mine->memory_bytes > 0 && isnan(mine->read_floor_ns));

    assert_exit(
        run_shell("bench --problem surface --n 101 --batch 5 --limits full --variant mine "
                  "--cmd 'bench solve --problem surface' --name mine --csv r.csv" BRIEFLY_IN_SHELL),
        0);
    report = read_report("r.csv");
    assert_int_equal(count_rows(report, ROW_OK), 2);
    assert_int_equal(row_of(report, "mine")->batch, 5);
}

#define SWEEP "bench --problem all --n 5,6,7,8 --batch 3 --threads 1" BRIEFLY_IN_SHELL

static void assert_shards_make_the_whole(void) {
    assert_exit(run_shell(SWEEP "--csv whole.csv && bench report shard-*.csv --csv merged.csv"), 0);
    struct buffer whole = {0};
    const char *line = "";
    for (int merged = 0; merged <= 1; merged++) {
        const struct report *report = read_report(merged ? "merged.csv" : "whole.csv");
        for (const struct row *row = report->rows; row < report->rows + report->count; row++) {
            line = format_text("%s %s %s %s %d\n", row->input_hash, row->variant, row->isa,
                               row->answer_hash, (int)row->status);
            if (merged) {
                assert_int_equal(count_occurrences(buffer_text(&whole), line), 1);
            } else {
                buffer_puts(&whole, line);
            }
        }
        assert_int_equal(report->count, count_occurrences(buffer_text(&whole), "\n"));
    }
    buffer_free(&whole);
    assert_int_equal(count_files("shard-*.csv", NULL), 3);
}

static void three_shards_make_the_whole(void **state) {
    (void)state;
    assert_exit(
        run_shell("for i in 1 2 3; do " SWEEP "--shard $i/3 --csv shard-$i.csv || exit; done"), 0);
    assert_shards_make_the_whole();
    struct ran spare = run_shell(SWEEP "--shard 13/13 --csv spare.csv");
    assert_exit(spare, 0);
    assert_contains(spare.err, "shard 13/13 has no workload");
    assert_true(file_exists("spare.csv"));
}

static void gnu_parallel_runs_the_shards(void **state) {
    (void)state;
    if (run_shell("parallel --version | grep -q GNU").exit_code != 0) {
        skip();
    }
    assert_exit(run_shell("HOME=$PWD parallel " SWEEP "--shard {}/3 --csv shard-{}.csv ::: 1 2 3"),
                0);
    assert_shards_make_the_whole();
}

static bool is_sanitized(void) {
    return run_program("", WORDS("grep", "-q", "__asan_init", BENCH_PROGRAM)).exit_code == 0;
}

static int64_t count_edges(const char *variants, const char *batch) {
    assert_exit(run_bench("--problem", "surface", "--n", "64", "--batch", batch, "--variant",
                          variants, "--metric", "instructions", "--csv", "r.csv"),
                0);
    const struct row *row = row_of(read_report("r.csv"), "edges");
    assert_int_equal(row->status, ROW_OK);
    assert_true(isnan(row->median_ns) != 0);
    return row->instructions;
}

static void instructions_are_the_kernels_own_and_repeat(void **state) {
    (void)state;
    need_valgrind(BENCH_PROGRAM " --version");
    int64_t count = count_edges("edges", "20");
    assert_int_equal(count_edges("neighbours,edges", "20"), count);
    assert_in_range(count_edges("edges", "40"), count * 199 / 100, count * 2);
}

static void resident_memory_is_what_a_row_touches(void **state) {
    (void)state;
    write_text("sparse.c",
               "#include <kernelrace.h>\n#include <stdlib.h>\n"
               "kr_status kr_user_donut(const uint8_t *cells, size_t rows, size_t cols,\n"
               "                        size_t stride, uint64_t *regions) {\n"
               "    volatile char *room = malloc(64 << 20);\n"
               "    for (int i = 0; i < TOUCHED << 20; i += 1024) room[i] = 1;\n"
               "    free((char *)room);\n"
               "    *regions = 1;\n"
               "    return KR_OK;\n"
               "}\n");
    assert_exit(
        run_shell(
            "bench --problem donut --n 1000 --density 1 --batch 1 --variant union-find "
            "--plugin sparse.c --cflags -DTOUCHED=8 --csv full.csv" BRIEFLY_IN_SHELL
            "&& bench --problem donut --batch 1 --variant 'bfs-*' --csv r.csv" BRIEFLY_IN_SHELL),
        0);
    if (is_sanitized()) { // its shadow memory is touched too
        skip();
    }
    const struct report *report = read_report("full.csv");
    assert_in_range(row_of(report, "sparse.c")->resident_bytes, 7 << 20, 9 << 20);
    assert_in_range(row_of(report, "union-find")->resident_bytes, 3900000, 4200000);
    report = read_report("r.csv");
    const struct row *bitset = row_of(report, "bfs-bitset"), *deque = row_of(report, "bfs-deque");
    assert_true(bitset->memory_bytes > 7 * deque->memory_bytes);
    assert_true(3 * bitset->resident_bytes < deque->resident_bytes);
}

static void one_source_races_itself_under_two_sets_of_flags(void **state) {
    (void)state;
    struct ran ran =
        run_shell("cp '" SOURCE_DIR "/docs/examples/donut_plugin.c' mine.c\n"
                  "bench --problem donut --n 9 --batch 2 --variant runs --cflags -O1 "
                  "--plugin mine.c --plugin mine.c --cc cc --cflags -O0 --baseline mine.c "
                  "--csv r.csv" BRIEFLY_IN_SHELL);
    assert_exit(ran, 0);
    const struct report *report = read_report("r.csv");
    const struct row *plain = row_of(report, "mine.c (cc -O0)");
    assert_contains(row_of(report, "mine.c")->flags, "-O1");
    assert_contains(plain->flags, "-O0");
    assert_string_equal(plain->build_type, "");
    assert_string_equal(plain->baseline, "mine.c");
    assert_contains(plain->compiler, format_text(" %.2s", run_shell("cc -dumpversion").out));
}

static void explain_adds_simulated_counts_to_the_times(void **state) {
    (void)state;
    need_valgrind(BENCH_PROGRAM " --version");
    struct ran ran = run_bench("--problem", "donut", "--n", "200", "--batch", "1", "--variant",
                               "bfs-array,shrink", "--explain", BRIEFLY, "--csv", "r.csv");
    assert_exit(ran, 0);
    assert_contains(ran.out, "Valgrind");
    const struct report *report = read_report("r.csv");
    const struct row *search = row_of(report, "bfs-array"), *shrink = row_of(report, "shrink");
    assert_true(search->median_ns > 0 && search->instructions > 3 * shrink->instructions);
    assert_true(search->mispredicts > 200 * 200 / 4 &&
                search->mispredicts > 3 * shrink->mispredicts);
    assert_in_range(search->cache_misses, 200 * 200 / 64, 200 * 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_variant_agrees_on_any_threads),
        scratch_test(the_defaults_give_an_interval_a_table_and_a_new_csv),
        scratch_test(huge_piles_run_on_the_variants_that_fit),
        scratch_test(a_file_races_like_the_cases_that_it_holds),
        scratch_test(a_command_gets_the_judges_largest_grid_by_default),
        scratch_test(a_bad_later_input_fails_before_a_report_is_replaced),
        scratch_test(commands_race_apart_on_a_few_cases_within_the_judges_limits),
        scratch_test(three_shards_make_the_whole),
        scratch_test(gnu_parallel_runs_the_shards),
        scratch_test(instructions_are_the_kernels_own_and_repeat),
        scratch_test(resident_memory_is_what_a_row_touches),
        scratch_test(one_source_races_itself_under_two_sets_of_flags),
        scratch_test(explain_adds_simulated_counts_to_the_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
