// `bench compare` and `bench report`, as a user runs them.
#include "tests/bench/results/rows.h"

#include "bench/results/key.h"
#include "tests/support/program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void write_report(const char *path, double runs_ns, int64_t instructions) {
    struct report report = {0};
    add_row(&report, "bfs-deque", 1000)->instructions = 5000;
    add_row(&report, "runs", runs_ns)->instructions = instructions;
    write_text(path, (strstr(path, ".json") != NULL ? into_json : into_csv)(report));
}

static void compare_takes_its_options(void **state) {
    (void)state;
    write_report("old.csv", 100, 1000);
    write_report("new.json", 112, 1020);
    struct ran ran = run_bench("compare", "old.csv", "new.json");
    assert_exit(ran, 0);
    assert_contains(ran.out, "+12");
    assert_exit(run_bench("compare", "old.csv", "new.json", "--metric", "instructions"), 1);
    assert_exit(run_bench("compare", "old.csv", "new.json", "--threshold", "10", "--allow", "r*"),
                0);
    ran = run_bench_on(read_text("old.csv"), "compare", "-", "new.json", "--threshold", "10",
                       "--csv", "-", "--markdown", "a.md", "--html", "a.html");
    assert_exit(ran, 1);
    assert_contains(ran.out, ",slower,no,time_ns,100,112,12,");
    assert_contains(read_text("a.md"), "slower");
    assert_contains(read_text("a.html"), "slower");
    write_report("fewer.csv", NAN, 1000);
    assert_exit(run_bench("compare", "old.csv", "fewer.csv"), 0);
    assert_exit(run_bench("compare", "old.csv", "fewer.csv", "--strict"), 4);
}

static void compare_never_passes_on_nothing(void **state) {
    (void)state;
    write_report("old.csv", 100, 1000);
    write_text("empty.csv", "");
    struct ran ran = run_bench("compare", "old.csv", "empty.csv");
    assert_exit(ran, 2);
    assert_contains(ran.err, "empty.csv: the file is empty");
    assert_exit(run_bench("compare", "-", "-"), 2);
    write_text("other.json", "{\"benchmarks\": [{\"name\": \"runs\", \"real_time\": 1, "
                             "\"time_unit\": \"ns\"}]}");
    assert_exit(run_bench("compare", "old.csv", "other.json"), 4);
    assert_exit(run_bench("compare", "other.json", "other.json"), 0);
}

// Later columns come last, so each line must start with the whole of the release's line.
static void assert_starts_each_line(const char *written, const char *released) {
    while (*released != '\0') {
        size_t length = strcspn(released, "\n");
        if (strncmp(written, released, length) != 0 || strchr(",\n", written[length]) == NULL) {
            fail_msg("%.*s\nbecame\n%s", (int)length, released, written);
        }
        released += length + 1;
        written += strcspn(written, "\n") + 1;
    }
    assert_string_equal(written, "");
}

#define RELEASED SOURCE_DIR "/tests/release/"

static void files_of_each_release_open_whole(void **state) {
    (void)state;
    static const char *const files[] = {
        "bce4faf/report.csv",      "bce4faf/report.json", "bce4faf/comparison.csv",
        "2f23ca1/report.csv",      "2f23ca1/report.json", "2f23ca1/comparison.csv",
        "2f23ca1/comparison.json", "2f23ca1/history.csv", "2f23ca1/history.json",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = format_text(RELEASED "%s", files[i]);
        const char *csv = format_text("%.*s.csv", (int)(strrchr(path, '.') - path), path);
        struct ran ran = run_bench("report", path, "--csv", "-", "--json", "again.json", "--html",
                                   "again.html", "--markdown", "again.md");
        assert_exit(ran, 0);
        assert_starts_each_line(ran.out, read_text(csv));
        assert_string_equal(run_bench("report", "again.json", "--csv", "-").out, ran.out);
    }
    struct ran ran = run_bench("compare", RELEASED "bce4faf/report.json",
                               RELEASED "2f23ca1/report.csv", "--csv", "-", "--threshold", "900");
    assert_exit(ran, 3);
    assert_int_equal(count_occurrences(ran.out, ",same,"), 6);
}

static void a_large_merge_keeps_every_row_once(void **state) {
    (void)state;
    enum { ROWS = 20000, VARIANTS = 4 };
    struct report report = {0};
    for (size_t i = 0; i < ROWS; i++) {
        struct row row = timed_row(&"abcd"[i % VARIANTS], (double)(i + 1));
        char hash[17];
        snprintf(hash, sizeof hash, "%016zx", i / VARIANTS);
        row.input_hash = hash;
        row.n = (int64_t)(1 + i / VARIANTS);
        report_add(&report, &row);
    }
    const char *text = into_csv(report);
    write_text("a.csv", text);
    struct ran ran = run_bench("report", "a.csv", "a.csv", "--csv", "b.csv");
    assert_exit(ran, 0);
    assert_contains(ran.err, "20000 exact copies");
    assert_true(strcmp(read_text("b.csv"), text) == 0);
}

#define SWEEP                                                                                      \
    "bench --problem surface --n 2..64 --batch 2 --threads 1 --repetitions 1 --min-time 0.0001 "

static void shards_merge_into_the_whole(void **state) {
    (void)state;
    assert_exit(run_shell(SWEEP "--csv whole.csv && for i in 1 2 3; do " SWEEP
                                "--shard $i/3 --csv part$i.csv || exit; done && "
                                "bench report part?.csv --csv merged.csv"),
                0);
    struct report whole = parse(read_text("whole.csv"));
    struct report merged = parse(read_text("merged.csv"));
    assert_int_equal(merged.count, whole.count);
    const struct row **wanted = rows_sorted(whole.rows, whole.count, BY_KEY);
    const struct row **found = rows_sorted(merged.rows, merged.count, BY_KEY);
    for (size_t i = 0; i < whole.count; i++) {
        assert_int_equal(row_order(found[i], wanted[i], BY_KEY), 0);
        assert_string_equal(found[i]->answer_hash, wanted[i]->answer_hash);
    }
    free(found);
    free(wanted);
    report_free(&merged);
    report_free(&whole);
}

static void a_shard_without_work_still_merges(void **state) {
    (void)state;
    write_report("part2.csv", 1, 1);
    struct ran ran = run_shell("for i in 1 2; do bench --problem surface --n 2 --batch 1 "
                               "--variant edges --threads 1 --repetitions 1 --min-time 0.0001 "
                               "--shard $i/2 --csv part$i.csv >&2 || exit; done; "
                               "bench report part2.csv part1.csv --csv -");
    assert_exit(ran, 0);
    assert_contains(ran.err, "has no rows");
    assert_int_equal(count_occurrences(ran.out, "\n1,"), 1);
    assert_exit(run_bench("report", "part2.csv", "part2.csv"), 2);
}

static void a_killed_sweep_can_be_read(void **state) {
    (void)state;
    struct started sweep = start_bench(
        "--problem", "surface", "--n", "2..2000:1", "--batch", "1", "--variant", "edges,neighbours",
        "--threads", "1", "--repetitions", "1", "--min-time", "0.01", "--csv", "a.csv");
    await_text("a.csv", "\n1,8,");
    assert_int_equal(kill(sweep.pid, SIGKILL), 0);
    assert_exit(finish_program(sweep), 128 + SIGKILL);
    struct ran ran = run_bench("report", "a.csv", "--csv", "-");
    assert_exit(ran, 0);
    size_t rows = count_occurrences(ran.out, "\n") - 1;
    assert_true(rows >= 8 && rows % 2 == 0);
    assert_int_equal(count_occurrences(ran.out, format_text("\n1,%zu,", rows)), rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(compare_takes_its_options),
        scratch_test(compare_never_passes_on_nothing),
        scratch_test(files_of_each_release_open_whole),
        scratch_test(a_large_merge_keeps_every_row_once),
        scratch_test(shards_merge_into_the_whole),
        scratch_test(a_shard_without_work_still_merges),
        scratch_test(a_killed_sweep_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
