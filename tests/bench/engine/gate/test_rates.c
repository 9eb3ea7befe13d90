// How often the quick gate is right, over many seeds of a simulated machine.
#include "bench/base/memory.h"
#include "tests/bench/engine/gate/fake_gate.h"

// Bounds count the mistakes that 100 runs may make. Sanitized tests take only the first of the
// seeds.
static size_t runs(void) {
    return sampling() ? 10 : 100;
}

#define assert_at_most(mistakes, most) assert_in_range(mistakes, 0, most)

// A simulated machine has no memory or CPUs to arrange; see fixtures.cmake.
// NOLINTBEGIN(bugprone-reserved-identifier)
bool __wrap_batch_move(const struct batch *batch, struct failure *failure);
bool __wrap_batch_move(const struct batch *batch, struct failure *failure) {
    (void)batch, (void)failure;
    return true;
}

void __wrap_machine_confine(void);
void __wrap_machine_confine(void) {}
// NOLINTEND(bugprone-reserved-identifier)

// One pair's ratio scatters by about 3%, and one pair in 25 is wild.
static const struct noise shared = {.slice = 0.03,
                                    .drift = 0.015,
                                    .process = 0.02,
                                    .wild = 0.02,
                                    .wild_factor = 1.3,
                                    .interrupted = 0.02};
// About twice that scatter.
static const struct noise busy = {.slice = 0.05,
                                  .drift = 0.03,
                                  .process = 0.025,
                                  .wild = 0.04,
                                  .wild_factor = 1.3,
                                  .interrupted = 0.1};

struct rates {
    size_t first[VERDICT_MISSING + 1], others[VERDICT_MISSING + 1]; // row 0, and the rest
    size_t covered;                                                 // intervals that held the truth
    double longest;
};

static struct rates simulate(struct noise noise, double first_ratio, double threshold_percent) {
    struct rates rates = {0};

    for (uint64_t seed = 1; seed <= runs(); seed++) {
        fake_begin(seed, noise, threshold_percent, ROWS);
        world.sides[SIDE_HEAD].pass_ns[0] *= first_ratio;
        fake_play(NAN);
        for (size_t row = 0; row < ROWS; row++) {
            const struct change *change = &world.rows[row].change;
            double truth = row == 0 ? first_ratio : 1;
            (row == 0 ? rates.first : rates.others)[change->verdict]++;
            rates.covered += change->low <= truth && truth <= change->high;
        }
        rates.longest = fmax(rates.longest, world.now);
    }
    assert_int_equal(rates.others[VERDICT_SLOWER] + rates.others[VERDICT_FASTER], 0);
    // Only a row that looks slower goes on past the 12 s, and for no more than four times as long.
    assert_true(rates.longest < (first_ratio > 1 ? 49 : 13));
    return rates;
}

static void identical_sides_are_the_same(void **state) {
    (void)state;
    struct rates rates = simulate(shared, 1, 5);
    assert_at_most(runs() * ROWS - rates.first[VERDICT_SAME] - rates.others[VERDICT_SAME], ROWS);
    assert_int_equal(rates.first[VERDICT_SLOWER], 0);
    assert_at_most(runs() * ROWS - rates.covered, 5 * ROWS);
}

static void ten_percent_is_caught(void **state) {
    (void)state;
    assert_at_most(runs() - simulate(shared, 1.1, 5).first[VERDICT_SLOWER], 1);
}

static void five_percent_is_caught_with_a_threshold_of_two(void **state) {
    (void)state;
    assert_at_most(runs() - simulate(shared, 1.05, 2).first[VERDICT_SLOWER], 5);
}

static void a_quarter_is_caught_on_a_busy_machine(void **state) {
    (void)state;
    struct rates rates = simulate(busy, 1.25, 5);
    assert_at_most(runs() - rates.first[VERDICT_SLOWER], 1);
    assert_at_most(runs() * (ROWS - 1) - rates.others[VERDICT_SAME], 50 * (ROWS - 1));
}

// The hardest case for a gate that keeps looking until the budget is spent. The bound for
// one row of 8 is a chance of 1 in 1600.
static void a_slowdown_just_within_the_threshold_hardly_ever_fails(void **state) {
    (void)state;
    assert_at_most(simulate(shared, 1.049, 5).first[VERDICT_SLOWER], 1);
}

static void a_speed_up_is_faster(void **state) {
    (void)state;
    assert_int_equal(simulate(shared, 0.8, 5).first[VERDICT_FASTER], runs());
}

static void five_hundred_rows_with_outliers_are_judged_rightly(void **state) {
    (void)state;
    // One pair in 20 has a process that is three times slower.
    const struct noise noise = {.slice = 0.02, .process = 0.01, .wild = 0.025, .wild_factor = 3};
    size_t caught = 0, false_alarms = 0;
    for (uint64_t seed = 1; seed <= runs(); seed++) {
        fake_begin(seed, noise, 5, MOST_ROWS);
        world.request.quick = false;
        world.selection.min_time_seconds = 0.01; // three slices a pair, as for a foreign program
        world.sides[SIDE_HEAD].pass_ns[0] *= 2;
        world.rows[0].change.allowed = true; // so that the exit code depends on the other rows
        false_alarms += fake_play(NAN) != OUTCOME_DONE;
        caught += world.rows[0].change.verdict == VERDICT_SLOWER;
    }
    assert_at_most(runs() - caught, 1);
    assert_at_most(false_alarms, 1);
}

static void waits_that_cannot_be_seen_raise_no_alarm(void **state) {
    (void)state;
    struct noise hidden = shared;
    hidden.hides_waits = true;
    for (uint64_t seed = 1; seed <= runs(); seed++) {
        fake_begin(seed, hidden, 5, ROWS);
        assert_int_not_equal(fake_play(NAN), OUTCOME_REGRESSION);
    }
}

static void twice_the_total_work_is_caught_however_it_is_spread(void **state) {
    (void)state;
    const struct { size_t every, one_in; } spreads[] = {{5, 0}, {20, 0}, {100, 0}, {0, 5}, {0, 10}};
    for (size_t i = 0; i < COUNT_OF(spreads); i++) {
        size_t caught = 0;
        for (uint64_t seed = 1; seed <= runs(); seed++) {
            fake_begin(seed, shared, 5, 1);
            if (spreads[i].one_in > 0) {
                fake_commands(20e6);
            }
            world.sides[SIDE_HEAD].every = spreads[i].every;
            world.sides[SIDE_HEAD].one_in = spreads[i].one_in;
            caught += fake_play(NAN) == OUTCOME_REGRESSION;
        }
        assert_at_most(runs() - caught, 2);
    }
}

static void no_slowdown_passes_under_any_budget(void **state) {
    (void)state;
    const double factors[] = {1.2, 1.5, 2, 5, 30, 100, 450, 800, 3000, 9000, 20000, 100000};
    const double budgets[] = {NAN, 1e-6, 0.01, 0.1, 0.3, 0.6, 1, 1.5, 2, 3, 5, 12, 30, 75};
    uint64_t seed = 0;
    for (size_t f = 0; f < COUNT_OF(factors); f++) {
        for (size_t b = 0; b < COUNT_OF(budgets) * 8; b++) {
            fake_begin(++seed, b / COUNT_OF(budgets) % 2 ? busy : shared, 5, ROWS);
            world.request.quick = b / COUNT_OF(budgets) < 4;
            world.sides[SIDE_HEAD].pass_ns[seed % ROWS] *= factors[f];
            double budget = budgets[b % COUNT_OF(budgets)];
            enum outcome outcome = fake_play(budget);
            assert_int_not_equal(outcome, OUTCOME_DONE);
            assert_true(outcome != OUTCOME_CANNOT || !isnan(budget));
        }
    }
}

// The base takes twice as long at one address, and the head at another.
static const struct change *gate_placed(uint64_t seed, double ratio, enum outcome outcome) {
    fake_begin(seed, shared, 5, 1);
    fake_commands(20e6);
    world.sides[SIDE_HEAD].pass_ns[0] *= ratio;
    world.sides[SIDE_BASE].catalog.placements = world.sides[SIDE_HEAD].catalog.placements = 8;
    world.sides[SIDE_BASE].extra_share[seed % 4] = 1;
    world.sides[SIDE_HEAD].extra_share[(seed + 1 + seed / 4 % 3) % 4] = 1;
    assert_int_equal(fake_play(NAN), outcome);
    assert_int_equal(world.rows[0].change.pairs % 4, 0);
    return &world.rows[0].change;
}

static void an_address_neither_raises_an_alarm_nor_hides_a_slowdown(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        assert_int_equal(gate_placed(seed, 1, OUTCOME_DONE)->verdict, VERDICT_SAME);
        assert_in_range(gate_placed(seed, 1.15, OUTCOME_REGRESSION)->pairs, 16, 200);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_sides_are_the_same),
        cmocka_unit_test(ten_percent_is_caught),
        cmocka_unit_test(five_percent_is_caught_with_a_threshold_of_two),
        cmocka_unit_test(a_quarter_is_caught_on_a_busy_machine),
        cmocka_unit_test(a_slowdown_just_within_the_threshold_hardly_ever_fails),
        cmocka_unit_test(a_speed_up_is_faster),
        cmocka_unit_test(waits_that_cannot_be_seen_raise_no_alarm),
        cmocka_unit_test(twice_the_total_work_is_caught_however_it_is_spread),
        cmocka_unit_test(five_hundred_rows_with_outliers_are_judged_rightly),
        cmocka_unit_test(no_slowdown_passes_under_any_budget),
        cmocka_unit_test(an_address_neither_raises_an_alarm_nor_hides_a_slowdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
