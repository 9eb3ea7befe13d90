#include "tests/bench/render/rendered.h"

#include <math.h>

static char *words_for(const struct comparison *comparison) {
    struct buffer out = {0};
    return words_of(kept_for_terminal(render_comparison_terminal(comparison, false, &out), &out));
}

static void gives_each_row_its_change_interval_and_verdict(void **state) {
    (void)state;
    struct comparison comparison = sample_comparison();
    char *text = words_for(&comparison);
    assert_contains(text, "main → HEAD · time · threshold 5%");
    assert_contains(text, "shrink portable 2.00 ms 2.20 ms +10.0% +9.0% to +11.0% slower");
    assert_contains(text, "-12.0% -13.0% to -11.0% faster");
    assert_contains(text, "- 2.00 ms - - new");
    assert_contains(text, "slower, allowed");
    assert_contains(
        text,
        "The compilers differ. 1 slower · 1 allowed · 1 inconclusive · 1 missing "
        "· 1 faster · 1 new · 1 same 1 row is slower by more than 5%; 2 rows were not compared.");
    comparison_free(&comparison);
}

static void a_failed_row_shows_its_status_in_place_of_a_verdict(void **state) {
    (void)state;
    struct comparison comparison = {.threshold_percent = 5};
    sample_change(&comparison, "mine", 0.5, VERDICT_FASTER);
    comparison.changes[0].row.status = ROW_WRONG;
    comparison.changes[0].row.detail = "the answers differ";
    char *text = words_for(&comparison);
    assert_contains(text, "mine portable: wrong: the answers differ");
    assert_lacks(text, "faster");
    comparison.changes[0].allowed = true;
    assert_lacks(words_for(&comparison), "allowed");
    comparison.changes[0].fails_alike = true;
    assert_contains(words_for(&comparison), "wrong, allowed");
    comparison_free(&comparison);
}

static void markdown_and_html_lead_with_the_outcome(void **state) {
    (void)state;
    struct comparison comparison = sample_comparison();
    struct buffer out = {0};
    char *text = kept(render_comparison_markdown(&comparison, &out), &out);
    assert_ptr_equal(
        strstr(text, "### Failed: 1 row is slower by more than 5%; 2 rows were not compared.\n"),
        text);
    assert_in_order(text, "| runs portable",
                    "<details><summary>2 more rows</summary>\n\n| variant");
    assert_in_order(text, "<details>", "| union-find");
    assert_contains(text, "| +10.0% | +9.0% to +11.0% | **slower** |\n");
    assert_lacks(text, "<img");
    text = kept(render_comparison_html(&comparison, &out), &out);
    assert_contains(text, "<h2>1 row is slower by more than 5%; 2 rows were not compared.</h2>");
    assert_lacks(text, "<img");
    assert_contains(text, "Failed · 1 slower · 1 allowed");
    assert_lacks(text, "nan");
    comparison_free(&comparison);
}

static void a_slowdown_is_never_among_the_rows_left_out(void **state) {
    (void)state;
    struct comparison comparison = {.threshold_percent = 5};
    for (int i = 0; i < 999; i++) {
        sample_change(&comparison, "fine", 1, i % 2 ? VERDICT_SAME : VERDICT_INCONCLUSIVE);
    }
    sample_change(&comparison, "culprit", 2, VERDICT_SLOWER);
    for (size_t i = 0; i < comparison.count; i++) {
        comparison.changes[i].row.detail = "a small batch";
    }
    char *text = words_for(&comparison);
    assert_int_equal(count_occurrences(text, "a small batch"), 1);
    assert_contains(text, "culprit portable and fine portable: a small batch");
    assert_in_order(text, "culprit", "fine");
    assert_contains(text, "32 of 1,000 rows are shown");
    comparison_free(&comparison);
}

static void failures_come_first_and_share_one_cause(void **state) {
    (void)state;
    struct comparison comparison = {.threshold_percent = 5};
    sample_change(&comparison, "level", 1, VERDICT_SAME);
    sample_change(&comparison, "bad", 1.2, VERDICT_SLOWER);
    sample_change(&comparison, "worse", 3, VERDICT_SLOWER);
    for (int i = 0; i < 10; i++) {
        sample_change(&comparison, "broken", NAN, VERDICT_INCONCLUSIVE);
        comparison.changes[comparison.count - 1].row.status = ROW_CRASHED;
        comparison.changes[comparison.count - 1].row.detail = "no test data";
    }
    struct buffer out = {0};
    const char *terminal = words_for(&comparison);
    const char *markdown = kept(render_comparison_markdown(&comparison, &out), &out);
    const char *page = kept(render_comparison_html(&comparison, &out), &out);
    const char *const texts[] = {terminal, markdown, strstr(page, "<svg class=\"chart\""),
                                 strstr(page, "<tbody>")};
    for (size_t i = 0; i < 4; i++) {
        assert_in_order(texts[i], "broken", "worse");
        assert_in_order(texts[i], "worse portable", "bad portable");
        assert_in_order(texts[i], "bad portable", "level");
        assert_int_equal(count_occurrences(i < 2 ? texts[i] : page, "no test data"), 1);
    }
    comparison_free(&comparison);
}

static void markdown_fits_a_comment_whatever_the_rows_hold(void **state) {
    (void)state;
    char *wordy = format_text("%5000s", "");
    memset(wordy, '<', 5000);
    struct comparison comparison = {.threshold_percent = 5};
    for (int i = 0; i < 500; i++) {
        sample_change(&comparison, wordy, 2, VERDICT_SLOWER);
        comparison.changes[i].row.detail = wordy + i;
    }
    struct buffer out = {0};
    char *text = kept(render_comparison_markdown(&comparison, &out), &out);
    assert_in_range(strlen(text), 1, 65536);
    assert_contains(text, "**slower**");
    assert_contains(text, "of 500 rows are shown");
    comparison_free(&comparison);
}

static void memory_is_compared_in_bytes(void **state) {
    (void)state;
    struct comparison comparison = {.metric = METRIC_MEMORY, .threshold_percent = 5};
    sample_change(&comparison, "mine", 2, VERDICT_SLOWER);
    char *text = words_for(&comparison);
    assert_contains(text, "· memory ·");
    assert_contains(text, "1.91 MiB 3.81 MiB");
    comparison_free(&comparison);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(gives_each_row_its_change_interval_and_verdict),
        scratch_test(a_failed_row_shows_its_status_in_place_of_a_verdict),
        scratch_test(markdown_and_html_lead_with_the_outcome),
        scratch_test(a_slowdown_is_never_among_the_rows_left_out),
        scratch_test(failures_come_first_and_share_one_cause),
        scratch_test(markdown_fits_a_comment_whatever_the_rows_hold),
        scratch_test(memory_is_compared_in_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
