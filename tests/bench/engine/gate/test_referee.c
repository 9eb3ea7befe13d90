#include "tests/bench/engine/gate/fake_match.h"

static const struct budget ample = {.seconds = 100};
static struct fake_side *const base = &world.sides[SIDE_BASE];
static struct fake_side *const head = &world.sides[SIDE_HEAD];
static const struct change *const first = &world.duels[0].change;
static const struct change *const second = &world.duels[1].change;

static int begin_without_noise(void **state) {
    (void)state;
    fake_begin(1, (struct noise){0}, 5);
    return 0;
}

static void assert_first_abandoned(enum row_status status, const char *detail) {
    assert_int_equal(first->row.status, status);
    assert_contains(first->row.detail, detail);
    assert_int_equal(first->verdict, VERDICT_INCONCLUSIVE);
    assert_true(isnan(first->ratio));
    assert_int_equal(second->verdict, VERDICT_SAME);
}

static void only_undecided_rows_get_more_pairs(void **state) {
    (void)state;
    head->pass_ns[0] *= 2;
    fake_play(ample);
    assert_int_equal(first->verdict, VERDICT_SLOWER);
    assert_int_equal(first->pairs, 17);
    assert_int_equal(second->pairs, 10);
    assert_int_equal(head->opens, 1 + 17); // one to verify, and then a fresh one for each pair
    assert_true(fabs(first->ratio - 2) < 1e-9);
}

static void repetitions_are_the_least_pairs(void **state) {
    (void)state;
    world.match.rule.least_pairs = 25;
    head->pass_ns[0] *= 2;
    fake_play((struct budget){.seconds = 0, .stretches = true});
    assert_int_equal(first->verdict, VERDICT_SLOWER);
    assert_int_equal(first->pairs, 25 + 7);
    assert_int_equal(second->pairs, 25);
}

static void the_budget_ends_it(void **state) {
    (void)state;
    head->pass_ns[0] *= 2;
    fake_play((struct budget){.seconds = 0.5});
    assert_true(world.now < 0.6);
    assert_int_equal(first->verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(second->verdict, VERDICT_INCONCLUSIVE);
}

static void a_budget_that_stretches_allows_a_verdict(void **state) {
    (void)state;
    head->pass_ns[0] *= 2;
    fake_play((struct budget){.seconds = 0.5, .stretches = true});
    assert_int_equal(first->verdict, VERDICT_SLOWER);
}

static void threaded_rows_get_pairs_of_their_own(void **state) {
    (void)state;
    world.duels[0].one_cpu = false;
    fake_play(ample);
    assert_int_equal(first->verdict, VERDICT_SAME);
    assert_int_equal(head->opens, 1 + 10 + 10);
}

static void different_answers_name_the_case(void **state) {
    (void)state;
    head->answers[2] = 7;
    fake_play(ample);
    assert_first_abandoned(ROW_WRONG, "head: case 3 gives 7, but the base gives 0");
}

static void a_timed_pass_must_answer_alike(void **state) {
    (void)state;
    head->racy = 40;
    fake_play(ample);
    assert_first_abandoned(ROW_WRONG, "head: a measured pass gave other answers");
}

static void a_crash_ends_only_its_row(void **state) {
    (void)state;
    base->status = ROW_CRASHED;
    base->turns_bad = 40;
    fake_play(ample);
    assert_first_abandoned(ROW_CRASHED, "base: it went badly");
}

static void a_head_that_hangs_is_a_timeout(void **state) {
    (void)state;
    head->status = ROW_TIMEOUT;
    fake_play(ample);
    assert_first_abandoned(ROW_TIMEOUT, "head: ");
}

static void a_variant_too_slow_for_the_base_is_skipped(void **state) {
    (void)state;
    base->status = ROW_TIMEOUT;
    fake_play(ample);
    assert_first_abandoned(ROW_SKIPPED, "base: ");
    assert_int_equal(head->turns[0], 0);
}

static void a_pass_that_costs_nothing_has_no_ratio(void **state) {
    (void)state;
    head->pass_ns[0] = 0;
    fake_play(ample);
    assert_first_abandoned(ROW_SKIPPED, "costing nothing");
}

static void instructions_are_counted_once(void **state) {
    (void)state;
    world.match.metric = METRIC_INSTRUCTIONS;
    world.match.rule.threshold_percent = 1;
    head->pass_ns[0] *= 1.02;
    head->pass_ns[1] *= 1.005;
    fake_play((struct budget){.seconds = 0});
    assert_int_equal(first->verdict, VERDICT_SLOWER);
    assert_true(first->base == 1e6 && first->head == 1.02e6);
    assert_int_equal(second->verdict, VERDICT_SAME);
}

#define quiet_test(function) cmocka_unit_test_setup(function, begin_without_noise)

int main(void) {
    const struct CMUnitTest tests[] = {
        quiet_test(only_undecided_rows_get_more_pairs),
        quiet_test(repetitions_are_the_least_pairs),
        quiet_test(the_budget_ends_it),
        quiet_test(a_budget_that_stretches_allows_a_verdict),
        quiet_test(threaded_rows_get_pairs_of_their_own),
        quiet_test(different_answers_name_the_case),
        quiet_test(a_timed_pass_must_answer_alike),
        quiet_test(a_crash_ends_only_its_row),
        quiet_test(a_head_that_hangs_is_a_timeout),
        quiet_test(a_variant_too_slow_for_the_base_is_skipped),
        quiet_test(a_pass_that_costs_nothing_has_no_ratio),
        quiet_test(instructions_are_counted_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
