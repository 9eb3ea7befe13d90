#include "tests/bench/render/rendered.h"

#include <math.h>
#include <stdio.h>

static void a_size_sweep_is_one_matrix_with_growth_and_winners(void **state) {
    (void)state;
    struct report report = {0};
    sample_sizes(&report, 64, 2048);
    char *text = words_of(terminal_of(&report));
    assert_int_equal(count_occurrences(text, "donut"), 1);
    assert_contains(text, "1 thread 64 50.0 40.0 42.0 16.0 4.00* 9.00 128");
    assert_contains(text, "growth 2.00 2.00 2.00 2.00 2.00 1.43 1.43");
    assert_contains(text,
                    "Winner: runs for n = 64 to 128, then shrink for n = 256 to 2048. 2 threads");
    assert_contains(text, "then shrink or shrink-omp (tied) for n = 256 to 2048.");
    assert_contains(text, "n = 2048 · 1 thread: shrink wins. It is 3.20× as fast as runs");
    assert_contains(text, "bfs-array against bfs-deque: 25% faster (23 to 28)");
    assert_contains(text,
                    "Parallel efficiency at n = 2048 · 2 threads: shrink 80%, shrink-omp 80%");
    assert_contains(markdown_of(&report), "| 64 | 50.0");
    report_free(&report);
}

static void noise_does_not_change_the_winner(void **state) {
    (void)state;
    struct report report = {0};
    for (int64_t n = 10; n < 16; n++) {
        struct setup setup = {"random", n, 0.5, 1};
        sample_add(&report, sample_row(setup, "a", 1000));
        sample_add(&report, sample_row(setup, "b", n == 15 ? 2000 : n % 2 ? 995 : 1005));
    }
    assert_contains(words_of(terminal_of(&report)), "Winner: a (tied at times) for n = 10 to 15.");
    report_free(&report);
}

static void a_tie_of_all_is_marked_but_needs_intervals(void **state) {
    (void)state;
    struct report report = {0};
    for (int64_t n = 10; n <= 20; n += 10) {
        struct setup setup = {"random", n, 0.5, 1};
        sample_add(&report, sample_row(setup, "a", 1000 - (double)n / 10));
        sample_add(&report, sample_row(setup, "b", 1001));
    }
    char *text = words_of(terminal_of(&report));
    assert_contains(text, "10 5.00= 5.00= 20 1.25= 1.25= growth 0.00 0.00 Winner: a or b (tied)");
    assert_lacks(text, "Too few samples");
    for (size_t i = 0; i < report.count; i++) {
        report.rows[i].ci_low_ns = report.rows[i].ci_high_ns = NAN;
    }
    text = words_of(terminal_of(&report));
    assert_contains(text, "10 5.00 5.00 20 1.25 1.25");
    assert_contains(text, "Too few samples for intervals");
    assert_lacks(text, "tied");
    report_free(&report);
}

static void a_thread_sweep_gives_efficiency_against_the_fewest(void **state) {
    (void)state;
    struct report report = {0};
    for (int64_t threads = 2; threads <= 8; threads *= 2) {
        sample_add(&report, sample_row((struct setup){"random", 9, 0.5, threads}, "a", 1000));
    }
    assert_contains(
        words_of(terminal_of(&report)),
        "Parallel efficiency at 4 threads: a 50% Parallel efficiency at 8 threads: a 25%");
    report_free(&report);
}

static void a_shape_without_a_density_is_no_density_sweep(void **state) {
    (void)state;
    struct report report = {0};
    sample_variants(&report, (struct setup){"maze", 100, NAN, 1});
    sample_variants(&report, (struct setup){"random", 100, 0.5, 1});
    char *text = words_of(terminal_of(&report));
    assert_contains(text, "donut · n = 100 · 1 thread · sweep over shape Imaginary");
    assert_lacks(text, "growth");
    report_free(&report);
}

static void a_shape_sweep_names_the_winner_of_each(void **state) {
    (void)state;
    static const char *const shapes[] = {"blobs", "maze", "seam", "spiral"};
    static const double costs[] = {2000, 500, 3000, 1001};
    struct report report = {0};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        sample_add(&report, sample_row((struct setup){shapes[i], 10, NAN, 1}, "a", 1000));
        sample_add(&report, sample_row((struct setup){shapes[i], 10, NAN, 1}, "b", costs[i]));
    }
    const char *winners = "Winner: a for blobs; b for maze; a for seam; a or b (tied) for spiral.";
    assert_contains(html_of(&report, NULL), winners);
    assert_contains(words_and_free(&report), winners);
}

static void two_batch_sizes_are_two_tables_or_two_curves(void **state) {
    (void)state;
    struct report report = {0};
    for (int64_t n = 10; n <= 20; n += 10) {
        for (int64_t batch = 1; batch <= 100; batch *= 100) {
            struct row row =
                sample_row((struct setup){"random", n, NAN, 1}, "a", (double)(n * batch));
            row.batch = batch, row.input_hash = format_text("%d %d", (int)n, (int)batch);
            sample_add(&report, row);
        }
        char *text = words_of(terminal_of(&report));
        assert_int_equal(count_occurrences(text, n == 10 ? "donut" : "growth 1.00"), 2);
    }
    report.rows[3].batch = 50;
    assert_contains(terminal_of(&report), "batch 100 to 50\n");
    report_free(&report);
}

static void many_contestants_continue_in_another_block(void **state) {
    (void)state;
    struct report report = {0};
    sample_oddities(&report, 100);
    sample_oddities(&report, 200);
    char *text = words_of(terminal_of(&report));
    assert_contains(text, "opencv also writes");
    assert_contains(text, "?5.00 9.50 wrong");
    assert_contains(text, "- off-by-one (first at n = 100): wrong: case 1 gave 7, not 8");
    report_free(&report);
}

static void assert_bounded(struct report *report, const char *confession) {
    char *text = terminal_of(report);
    assert_in_range(count_occurrences(text, "\n"), 1, 400);
    assert_contains(words_of(text), confession);
    assert_in_range(strlen(html_of(report, NULL)), 1, 3000000);
    report_free(report);
}

static void the_output_stays_small_for_100000_rows(void **state) {
    (void)state;
    struct report sweep = {0}, commits = {0}, variants = {0};
    for (int i = 0; sweep.count < 100000; i++) {
        int step = i / 200;
        sample_variants(&sweep, (struct setup){"random", 10 + i % 200, 0.1 + step / 100.0, 1});
    }
    assert_bounded(&sweep, "96 of 14,286 points are shown");
    char name[16] = "";
    const struct row named = sample_row((struct setup){"random", 10, 0.5, 1}, name, 1000);
    for (int i = 0; i < 100000; i++) {
        snprintf(name, sizeof name, "%d", i);
        struct row row = named;
        sample_add(&variants, row);
        row.commit = name;
        sample_add(&commits, row);
    }
    assert_bounded(&commits, "32 of 100,000 tables are shown");
    assert_bounded(&variants, "120 of 100,000 rows are shown");
}

static void a_warning_is_given_once_and_says_where_it_applies(void **state) {
    (void)state;
    struct report report = {0};
    sample_sizes(&report, 64, 128);
    for (size_t i = 0; i < 14; i++) {
        report.rows[i].detail = "a small batch";
    }
    char *text = words_of(terminal_of(&report));
    assert_int_equal(count_occurrences(text, "a small batch"), 1);
    assert_contains(text, "and 10 more rows (first at n = 64 · 1 thread): a small batch");
    report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_size_sweep_is_one_matrix_with_growth_and_winners),
        scratch_test(noise_does_not_change_the_winner),
        scratch_test(a_tie_of_all_is_marked_but_needs_intervals),
        scratch_test(a_thread_sweep_gives_efficiency_against_the_fewest),
        scratch_test(a_shape_without_a_density_is_no_density_sweep),
        scratch_test(a_shape_sweep_names_the_winner_of_each),
        scratch_test(two_batch_sizes_are_two_tables_or_two_curves),
        scratch_test(many_contestants_continue_in_another_block),
        scratch_test(a_warning_is_given_once_and_says_where_it_applies),
        scratch_test(the_output_stays_small_for_100000_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
