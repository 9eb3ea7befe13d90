#include "tests/bench/render/rendered.h"

static char *words_for(const struct comparison *history) {
    struct buffer out = {0};
    return words_of(kept_for_terminal(render_comparison_terminal(history, false, &out), &out));
}

static void each_row_has_its_trend_steps_and_gaps(void **state) {
    (void)state;
    struct comparison history = sample_history();
    char *text = words_for(&history);
    assert_contains(text, "c080000 Tidy the parser +15.0% +27.6% +25.1% to +30.2% ");
    assert_contains(text, "c090000 <img");
    assert_contains(text, "c120000 Tidy the parser +35.5% +32.8% to +38.2% ");
    assert_in_order(text, "shrink", "-50.0%");
    assert_contains(text, "In all: +35.5% (+32.8% to +38.2%). The largest step, +15.0%, is in c08");
    assert_contains(text, "The largest step, -50.0%, is in c100000.");
    assert_contains(text, "c040000 Tidy the parser gap could not build it c05");
    comparison_free(&history);
}

static void a_step_after_a_gap_is_not_one_commit_s(void **state) {
    (void)state;
    struct comparison history = sample_history();
    history.changes[8].step = 2.06;
    assert_contains(words_for(&history), "+106%, is in the 2 commits up to c050000.");
    comparison_free(&history);
}

static void the_newest_commit_decides_in_any_order(void **state) {
    (void)state;
    struct comparison history = sample_history();
    char *text = words_for(&history);
    assert_contains(text, "1 row is slower by more than 5%.");
    struct change first = history.changes[0];
    history.changes[0] = history.changes[22];
    history.changes[22] = first;
    assert_string_equal(words_for(&history), text);
    history.changes[0].verdict = VERDICT_SAME;
    assert_contains(words_for(&history), "No row is slower by more than 5%.");
    comparison_free(&history);
}

static void subjects_stay_text(void **state) {
    (void)state;
    struct comparison history = sample_history();
    struct buffer out = {0};
    char *text = kept(render_comparison_html(&history, &out), &out);
    assert_contains(text, "c010000 &lt;img");
    assert_lacks(text, "<img");
    assert_lacks(text, "nan");
    assert_int_equal(count_occurrences(text, "<svg class=\"marker\""), 22);
    text = kept(render_comparison_markdown(&history, &out), &out);
    assert_contains(text, "| c010000 ");
    assert_lacks(text, " <img");
    comparison_free(&history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_row_has_its_trend_steps_and_gaps),
        scratch_test(a_step_after_a_gap_is_not_one_commit_s),
        scratch_test(the_newest_commit_decides_in_any_order),
        scratch_test(subjects_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
