#include "tests/bench/engine/gate/fake_gate.h"

static const double AMPLE = 100, BY_DEFAULT = NAN;
static struct fake_side *const base = &world.sides[SIDE_BASE];
static struct fake_side *const head = &world.sides[SIDE_HEAD];
static const struct change *const first = &world.rows[0].change;
static const struct change *const second = &world.rows[1].change;

static int begin_without_noise(void **state) {
    (void)state;
    fake_begin(1, (struct noise){0}, 5, ROWS);
    return 0;
}

static void assert_first_abandoned(enum outcome outcome, enum row_status status,
                                   const char *detail) {
    assert_int_equal(fake_play(AMPLE), outcome);
    assert_int_equal(first->row.status, status);
    assert_contains(first->row.detail, detail);
    assert_int_equal(first->verdict, VERDICT_INCONCLUSIVE);
    assert_true(isnan(first->ratio));
    assert_int_equal(second->verdict, VERDICT_SAME);
}

static void only_undecided_rows_get_more_pairs(void **state) {
    (void)state;
    head->pass_ns[0] *= 2;
    assert_int_equal(fake_play(AMPLE), OUTCOME_REGRESSION);
    assert_int_equal(first->verdict, VERDICT_SLOWER);
    assert_int_equal(first->pairs, 14);
    assert_int_equal(second->pairs, 7);
    assert_int_equal(head->opens,
                     1 + 14 + 7 * (ROWS - 1)); // one to verify, and then a fresh one for each pair
    assert_true(fabs(first->ratio - 2) < 1e-9);
}

static void a_sleep_that_is_once_taken_for_a_wait_makes_no_endless_slice(void **state) {
    (void)state;
    for (size_t attempt = 2; attempt < 20; attempt++) {
        fake_begin(1, (struct noise){0}, 5, 1);
        head->misread = attempt;
        assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_DONE);
        assert_true(world.now < 15);
    }
}

static void repetitions_are_the_least_pairs(void **state) {
    (void)state;
    world.selection.repetitions = 125;
    head->pass_ns[0] *= 2;
    fake_play(BY_DEFAULT);
    assert_int_equal(first->verdict, VERDICT_SLOWER);
    assert_in_range(first->pairs, 125 + 7, 140);
    assert_int_equal(second->pairs, 125);
}

static void an_explicit_budget_ends_it_without_a_pass(void **state) {
    (void)state;
    head->pass_ns[0] *= 2;
    assert_int_equal(fake_play(0.5), OUTCOME_CANNOT);
    assert_true(world.now < 0.51);
    assert_int_equal(first->verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(second->verdict, VERDICT_INCONCLUSIVE);
}

static void a_suspect_is_no_pass_though_the_others_are_decided(void **state) {
    (void)state;
    head->pass_ns[0] *= 1.0500001;
    assert_int_equal(fake_play(10), OUTCOME_CANNOT);
    assert_int_equal(first->verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(second->verdict, VERDICT_SAME);
}

static void overtime_is_only_for_an_open_exit_code(void **state) {
    (void)state;
    for (int is_allowed = 0; is_allowed <= 1; is_allowed++) {
        fake_begin(1, (struct noise){0}, 5, ROWS);
        head->pass_ns[0] *= 1.0500001;
        head->pass_ns[2] *= 2;
        world.rows[2].change.allowed = is_allowed;
        assert_int_equal(fake_play(BY_DEFAULT), is_allowed ? OUTCOME_CANNOT : OUTCOME_REGRESSION);
        assert_int_equal(first->verdict, VERDICT_INCONCLUSIVE);
        assert_int_equal(world.now > 13, is_allowed);
    }
}

static void the_budget_covers_verification(void **state) {
    fake_begin(1, (struct noise){0}, 5, MOST_ROWS);
    assert_int_equal(fake_play(0.1), OUTCOME_CANNOT);
    assert_true(world.now < 0.11);
    begin_without_noise(state);
}

static void the_default_budget_allows_a_verdict_on_slow_rows(void **state) {
    (void)state;
    base->pass_ns[0] = 2e9;
    head->pass_ns[0] = 4e9;
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_REGRESSION);
    assert_int_equal(second->verdict, VERDICT_SAME);
}

static void a_huge_slowdown_is_confirmed_with_single_passes(void **state) {
    (void)state;
    head->pass_ns[0] *= 800;
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_REGRESSION);
    assert_int_equal(first->pairs, 14);
    assert_true(head->turns[0] <= 1 + 14 + 1);
}

static void more_rows_take_a_longer_confirmation(void **state) {
    (void)state;
    fake_begin(1, (struct noise){0}, 5, MOST_ROWS);
    head->pass_ns[0] *= 2;
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_REGRESSION);
    assert_int_equal(first->pairs, 7 + 10);
}

static void a_row_that_is_not_slower_is_decided(void **state) {
    (void)state;
    fake_begin(1, (struct noise){.process = 0.01}, 5, 1);
    head->pass_ns[0] /= 1.05;
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_DONE);
    assert_int_equal(first->verdict, VERDICT_SAME);
    assert_true(first->low < 1 / 1.05);
}

static void a_slow_path_in_any_of_a_hundred_calls_counts(void **state) {
    for (size_t every = 2; every <= 100; every++) {
        begin_without_noise(state);
        head->every = every;
        assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_REGRESSION);
        assert_true(first->ratio > 1.49 && first->ratio < 2.2);
        assert_true(100 % every != 0 || fabs(first->ratio / 2 - 1) < 0.15);
    }
}

static void a_small_suite_looks_for_rarer_slow_paths(void **state) {
    (void)state;
    fake_begin(1, (struct noise){0}, 5, 2);
    world.request.quick = false;
    head->every = 900;
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_REGRESSION);
}

static void the_end_of_the_budget_keeps_what_was_found(void **state) {
    (void)state;
    fake_begin(1, (struct noise){.process = 0.01}, 0.01, 1);
    fake_play(3);
    assert_true(first->pairs > 7 && first->low < 1 && first->high > 1 && first->head > 0);
}

static void a_head_without_the_bases_slow_runs_is_not_slower(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        fake_begin(seed, (struct noise){0}, 5, 1);
        fake_commands(20e6);
        base->one_in = 10;
        head->pass_ns[0] *= 1.5;
        assert_int_not_equal(fake_play(BY_DEFAULT), OUTCOME_REGRESSION);
    }
}

static void a_huge_speed_up_needs_few_runs(void **state) {
    (void)state;
    fake_commands(1e9);
    head->pass_ns[0] /= 100;
    fake_play(BY_DEFAULT);
    assert_int_equal(first->verdict, VERDICT_FASTER);
    assert_int_equal(first->pairs, 7);
}

static void a_slow_path_that_both_sides_have_is_in_their_times(void **state) {
    (void)state;
    base->every = head->every = 50;
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_DONE);
    assert_true(fabs(first->base / 2e6 - 1) < 0.05 && fabs(first->ratio - 1) < 1e-9);
}

static void a_command_is_the_same_only_after_sixty_runs(void **state) {
    fake_commands(20e6);
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_DONE);
    assert_int_equal(first->pairs, 60);
    begin_without_noise(state);
    fake_commands(200e6);
    assert_int_equal(fake_play(10), OUTCOME_CANNOT);
    assert_contains(first->row.detail, "too few runs");
    assert_int_equal(second->verdict, VERDICT_SAME);
}

static void a_lone_noisy_row_is_not_given_up_early(void **state) {
    (void)state;
    fake_begin(1, (struct noise){.process = 0.1}, 5, 1);
    fake_commands(10e6);
    head->pass_ns[0] *= 1.035;
    fake_play(BY_DEFAULT);
    assert_true(first->pairs > 300);
}

static void slow_noisy_runs_go_on_until_a_row_is_decided(void **state) {
    (void)state;
    size_t passed = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        fake_begin(seed, (struct noise){.process = 0.05}, 5, 1);
        fake_commands(3e9);
        passed += fake_play(BY_DEFAULT) == OUTCOME_DONE;
    }
    assert_in_range(passed, 18, 20);
}

// Row 0 lies just below its threshold, with pairs of 6 s, and the allowed row 1 just above it.
static double seconds_of_undecided_gate(size_t rows, size_t measured) {
    fake_begin(1, (struct noise){0}, 5, rows);
    fake_commands(3e9);
    head->pass_ns[0] *= 1.0499999;
    base->pass_ns[1] = 1e8;
    head->pass_ns[1] = 1.0500001e8;
    world.rows[1].change.allowed = true;
    struct schedule schedule = {&world.request, .now = fake_now};
    schedule_count(&schedule, world.rows, rows);
    assert_true(schedule_run(&schedule, world.rows, measured, &(struct failure){0}));
    assert_int_equal(first->verdict, VERDICT_INCONCLUSIVE);
    costs_free(&world.rows[0]);
    costs_free(&world.rows[1]);
    return world.now;
}

static void an_undecided_portion_leaves_the_overtime_to_the_others(void **state) {
    (void)state;
    assert_true(seconds_of_undecided_gate(2, 1) < 100);
    assert_true(seconds_of_undecided_gate(2, 2) > 299);
    assert_true(first->pairs > 20); // an allowed suspect settles nothing
}

static void a_row_that_the_base_ran_is_never_lost_in_silence(void **state) {
    for (int how = 0; how < 8; how++) {
        begin_without_noise(state);
        struct fake_side *side = how % 4 < 2 ? head : base;
        side->status = how % 4 == 2 ? ROW_CRASHED : ROW_SKIPPED;
        side->turns_bad = how % 4 == 0 ? 0 : 40;
        world.rows[0].change.allowed = how >= 4;
        assert_first_abandoned(how >= 4 ? OUTCOME_DONE : OUTCOME_CANNOT, ROW_SKIPPED,
                               "it went badly");
    }
}

static void different_answers_name_the_case(void **state) {
    (void)state;
    head->answers[2] = 7;
    assert_first_abandoned(OUTCOME_WRONG, ROW_WRONG, "head: case 3 gives 7, but the base gives 0");
}

static void a_timed_pass_must_answer_alike(void **state) {
    (void)state;
    head->racy = 40;
    assert_first_abandoned(OUTCOME_WRONG, ROW_WRONG, "head: a timed pass gave other answers");
}

static void a_crash_ends_only_its_row(void **state) {
    (void)state;
    head->status = ROW_CRASHED;
    head->turns_bad = 40;
    assert_first_abandoned(OUTCOME_WRONG, ROW_CRASHED, "head: it went badly");
}

static void a_base_that_fails_where_the_head_works_is_no_failure(void **state) {
    (void)state;
    base->status = ROW_CRASHED;
    assert_first_abandoned(OUTCOME_DONE, ROW_SKIPPED, "base: it went badly");
    assert_true(gate_row_base_failed(&world.rows[0]));
    assert_int_equal(head->turns[0], 1);
}

static void allow_excuses_only_a_failure_that_both_share(void **state) {
    base->status = head->status = ROW_CRASHED;
    assert_first_abandoned(OUTCOME_WRONG, ROW_CRASHED, "base: it went badly");
    for (int shared = 0; shared <= 1; shared++) {
        begin_without_noise(state);
        base->status = shared ? ROW_CRASHED : ROW_OK;
        head->status = ROW_CRASHED;
        world.rows[0].change.allowed = true;
        assert_int_equal(fake_play(AMPLE), shared ? OUTCOME_DONE : OUTCOME_WRONG);
    }
}

static void a_head_that_passes_a_limit_where_the_base_ran_fails(void **state) {
    head->status = ROW_TIMEOUT;
    assert_first_abandoned(OUTCOME_WRONG, ROW_TIMEOUT, "head: ");
    begin_without_noise(state);
    base->pass_ns[0] = 6e9;
    head->pass_ns[0] = 60e9;
    assert_first_abandoned(OUTCOME_WRONG, ROW_TIMEOUT, "head: ");
    begin_without_noise(state);
    head->status = ROW_SKIPPED;
    head->out_of_memory = true;
    assert_first_abandoned(OUTCOME_WRONG, ROW_CRASHED, "head: ");
}

static void a_variant_too_slow_for_the_base_is_skipped(void **state) {
    (void)state;
    base->status = ROW_TIMEOUT;
    assert_first_abandoned(OUTCOME_DONE, ROW_SKIPPED, "base: ");
    assert_int_equal(head->turns[0], 0);
}

static void a_new_row_is_run_once(void **state) {
    for (int crashes = 0; crashes <= 1; crashes++) {
        begin_without_noise(state);
        struct gate_row *row = &world.rows[0];
        const struct batch *batch = row->batch;
        *row = gate_row_create(row->workload, (struct row_state[]){{0}, row->sides[SIDE_HEAD]});
        row->batch = batch;
        head->status = crashes ? ROW_CRASHED : ROW_OK;
        assert_int_equal(fake_play(AMPLE), crashes ? OUTCOME_WRONG : OUTCOME_DONE);
        assert_int_equal(first->verdict, VERDICT_NEW);
        assert_int_equal(head->turns[0], 1);
    }
}

static void a_pass_that_costs_nothing_has_no_ratio(void **state) {
    (void)state;
    head->pass_ns[0] = 0;
    assert_first_abandoned(OUTCOME_CANNOT, ROW_SKIPPED, "costing nothing");
}

static void a_count_that_repeats_is_exact(void **state) {
    (void)state;
    world.selection.metric = METRIC_INSTRUCTIONS;
    world.request.threshold_percent = 1;
    head->pass_ns[0] *= 1.02;
    head->pass_ns[1] *= 1.005;
    fake_play(1e-9);
    assert_int_equal(first->verdict, VERDICT_SLOWER);
    assert_true(first->base == 1e6 && first->head == 1.02e6);
    assert_int_equal(second->verdict, VERDICT_SAME);
    assert_int_equal(second->pairs, 2);
}

static void a_count_that_varies_needs_an_interval(void **state) {
    (void)state;
    fake_begin(1, (struct noise){.process = 0.003}, 1, ROWS);
    world.selection.metric = METRIC_INSTRUCTIONS;
    assert_int_equal(fake_play(BY_DEFAULT), OUTCOME_DONE);
    assert_true(first->pairs >= 7 && first->low < first->high);
}

#define quiet_test(function) cmocka_unit_test_setup(function, begin_without_noise)

int main(void) {
    const struct CMUnitTest tests[] = {
        quiet_test(only_undecided_rows_get_more_pairs),
        quiet_test(repetitions_are_the_least_pairs),
        quiet_test(an_explicit_budget_ends_it_without_a_pass),
        quiet_test(a_suspect_is_no_pass_though_the_others_are_decided),
        cmocka_unit_test(overtime_is_only_for_an_open_exit_code),
        cmocka_unit_test(an_undecided_portion_leaves_the_overtime_to_the_others),
        cmocka_unit_test(slow_noisy_runs_go_on_until_a_row_is_decided),
        quiet_test(the_budget_covers_verification),
        quiet_test(the_default_budget_allows_a_verdict_on_slow_rows),
        quiet_test(different_answers_name_the_case),
        quiet_test(a_timed_pass_must_answer_alike),
        quiet_test(a_crash_ends_only_its_row),
        quiet_test(a_base_that_fails_where_the_head_works_is_no_failure),
        quiet_test(allow_excuses_only_a_failure_that_both_share),
        quiet_test(a_head_that_passes_a_limit_where_the_base_ran_fails),
        quiet_test(a_variant_too_slow_for_the_base_is_skipped),
        quiet_test(a_new_row_is_run_once),
        quiet_test(a_pass_that_costs_nothing_has_no_ratio),
        quiet_test(a_count_that_repeats_is_exact),
        quiet_test(a_count_that_varies_needs_an_interval),
        quiet_test(a_huge_slowdown_is_confirmed_with_single_passes),
        quiet_test(more_rows_take_a_longer_confirmation),
        quiet_test(a_row_that_is_not_slower_is_decided),
        quiet_test(a_slow_path_in_any_of_a_hundred_calls_counts),
        quiet_test(a_small_suite_looks_for_rarer_slow_paths),
        quiet_test(the_end_of_the_budget_keeps_what_was_found),
        quiet_test(a_head_without_the_bases_slow_runs_is_not_slower),
        quiet_test(a_huge_speed_up_needs_few_runs),
        quiet_test(a_slow_path_that_both_sides_have_is_in_their_times),
        quiet_test(a_command_is_the_same_only_after_sixty_runs),
        cmocka_unit_test(a_sleep_that_is_once_taken_for_a_wait_makes_no_endless_slice),
        cmocka_unit_test(a_lone_noisy_row_is_not_given_up_early),
        quiet_test(a_row_that_the_base_ran_is_never_lost_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
