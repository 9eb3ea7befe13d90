// How often the quick gate is right, over many seeds of a simulated machine.
#include "tests/bench/engine/gate/fake_match.h"

enum { RUNS = 100 };

// One pair's ratio scatters by about 3%, and one pair in 25 is wild.
static const struct noise shared = {
    .slice = 0.03, .drift = 0.015, .process = 0.02, .wild = 0.02, .interrupted = 0.02};
// About twice that scatter.
static const struct noise busy = {
    .slice = 0.05, .drift = 0.03, .process = 0.025, .wild = 0.04, .interrupted = 0.1};

struct rates {
    size_t first[VERDICT_MISSING + 1], others[VERDICT_MISSING + 1]; // row 0, and the rest
    size_t covered; // runs in which every interval held the truth
    double longest;
};

static struct rates simulate(struct noise noise, double first_ratio, double threshold_percent) {
    struct rates rates = {0};
    struct gate_request quick = {.quick = true, .budget_seconds = NAN};
    for (uint64_t seed = 1; seed <= RUNS; seed++) {
        fake_begin(seed, noise, threshold_percent);
        world.sides[SIDE_HEAD].pass_ns[0] *= first_ratio;
        fake_play(gate_budget(&quick, true));
        bool covered = true;
        for (size_t row = 0; row < ROWS; row++) {
            const struct change *change = &world.duels[row].change;
            double truth = row == 0 ? first_ratio : 1;
            (row == 0 ? rates.first : rates.others)[change->verdict]++;
            covered &= change->low <= truth && truth <= change->high;
        }
        rates.covered += covered;
        rates.longest = fmax(rates.longest, world.now);
    }
    assert_int_equal(rates.others[VERDICT_SLOWER] + rates.others[VERDICT_FASTER], 0);
    assert_true(rates.longest < 13);
    return rates;
}

static void identical_sides_are_the_same(void **state) {
    (void)state;
    struct rates rates = simulate(shared, 1, 5);
    assert_in_range(rates.first[VERDICT_SAME] + rates.others[VERDICT_SAME], RUNS * ROWS * 99 / 100,
                    RUNS * ROWS);
    assert_int_equal(rates.first[VERDICT_SLOWER], 0);
    assert_in_range(rates.covered, RUNS * 95 / 100, RUNS);
}

static void ten_percent_is_caught(void **state) {
    (void)state;
    assert_in_range(simulate(shared, 1.1, 5).first[VERDICT_SLOWER], RUNS * 99 / 100, RUNS);
}

static void five_percent_is_caught_with_a_threshold_of_two(void **state) {
    (void)state;
    assert_in_range(simulate(shared, 1.05, 2).first[VERDICT_SLOWER], RUNS * 95 / 100, RUNS);
}

static void a_quarter_is_caught_on_a_busy_machine(void **state) {
    (void)state;
    struct rates rates = simulate(busy, 1.25, 5);
    assert_in_range(rates.first[VERDICT_SLOWER], RUNS * 99 / 100, RUNS);
    assert_in_range(rates.others[VERDICT_SAME], RUNS * (ROWS - 1) / 2, RUNS * (ROWS - 1));
}

// The hardest case for a gate that keeps looking until the budget is spent. The bound for
// one row of 8 is a chance of 1 in 320.
static void a_slowdown_just_within_the_threshold_hardly_ever_fails(void **state) {
    (void)state;
    assert_in_range(simulate(shared, 1.049, 5).first[VERDICT_SLOWER], 0, 1);
}

static void a_speed_up_is_faster(void **state) {
    (void)state;
    assert_int_equal(simulate(shared, 0.8, 5).first[VERDICT_FASTER], RUNS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_sides_are_the_same),
        cmocka_unit_test(ten_percent_is_caught),
        cmocka_unit_test(five_percent_is_caught_with_a_threshold_of_two),
        cmocka_unit_test(a_quarter_is_caught_on_a_busy_machine),
        cmocka_unit_test(a_slowdown_just_within_the_threshold_hardly_ever_fails),
        cmocka_unit_test(a_speed_up_is_faster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
