#include "tests/bench/results/rows.h"

#include "bench/base/memory.h"
#include "bench/cli/output/outputs.h"
#include "bench/os/machine.h"
#include "tests/support/program.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char FIXTURE[] = SEEDS "format1.csv";

static size_t rows_in(const char *path) {
    struct report report = parse(read_text(path));
    size_t count = report.count;
    report_free(&report);
    return count;
}

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

static void every_save_leaves_a_whole_report(void **state) {
    (void)state;
    const char *old = read_text(FIXTURE);
    write_text("real/out.csv", old);
    assert_int_equal(chmod("real/out.csv", 0640), 0);
    assert_int_equal(symlink("real/out.csv", "link.csv"), 0);
    struct failure failure = {0};
    struct options options = {.output.csv = "link.csv"};
    struct outputs *outputs = outputs_open(&options, &failure);
    assert_string_equal(read_text("link.csv"), old);
    struct report report = {0};
    double started = clock_seconds();
    size_t saves = 0;
    for (size_t step = 1, seen = 0; step <= 100; step++) {
        add_row(&report, format_text("a%zu", step), 1);
        add_row(&report, format_text("b%zu", step), 2);
        assert_true(outputs_save(outputs, &(struct workload){0}, NULL, &report, &failure));
        size_t rows = rows_in("real/out.csv");
        assert_true(rows > 0 && rows % 2 == 0);
        saves += rows != seen;
        seen = rows;
    }
    assert_true((double)saves <= 1 + clock_seconds() - started);
    // The last rows arrive without a further call, as they must during a long workload.
    await_text("real/out.csv", "b100");
    assert_int_equal(status_of("real/out.csv").st_mode & 0777, 0640);
    outputs_write(outputs, (struct results){.report = &report}, &failure);
    assert_int_equal(failure.outcome, OUTCOME_DONE);
    outputs_close(outputs);
    assert_string_equal(read_text("real/out.csv"), into_csv(report));
    assert_int_equal(count_files("real/.[a-z]*", NULL), 0);
}

static void a_lack_of_memory_loses_no_finished_row(void **state) {
    (void)state;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        static struct report report;
        static struct outputs *outputs;
        struct failure failure = {0};
        outputs = outputs_open(&(struct options){.output.csv = "out.csv"}, &failure);
        for (size_t step = 1; step <= 3; step++) {
            add_row(&report, format_text("a%zu", step), 1);
            outputs_save(outputs, &(struct workload){0}, NULL, &report, &failure);
        }
        die_out_of_memory();
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 4);
    assert_int_equal(rows_in("out.csv"), 3);
    assert_int_equal(count_files(".[a-z]*", NULL), 0);
}

static void the_default_csv_is_always_new(void **state) {
    (void)state;
    struct failure failure = {0};
    struct options options = {0};
    struct report report = {0};
    for (size_t rows = 0; rows < 3; rows++) {
        struct outputs *outputs = outputs_open(&options, &failure);
        outputs_write(outputs, (struct results){.report = &report}, &failure);
        assert_int_equal(failure.outcome, OUTCOME_DONE);
        outputs_close(outputs);
        assert_int_equal(count_files("results/runs/*.csv", NULL), rows);
        add_row(&report, format_text("v%zu", rows), 1);
    }
    report_free(&report);
}

static void standard_output_moves_the_table(void **state) {
    (void)state;
    struct ran plain = run_bench("report", FIXTURE);
    assert_contains(plain.out, "shrink");
    assert_false(file_exists("results"));
    for (int i = 0; i < 2; i++) {
        struct ran ran = run_bench("report", FIXTURE, "--csv", i == 0 ? "-" : "/dev/stdout");
        assert_exit(ran, 0);
        assert_string_equal(ran.out, format1_written_back());
        assert_string_equal(ran.err, plain.out);
    }
}

static void outputs_may_not_collide(void **state) {
    (void)state;
    assert_int_equal(symlink("x", "to-x"), 0);
    const char *const pairs[][2] = {{"-", "-"}, {"x", "./x"}, {"to-x", "x"}, {"/dev/stdout", "-"}};
    for (size_t i = 0; i < 4; i++) {
        struct ran ran = run_bench("report", FIXTURE, "--csv", pairs[i][0], "--html", pairs[i][1]);
        assert_exit(ran, 2);
        assert_contains(ran.err, "--csv and --html");
        assert_false(file_exists("x"));
    }
    assert_exit(run_bench("report", FIXTURE, "--csv", "/dev/null", "--html", "/dev/null"), 0);
}

static void an_input_is_not_overwritten(void **state) {
    (void)state;
    const char *text = read_text(FIXTURE);
    write_text("a.csv", text);
    assert_exit(run_bench("report", "a.csv", "--html", "./a.csv"), 2);
    assert_exit(run_bench("compare", FIXTURE, "a.csv", "--csv", "a.csv"), 2);
    assert_exit(run_bench("report", "a.csv", "missing.csv", "--csv", "a.csv"), 2);
    assert_string_equal(read_text("a.csv"), text);
    assert_exit(run_bench("report", "a.csv", "--csv", "a.csv"), 0);
    assert_string_equal(read_text("a.csv"), format1_written_back());
}

static void every_command_spares_every_input(void **state) {
    (void)state;
    static const char *const commands[] = {
        "gen --problem surface --input mine.c -o %s",
        "gen --problem surface --input - -o %s <mine.c",
        "--problem surface --input mine.c --csv %s",
        "--problem surface --plugin mine.c --json-rows %s",
        "gate --base mine.c --junit %s",
        "gate --base other.c --head mine.c --json %s",
        "gate --gbench other mine.c --markdown %s",
        "compare other.csv mine.c --junit %s",
        "report mine.c --json %s",
    };
    static const char *const spellings[] = {"mine.c", "folder/../mine.c", "soft", "hard"};
    const char *text = read_text(SEEDS "gbench.json");
    write_text("mine.c", text);
    assert_true(mkdir("folder", 0700) == 0 && symlink("mine.c", "soft") == 0 &&
                link("mine.c", "hard") == 0);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        for (size_t j = 0; j < COUNT_OF(spellings); j++) {
            const char *slot = strstr(commands[i], "%s");
            struct ran ran = run_shell(format_text("bench %.*s%s%s", (int)(slot - commands[i]),
                                                   commands[i], spellings[j], slot + 2));
            assert_exit(ran, 2);
            assert_contains(ran.err, "which is an input");
            assert_string_equal(read_text("mine.c"), text);
        }
    }
    struct ran ran = run_shell("cp " BENCH_PROGRAM " copy && ./copy report hard --csv copy");
    assert_exit(ran, 2);
    assert_contains(ran.err, "which is an input");
}

static void a_file_that_bench_did_not_write_is_kept(void **state) {
    (void)state;
    static const char *const commands[] = {
        "gate --cwd sub --commands 'cat in.csv' 'cat in.csv' --threshold 50 --csv sub/in.csv",
        "gate --commands 'cat sub/*.csv' true --json sub/in.csv",
        "--problem surface --cmd 'sh \"sub/in.csv\" 2' --html sub/in.csv",
        "--problem stones --n 9 --json-rows sub/in.csv",
        "--problem stones --n 9 --markdown sub/in.csv",
        "check --problem stones --cases sub --junit sub/in.csv",
    };
    static const char *const texts[] = {"precious\n",
                                        "format,rows\n1,2\n",
                                        "import csv\nformat, input_hash, x = read()\n",
                                        "### Build ###\nall:\n\tcc a.c\n",
                                        "# Notes\n\n| a |\n|:--|\n",
                                        "{\"context\": {\"date\": 1}}",
                                        "<!DOCTYPE html>\n<title>Mine</title>\n",
                                        "<?xml version=\"1.0\"?>\n<testsuites name=\"mine\">"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        for (size_t j = 0; j < COUNT_OF(texts); j++) {
            write_text("sub/in.csv", texts[j]);
            struct ran ran = run_shell(format_text("bench %s", commands[i]));
            assert_exit(ran, 2);
            assert_contains(ran.err, "would overwrite sub/in.csv, which is not");
            assert_string_equal(read_text("sub/in.csv"), texts[j]);
        }
    }
}

static void an_earlier_output_is_replaced(void **state) {
    (void)state;
    static const char *const commands[] = {
        "report " SEEDS "format1.csv --json a.json --json-rows b.json --html a.html",
        "report " SEEDS "gbench.json --json a.json --html a.html",
        "report " SEEDS "comparison1.csv --json a.json --junit a.xml --html a.html",
        "check --problem stones --count 1 --junit a.xml",
        "check --problem all --count 1 --variant 'simd*' --junit a.xml",
        "--problem stones --n 9,10 --batch 8 --variant gcd --repetitions 1 --html a.html",
        "--problem stones --n 9 --batch 8 --shard 2/2 --json a.json",
    };
    write_text("a.md", "");
    write_text("a.csv", read_text(SEEDS "spreadsheet.csv"));
    for (size_t i = 0; i < 2 * COUNT_OF(commands); i++) {
        assert_exit(run_shell(format_text("bench %s --csv a.csv --markdown a.md", commands[i / 2])),
                    0);
    }
    assert_exit(run_shell("tr , '\\t' <a.csv | iconv -t UTF-16 >wide.csv"), 0);
    assert_exit(run_bench("report", FIXTURE, "--csv", "wide.csv"), 0);
    assert_string_equal(read_text("wide.csv"), format1_written_back());
    // Whatever `report` has read as its own, it may write again.
    write_text("own.json", read_text(SEEDS "own.json"));
    assert_exit(run_bench("report", "own.json", "--json", "own.json"), 0);
}

static void check_keeps_a_case_that_was_edited(void **state) {
    (void)state;
    const char *check = "bench check --problem stones --cmd 'echo 123456' --count 5 --out saved";
    const char *answer = NULL;
    for (int run = 0; run < 2; run++) {
        assert_exit(run_shell(check), 3);
        assert_int_equal(count_files("saved/*.ans", &answer), 1);
    }
    write_text(answer, "mine\n");
    struct ran ran = run_shell(check);
    assert_exit(ran, 3);
    assert_string_equal(read_text(answer), "mine\n");
    assert_int_equal(count_files("saved/*-2.in", NULL) + count_files("saved/*-2.ans", NULL), 2);
    assert_contains(ran.out, "-2.in");
}

static void the_step_summary_is_added_to(void **state) {
    (void)state;
    write_text("summary.md", "earlier");
    assert_exit(run_shell(format_text("export GITHUB_STEP_SUMMARY=$PWD/summary.md; for to in "
                                      "summary.md other.md $GITHUB_STEP_SUMMARY other.md; do "
                                      "bench report %s --markdown $to || exit; done",
                                      FIXTURE)),
                0);
    const char *once = read_text("other.md");
    assert_string_equal(read_text("summary.md"), format_text("earlier\n%s\n%s", once, once));
}

// Root may write anywhere, so for the moment it is someone else.
static void an_unwritable_folder_is_named(void **state) {
    (void)state;
    write_text("locked/a.csv", "old");
    assert_true(chmod(".", 0755) == 0 && chmod("locked/a.csv", 0666) == 0 &&
                chmod("locked", 0555) == 0);
    uid_t user = geteuid();
    if (user == 0 && seteuid(65534) != 0) {
        skip();
    }
    struct failure failure = {0};
    struct options options = {.output.csv = "locked/a.csv"};
    struct outputs *outputs = outputs_open(&options, &failure);
    assert_true(seteuid(user) == 0 && chmod("locked", 0755) == 0);
    assert_null(outputs);
    assert_contains(failure.message, "its folder locked/: Permission denied");
}

static void no_empty_csv_is_ever_there(void **state) {
    (void)state;
    struct options options = {0};
    struct outputs *outputs = outputs_open(&options, &(struct failure){0});
    assert_non_null(outputs);
    assert_int_equal(
        count_files("results/runs/*", NULL) + count_files("results/runs/.?*[a-z]*", NULL), 0);
    outputs_close(outputs);
}

static void a_closed_pipe_leaves_only_the_report(void **state) {
    (void)state;
    int ends[2];
    assert_true(pipe(ends) == 0 && close(ends[0]) == 0 && mkdir("scratch", 0700) == 0);
    write_text("plugin.c", "#include <kernelrace.h>\n"
                           "kr_status kr_user_surface(const uint8_t *h, size_t n, size_t m,\n"
                           "                          size_t stride, uint64_t *area) {\n"
                           "    return h && n && m && stride ? *area = 0, KR_OK : KR_OK;\n}\n");
    struct ran ran = run_shell(
        format_text("TMPDIR=$PWD/scratch bench --problem surface --n 2,3,4 --batch 1 --threads 1 "
                    "--variant edges --plugin plugin.c --repetitions 1 --min-time 0.0001 "
                    "--csv out.csv --json - >&%d",
                    ends[1]));
    close(ends[1]);
    assert_exit(ran, 128 + SIGPIPE);
    assert_int_equal(rows_in("out.csv"), 6);
    assert_int_equal(count_files(".[a-z]*", NULL) + count_files("scratch/*", NULL), 0);
}

static void a_bad_path_fails_first(void **state) {
    (void)state;
    struct ran ran = run_bench("report", FIXTURE, "--csv", "a.csv", "--html", "no/such.html");
    assert_exit(ran, 4);
    assert_contains(ran.err, "no/such.html");
    assert_string_equal(ran.out, "");
    assert_false(file_exists("a.csv"));
}

static void a_full_disk_spares_the_other_outputs(void **state) {
    (void)state;
    struct ran ran = run_bench("report", FIXTURE, "--csv", "/dev/full", "--json", "a.json",
                               "--markdown", "a.md", "--html", "a.html");
    assert_exit(ran, 4);
    assert_contains(ran.err, "/dev/full: No space");
    assert_contains(ran.out, "shrink");
    assert_int_equal(rows_in("a.json"), 5);
    assert_contains(read_text("a.md"), "shrink");
    assert_contains(read_text("a.html"), "shrink");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_save_leaves_a_whole_report),
        scratch_test(a_lack_of_memory_loses_no_finished_row),
        scratch_test(the_default_csv_is_always_new),
        scratch_test(standard_output_moves_the_table),
        scratch_test(outputs_may_not_collide),
        scratch_test(an_input_is_not_overwritten),
        scratch_test(every_command_spares_every_input),
        scratch_test(a_file_that_bench_did_not_write_is_kept),
        scratch_test(an_earlier_output_is_replaced),
        scratch_test(check_keeps_a_case_that_was_edited),
        scratch_test(the_step_summary_is_added_to),
        scratch_test(an_unwritable_folder_is_named),
        scratch_test(no_empty_csv_is_ever_there),
        scratch_test(a_closed_pipe_leaves_only_the_report),
        scratch_test(a_bad_path_fails_first),
        scratch_test(a_full_disk_spares_the_other_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
