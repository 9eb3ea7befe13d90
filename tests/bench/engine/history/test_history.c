// The gate here is a fake, which knows what each commit costs.
#include "bench/engine/history/history.h"

#include "bench/results/comparison.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMMITS = 1001 };

static struct world {
    struct commit commits[MOST_COMMITS];
    double steps[MOST_COMMITS];  // what each commit multiplies the cost of the row "work" by
    double errors[MOST_COMMITS]; // added to its ratio against the oldest
    bool is_broken[MOST_COMMITS], lacks_program[MOST_COMMITS];
    double noise; // widens the intervals against the oldest
    size_t count, base, runs, stops_at_run, explained;
    struct selection selection;
    struct comparison found;
    struct failure failure;
} world;

static void begin(size_t newest, double creep) {
    comparison_free(&world.found);
    world = (struct world){
        .count = newest + 1, .selection.precision_percent = NAN, .found.threshold_percent = 5};
    for (size_t i = 0; i <= newest; i++) {
        snprintf(world.commits[i].hash.text, sizeof world.commits[i].hash.text, "%04zu%s", i,
                 "ffffffffffffffffffffffffffffffffffff");
        world.commits[i].subject = "100% <text>";
        world.steps[i] = creep;
    }
}

static void add_row(const char *name, double ratio, struct comparison *found) {
    struct change change = {
        .row = row_blank(), .ratio = ratio, ratio * 0.99, ratio * 1.01, .pairs = 7};
    change.row.variant = name;
    change.low -= world.base == 0 ? world.noise : 0;
    change.verdict = verdict_from_interval(change.low, change.high, found->threshold_percent);
    comparison_add(found, &change);
}

static bool fake_gate(const struct gate_request *request, struct comparison *found,
                      struct failure *failure) {
    size_t base = strtoul(request->base, NULL, 10), head = strtoul(request->head, NULL, 10);
    assert_true(request->precision_percent > 0 || !request->needs_no_verdict);
    world.base = base;
    if (++world.runs == world.stops_at_run) {
        add_row("work", 9, found);
        return fail_with(failure, OUTCOME_CANNOT, "stopped");
    }
    if (world.is_broken[base] || world.is_broken[head]) {
        request->builds[SIDE_HEAD].is_broken = !world.is_broken[base];
        return fail_with(failure, OUTCOME_CANNOT, "could not build");
    }
    if (world.lacks_program[head]) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "no such program");
    }
    double ratio = 1;
    for (size_t i = base + 1; i <= head; i++) {
        ratio *= world.steps[i];
    }
    world.explained += request->common.selection->explain;
    assert_true(request->only_count != 1 || strcmp(request->only->variant, "work") == 0);
    if (request->only_count != 1) {
        add_row("other", sqrt(ratio), found);
    }
    add_row("work", ratio + (base == 0 ? world.errors[head] : 0), found);
    return true;
}

static bool play(bool bisects) {
    struct commit_list commits = {.items = world.commits, .count = world.count};
    struct history_request request = {
        {.common.selection = &world.selection, .threshold_percent = 5},
        &commits,
        .run_gate = fake_gate};
    return (bisects ? bisect_run : history_run)(&request, &world.found, &world.failure);
}

static const char *conclusion(void) {
    assert_true(play(true));
    assert_int_equal(comparison_outcome(&world.found, NULL, 0), OUTCOME_REGRESSION);
    return world.found.notes[world.found.note_count - 1];
}

static void assert_blames(size_t index) {
    assert_contains(conclusion(), world.commits[index].hash.text);
}

static void bisect_finds_the_step_wherever_it_is(void **state) {
    (void)state;
    for (size_t guilty = 1; guilty <= 12; guilty++) {
        begin(12, 1.015);
        world.steps[guilty] = 1.15;
        world.selection.explain = true;
        assert_blames(guilty);
        assert_in_range(world.runs, 5, 6);
        assert_int_equal(world.explained, 1);
    }
    begin(1000, 1);
    world.steps[777] = 1.1;
    assert_blames(777);
    assert_in_range(world.runs, 11, 12);
    begin(1, 1.2);
    assert_blames(1);
}

static void bisect_is_not_led_off_by_the_half_that_grew_more(void **state) {
    (void)state;
    begin(12, 1);
    world.steps[2] = world.steps[3] = world.steps[5] = 1.08;
    world.steps[10] = 1.12;
    assert_blames(10);
}

static void bisect_blames_no_commit_for_creep(void **state) {
    (void)state;
    begin(12, 1.015);
    assert_contains(conclusion(), "work slowed gradually: it is +19.6% in all");
    // One wrong measurement looks like a step, until it is gated against its parent.
    begin(12, 1.015);
    world.errors[6] = 0.08;
    assert_contains(conclusion(), "slowed gradually");
    begin(12, 1.015);
    world.steps[6] = 1.055;
    assert_contains(conclusion(), "not shown to be more than 5%");
}

static void bisect_steps_round_what_does_not_build(void **state) {
    (void)state;
    begin(12, 1.015);
    world.steps[8] = 1.15;
    world.is_broken[6] = world.is_broken[9] = world.lacks_program[3] = true;
    assert_blames(8);
    begin(12, 1.015);
    world.steps[8] = 1.15;
    world.is_broken[8] = true;
    assert_contains(conclusion(), "Any of the 2 commits from 0008ffffffff to");
}

static void bisect_has_nothing_to_do_unless_the_newest_is_slower(void **state) {
    (void)state;
    begin(12, 1);
    assert_true(play(true));
    assert_int_equal(world.runs, 1);
    assert_int_equal(world.found.note_count, 0);
    assert_int_equal(comparison_outcome(&world.found, NULL, 0), OUTCOME_DONE);
}

static void history_has_every_row_of_every_commit_in_order(void **state) {
    (void)state;
    begin(5, 1);
    world.steps[2] = 2;
    world.steps[5] = 0.5;
    world.is_broken[3] = true;
    assert_true(play(false));
    assert_int_equal(world.found.count, 10);
    for (size_t i = 0; i < 10; i++) {
        const struct change *change = &world.found.changes[i];
        assert_int_equal(change->commit_number, i / 2 + 1);
        assert_string_equal(change->head_commit, world.commits[i / 2 + 1].hash.text);
        assert_string_equal(change->subject, "100% <text>");
        assert_int_equal(isnan(change->ratio) != 0, i / 2 + 1 == 3);
    }
    assert_string_equal(world.found.changes[5].row.detail, "could not build");
    assert_int_equal(world.found.changes[7].verdict, VERDICT_SLOWER);
    assert_int_equal(comparison_outcome(&world.found, NULL, 0), OUTCOME_DONE);
}

static void history_keeps_only_the_steps_that_pairing_confirms(void **state) {
    (void)state;
    begin(8, 1.015);
    world.errors[2] = 0.1;
    world.is_broken[5] = true;
    world.steps[6] = 1.2;
    assert_true(play(false));
    for (size_t number = 2; number <= 8; number++) {
        double step = world.found.changes[2 * number - 1].step;
        // The wrong measurement looks like a step up and down, of which pairing leaves the creep.
        double expected = number <= 3 ? 1.015 : number == 6 ? 1.015 * 1.2 : 0;
        assert_true(fabs(fmax(step, 0) - expected) < 1e-9);
    }
}

static void history_finds_a_large_step_between_wide_intervals(void **state) {
    (void)state;
    begin(4, 1);
    world.steps[3] = 1.15;
    world.noise = 0.3;
    assert_true(play(false));
    assert_true(fabs(world.found.changes[5].step - 1.15) < 1e-9);
}

static void history_samples_a_long_range(void **state) {
    (void)state;
    begin(900, 1);
    assert_true(play(false));
    assert_int_equal(world.found.count, 60);
    assert_int_equal(world.found.changes[0].commit_number, 30);
    assert_int_equal(world.found.changes[59].commit_number, 900);
    assert_contains(world.found.notes[0], "30 of the 900 commits");
}

static void history_keeps_only_finished_commits(void **state) {
    (void)state;
    begin(5, 1);
    world.stops_at_run = 3;
    assert_false(play(false));
    assert_int_equal(world.found.count, 4);
    assert_int_equal(world.found.changes[1].commit_number, 1);
    assert_int_equal(world.found.changes[2].commit_number, 5);
}

static void an_end_that_does_not_build_is_no_pass(void **state) {
    (void)state;
    for (int bisects = 0; bisects <= 1; bisects++) {
        for (size_t end = 0; end <= 5; end += 5) {
            begin(5, 1);
            world.is_broken[end] = true;
            assert_false(play(bisects));
            assert_int_equal(world.failure.outcome, OUTCOME_CANNOT);
            assert_int_equal(world.found.count, !bisects && end == 5 ? 10 : 0);
            assert_int_equal(comparison_outcome(&world.found, NULL, 0), OUTCOME_CANNOT);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bisect_finds_the_step_wherever_it_is),
        cmocka_unit_test(bisect_is_not_led_off_by_the_half_that_grew_more),
        cmocka_unit_test(bisect_blames_no_commit_for_creep),
        cmocka_unit_test(bisect_steps_round_what_does_not_build),
        cmocka_unit_test(bisect_has_nothing_to_do_unless_the_newest_is_slower),
        cmocka_unit_test(history_has_every_row_of_every_commit_in_order),
        cmocka_unit_test(history_keeps_only_the_steps_that_pairing_confirms),
        cmocka_unit_test(history_finds_a_large_step_between_wide_intervals),
        cmocka_unit_test(history_samples_a_long_range),
        cmocka_unit_test(history_keeps_only_finished_commits),
        cmocka_unit_test(an_end_that_does_not_build_is_no_pass),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    comparison_free(&world.found);
    return failed;
}
