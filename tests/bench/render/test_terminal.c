#include "tests/bench/render/rendered.h"

#include <math.h>

static const struct setup setup = {"random", 1000, 0.5, 1};

static char *two_rows(struct row first, struct row second) {
    struct report report = {0};
    sample_add(&report, first);
    sample_add(&report, second);
    return words_and_free(&report);
}

static struct row with_status(const char *variant, enum row_status status) {
    struct row row = sample_row(setup, variant, 1e6);
    row.status = status;
    return row;
}

static void ranks_in_one_table_with_a_column_for_each_thread_count(void **state) {
    (void)state;
    struct report report = {0};
    sample_sizes(&report, 64, 64);
    assert_in_range(count_occurrences(terminal_of(&report), "\n"), 20, 28);
    char *text = words_and_free(&report);
    assert_contains(text, "donut · random · 64 × 64 · density 0.5 · 2 cases Imaginary CPU");
    assert_contains(text, "variant 1 thread 2 threads 95% CI ns/cell speed-up floor memory "
                          "runs 32.8 us 20.5 us ±1.0% 4.00 12.5× 1.2% 4.00 KiB shrink avx512");
    assert_contains(text,
                    "shrink-omp avx512 - 46.1 us time: mean of one pass · speed-up over bfs-deque");
    assert_contains(text, "1 thread: runs wins. It is 2.25× as fast as shrink (2.21 to 2.30).");
    assert_int_equal(count_occurrences(text, "bfs-array against bfs-deque"), 1);
    assert_contains(text, "shrink-omp against shrink: no difference");
    assert_contains(text,
                    "Parallel efficiency at 2 threads: runs 80%, shrink 80%, shrink-omp 80%,");
    assert_contains(text, "All answers agree: 14 rows verified.");
}

static void rows_over_bytes_show_their_speed(void **state) {
    (void)state;
    struct report report = {0};
    for (int64_t n = 1000; n <= 2000; n += 1000) {
        struct row row = sample_row((struct setup){"random", n, 0.5, 1}, "a", 8e6);
        row.problem = "mine", row.item_name = "byte";
        sample_add(&report, row);
        char *text = words_of(terminal_of(&report));
        assert_contains(text, "MB/s");
        assert_contains(text, n == 1000 ? "a 8.00 ms ±1.0% 250 " : "1000 250 2000 1.00k");
    }
    assert_contains(html_of(&report, NULL), "In MB/s, on a log axis: more is better.");
    assert_contains(html_of(&report, NULL), "read floor, n = 1000: 20.0k MB/s");
    report_free(&report);
}

static void calls_a_winner_only_where_the_intervals_allow(void **state) {
    (void)state;
    struct row first = sample_row(setup, "a", 100);
    assert_contains(two_rows(first, sample_row(setup, "b", 103)), "a wins");
    char *text = two_rows(first, sample_row(setup, "b", 101));
    assert_contains(text, "a and b tie for first.");
    assert_lacks(text, "wins");
    first.ci_high_ns = 300;
    assert_contains(two_rows(first, sample_row(setup, "b", 200)), "tie for first.");
    first.ci_low_ns = first.ci_high_ns = NAN;
    assert_contains(two_rows(first, sample_row(setup, "b", 900)), "No winner can be called");
}

static void claims_agreement_only_for_verified_answers(void **state) {
    (void)state;
    struct row ok = with_status("a", ROW_OK), other = with_status("b", ROW_OK);
    assert_contains(two_rows(ok, with_status("b", ROW_SKIPPED)),
                    "All answers agree: 1 row verified, 1 row skipped.");
    assert_contains(two_rows(ok, with_status("b", ROW_UNVERIFIED)),
                    "Not every answer was verified");
    assert_contains(two_rows(with_status("a", ROW_UNVERIFIED), with_status("b", ROW_SKIPPED)),
                    "No answer was verified");
    assert_contains(two_rows(ok, with_status("b", ROW_TIMEOUT)), "Not every contestant answered");
    assert_contains(two_rows(ok, with_status("b", ROW_WRONG)), "DISAGREE: 1 row wrong");
    other.answer_hash = "ffffffffffffffff", other.cpu = "Another CPU";
    assert_contains(two_rows(ok, other), "DISAGREE between rows with the same input");
    assert_contains(terminal_of(&(struct report){0}), "No answer was verified: no rows.");
}

static void never_ranks_two_machines_or_commits_together(void **state) {
    (void)state;
    struct row other = sample_row(setup, "b", 900);
    other.commit = "another";
    char *text = two_rows(sample_row(setup, "a", 100), other);
    assert_lacks(text, "wins");
    assert_contains(text, "Release · another");
}

static void shows_odd_names_whole_and_says_what_went_wrong(void **state) {
    (void)state;
    struct report report = {0};
    sample_oddities(&report, 100);
    char *markdown = markdown_of(&report), *text = words_and_free(&report);
    assert_contains(text, "<img src=x onerror=alert(1)>|*\"&\\x1b[31m</script> 10.0 us");
    assert_contains(text, "WWWW/mine.py");
    assert_contains(text, "- off-by-one: wrong: case 1 gave 7, not 8");
    assert_contains(text, "slow: skipped: would pass the time limit");
    assert_contains(text, "./mine: crashed: SIGSEGV\\n");
    assert_contains(text, "opencv also writes a label image");
    assert_contains(text, "Only bench solve was measured");
    assert_contains(markdown, "| &lt;img src=x onerror=alert(1)&gt;\\|\\*");
    assert_contains(markdown, "\\- off-by-one: wrong");
    assert_lacks(markdown, "<img");
}

static void explains_a_skip_once_for_both_thread_counts(void **state) {
    (void)state;
    struct row one = with_status("a", ROW_SKIPPED), two = one;
    one.detail = "may need 1 TiB";
    two.detail = "may need 2 TiB", two.threads = 2;
    char *text = two_rows(one, two);
    assert_contains(text, "a: skipped: may need 1 TiB");
    assert_int_equal(count_occurrences(text, "may need"), 1);
    one.status = two.status = ROW_CRASHED;
    assert_int_equal(count_occurrences(two_rows(one, two), "may need"), 2);
}

static void fits_names_of_every_length(void **state) {
    (void)state;
    for (int length = 1; length <= 44; length++) {
        struct row wide = sample_row(setup, format_text("%.*s", 3 * length, WIDE_NAME), 1e3);
        struct row narrow = sample_row(setup, format_text("%.*s", length, LONG_NAME), 9e14);
        wide.speedup = 123456789, narrow.isa = format_text("%.*s", length, LONG_NAME);
        assert_contains(two_rows(wide, narrow), "123,000,000×");
    }
}

static void shows_instructions_where_they_were_counted(void **state) {
    (void)state;
    struct row first = sample_row(setup, "a", 1), second = sample_row(setup, "b", 1);
    first.mean_ns = second.mean_ns = first.median_ns = second.median_ns = NAN;
    first.instructions = 3000000, second.instructions = 1500000;
    char *text = two_rows(first, second);
    assert_contains(text, "b 1,500,000 750k");
    assert_contains(text, "b wins. It takes 2.00× fewer instructions than a.");
    assert_lacks(text, "floor");
}

static void lists_foreign_benchmarks_without_a_contest(void **state) {
    (void)state;
    struct row first = with_status("BM_copy", ROW_UNVERIFIED),
               second = with_status("BM_sort", ROW_UNVERIFIED);
    first.problem = second.problem = first.isa = second.isa = "";
    second.mean_ns = second.ci_low_ns = second.ci_high_ns = 9e6;
    char *text = two_rows(first, second);
    assert_contains(text, "BM_copy 1.00 ms ±1.0% BM_sort 9.00 ms");
    assert_lacks(text, "wins");
    assert_lacks(text, "?");
    first = row_blank();
    first.variant = "BM_copy", first.mean_ns = 5;
    assert_contains(two_rows(first, first), "Benchmarks benchmark time BM_copy 5.00 ns");
}

static void a_time_is_the_mean_unless_only_the_median_was_stored(void **state) {
    (void)state;
    struct report report = {0};
    sample_add(&report, sample_row(setup, "a", 2e6));
    report.rows[0].median_ns = 1e6;
    assert_contains(words_of(terminal_of(&report)), "a 2.00 ms");
    assert_contains(terminal_of(&report), "time: mean of one pass");
    assert_lacks(html_of(&report, NULL), "median");
    report.rows[0].mean_ns = NAN;
    assert_contains(words_of(terminal_of(&report)), "a 1.00 ms");
    assert_contains(terminal_of(&report), "time: median of one pass");
    assert_lacks(html_of(&report, NULL), "mean ");
    report_free(&report);
}

static void each_caveat_is_a_remark_in_its_own_words(void **state) {
    (void)state;
    struct row idle = sample_row(setup, "a", 1e6), doubted = with_status("b", ROW_UNVERIFIED);
    idle.threads = doubted.threads = 4;
    struct buffer detail = {0};
    row_add_caveat(&idle, &detail, CAVEAT_IDLE_THREADS, "2 of the 4 threads; raise --batch");
    row_add_caveat(&idle, &detail, CAVEAT_BUSY, ": rows waited");
    row_add_caveat(&idle, &detail, CAVEAT_LEARNT, "; its cases repeat");
    doubted.caveats = 1U << CAVEAT_IDLE_THREADS, doubted.detail = "nothing could check it";
    struct report report = {0};
    report_add(&report, &idle);
    report_add(&report, &doubted);
    buffer_free(&detail);
    char *text = words_and_free(&report);
    assert_contains(text, "a: there are cases for only 2 of the 4 threads; raise --batch");
    assert_contains(text, "a: the branch predictor can learn so small a batch; its cases repeat");
    assert_lacks(text, "rows waited");
    assert_contains(text, "b: unverified: nothing could check it");
}

static void colours_only_when_told(void **state) {
    (void)state;
    struct report report = {0};
    struct buffer out = {0};
    sample_variants(&report, setup);
    assert_contains(kept(render_report_terminal(&report, true, &out), &out),
                    "\033[32mAll answers agree");
    assert_lacks(words_and_free(&report), "[32m");
}

static char *progress_of(double share, double seconds, const char *activity, size_t columns) {
    struct buffer out = {0};
    render_progress(share, seconds, activity, columns, false, &out);
    return keep(&out);
}

static void progress_tells_the_time_left_within_the_width(void **state) {
    (void)state;
    assert_string_equal(progress_of(0.25, 10, "timing", 80),
                        "█████···············  25%  30 s left  timing");
    assert_contains(progress_of(0.01, 6, "", 80), "10 min left");
    assert_lacks(progress_of(0, 10, "", 80), "left");
    assert_contains(progress_of(NAN, 10, "", 80), " 0%");
    assert_lacks(progress_of(0.5, 10, ODD_NAME "\n", 200), "\033");
    for (size_t columns = 1; columns <= 80; columns++) {
        assert_true(text_width(progress_of(0.5, 10, WIDE_NAME, columns)) < columns);
    }
}

static void measures_text_as_a_terminal_does(void **state) {
    (void)state;
    assert_int_equal(text_width("a한🙂"), 5);
    assert_int_equal(text_width("e\xCC\x81"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(ranks_in_one_table_with_a_column_for_each_thread_count),
        scratch_test(rows_over_bytes_show_their_speed),
        scratch_test(calls_a_winner_only_where_the_intervals_allow),
        scratch_test(claims_agreement_only_for_verified_answers),
        scratch_test(never_ranks_two_machines_or_commits_together),
        scratch_test(shows_odd_names_whole_and_says_what_went_wrong),
        scratch_test(explains_a_skip_once_for_both_thread_counts),
        scratch_test(fits_names_of_every_length),
        scratch_test(shows_instructions_where_they_were_counted),
        scratch_test(lists_foreign_benchmarks_without_a_contest),
        scratch_test(a_time_is_the_mean_unless_only_the_median_was_stored),
        scratch_test(each_caveat_is_a_remark_in_its_own_words),
        scratch_test(colours_only_when_told),
        scratch_test(progress_tells_the_time_left_within_the_width),
        scratch_test(measures_text_as_a_terminal_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
