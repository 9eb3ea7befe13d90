// What a page says. How it looks is for browser.sh.
#include "tests/bench/render/rendered.h"

#include <math.h>

static bool count_and_picture(void *calls, const struct row *row, struct preview *preview) {
    (void)row;
    ++*(int *)calls;
    *preview = (struct preview){PREVIEW_REGIONS, 2, 3, {1, 1, 0, 0, 0, 2}, "A <small> grid"};
    return true;
}

static void leads_with_the_finding(void **state) {
    (void)state;
    struct report report = {0};
    sample_sizes(&report, 64, 64);
    char *page = html_of(&report, NULL);
    assert_contains(
        page, "<h2>1 thread: runs wins</h2>\n<p class=\"margin\">It is 2.25× as fast as shrink");
    assert_true(strstr(page, "All answers agree") < strstr(page, "<svg"));
    assert_int_equal(count_occurrences(page, "<circle"), 13 * 9);
    assert_contains(page, "<dd>bench --problem donut</dd>");
    sample_sizes(&report, 128, 2048);
    page = html_of(&report, NULL);
    assert_contains(page, "<h2>n = 2048 · 1 thread: shrink wins</h2>");
    assert_contains(page, "<h3>By n · 2 threads</h3>");
    assert_contains(page, "read floor, n = 2048: 0.050 ns per cell");
    report_free(&report);
}

static void draws_the_regions_of_a_few_workloads(void **state) {
    (void)state;
    struct report report = {0};
    for (int i = 1; i < 100; i++) {
        sample_variants(&report, (struct setup){"random", 100, i / 100.0, 1});
    }
    int calls = 0;
    char *page = html_of(&report, &(struct preview_source){&calls, count_and_picture});
    assert_in_range(calls, 2, 11);
    assert_int_equal(count_occurrences(page, "d=\"M0 0h2\""), calls);
    assert_int_equal(count_occurrences(page, "d=\"M2 1h1\""), calls);
    assert_contains(page, "A &lt;small&gt; grid");
    assert_lacks(html_of(&report, NULL), "The inputs");
    report_free(&report);
}

// A stored report may have been edited, or may lack any column.
static void any_figures_give_finite_positions(void **state) {
    (void)state;
    const double figures[] = {0, -1, 1e-300, 1e300, 5, NAN};
    for (size_t i = 0; i < 6 * 6; i++) {
        struct report report = {0};
        for (int64_t n = 0; n <= (int64_t)(i % 2); n++) {
            struct row row = sample_row((struct setup){"random", n + 1, 0.5, 1}, "a", 1),
                       bare = row_blank();
            row.mean_ns = row.ns_per_item = row.speedup = figures[i / 6];
            row.ci_low_ns = row.ci_high_ns = row.read_floor_ns = figures[i % 6];
            bare.variant = "b", bare.status = ROW_OK, bare.mean_ns = figures[i % 6];
            sample_add(&report, row);
            sample_add(&report, bare);
        }
        const char *const texts[] = {html_of(&report, NULL), terminal_of(&report)};
        for (size_t j = 0; j < 2; j++) {
            assert_lacks(texts[j], "nan");
            assert_lacks(texts[j], "inf");
        }
        report_free(&report);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(leads_with_the_finding),
        scratch_test(draws_the_regions_of_a_few_workloads),
        scratch_test(any_figures_give_finite_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
