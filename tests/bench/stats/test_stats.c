#include "bench/stats/stats.h"

#include "tests/support/test.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MOST = 120 };

static void pairing_removes_what_slows_both(void **state) {
    (void)state;
    const double slow[] = {20, 200, 16, 90, 14, 1000, 30}, fast[] = {10, 100, 8, 45, 7, 500, 15};
    struct estimate ratio = estimate_ratio(slow, fast, 7, INTERVAL_RISK);
    assert_true(ratio.value == 2 && ratio.low > 1.99 && ratio.low < 2 && ratio.high > 2 &&
                ratio.high < 2.01);
    assert_true(isnan(estimate_ratio(slow, fast, 6, INTERVAL_RISK).low) != 0);
    assert_true(isnan(estimate_ratio(slow, fast, 0, INTERVAL_RISK).value) != 0);
}

static void one_huge_cost_outweighs_many_small_gains(void **state) {
    (void)state;
    double costs[100];
    for (size_t i = 0; i < 100; i++) {
        costs[i] = i == 99 ? 110.9 : 0.9;
    }
    struct estimate mean = estimate_ratio(costs, NULL, 100, INTERVAL_RISK);
    assert_true(fabs(mean.value - 2) < 1e-9 && mean.high > 2);
    assert_true(fabs(mean_of(costs, 100) - 2) < 1e-9 && median_of(costs, 100) == 0.9);
}

// Once in ten, a cost is up to `tail` times as large again.
static double noise(unsigned short random[3], double tail) {
    return 1 + 0.1 * erand48(random) + (erand48(random) < 0.1 ? tail * erand48(random) : 0);
}

static bool ever_misses(unsigned short random[3], double tail) {
    double top[MOST], bottom[MOST];
    bool misses = false;
    for (size_t count = 1; count <= MOST; count++) {
        double drift = 1 + erand48(random);
        top[count - 1] = 3 * drift * noise(random, tail);
        bottom[count - 1] = drift * noise(random, tail);
        if (count < 30 || count % 10 == 0) {
            struct estimate ratio = estimate_ratio(top, bottom, count, INTERVAL_RISK);
            misses |= ratio.low > 3 || ratio.high < 3;
        }
    }
    return misses;
}

static void the_interval_holds_however_often_it_is_looked_at(void **state) {
    (void)state;
    enum { RUNS = 1000 };
    unsigned short random[3] = {1, 2, 3};
    for (int tail = 0; tail <= 10; tail += 10) {
        int missed = 0;
        for (int run = 0; run < RUNS; run++) {
            missed += ever_misses(random, tail);
        }
        assert_in_range(missed, 1, RUNS * 5 / 100);
    }
}

static void each_thing_has_each_place_and_follows_each_other_once(void **state) {
    (void)state;
    enum { THINGS = 6 };
    struct turn_order order = {0};
    for (int square = 0; square < 3; square++) {
        int places[THINGS][THINGS] = {{0}}, follows[THINGS][THINGS] = {{0}};
        for (size_t row = 0; row < THINGS; row++) {
            turn_order_next(&order, THINGS);
            for (size_t place = 0; place < THINGS; place++) {
                size_t thing = turn_order_at(&order, place);
                assert_int_equal(places[thing][place]++, 0);
                assert_true(place == 0 || follows[thing][turn_order_at(&order, place - 1)]++ == 0);
            }
        }
    }
    turn_order_free(&order);
}

static void a_race_does_not_take_one_bad_placement_for_a_difference(void **state) {
    (void)state;
    double plain[800], unlucky[800], slower[800];
    unsigned short random[3] = {1};
    for (size_t i = 0; i < 800; i++) {
        plain[i] = noise(random, 0);
        unlucky[i] = noise(random, 0) * (i % 8 == 5 ? 1.15 : 1);
        slower[i] = noise(random, 0) * 1.02;
    }
    assert_true(estimate_ratio(unlucky, plain, 800, INTERVAL_RISK).low > 1);
    assert_true(estimate_beyond_placements(unlucky, plain, 800, INTERVAL_RISK).low < 1);
    assert_true(estimate_beyond_placements(slower, plain, 800, INTERVAL_RISK).low > 1);
    struct estimate range = range_of_placements(unlucky, 800);
    assert_true(fabs(range.high / range.low - 1.15) < 0.02);
}

static void noise_is_not_taken_for_a_range_of_placements(void **state) {
    (void)state;
    unsigned short random[3] = {2};
    size_t ranges = 0;
    for (size_t trial = 0; trial < 1000; trial++) {
        double values[MOST];
        size_t count = 1 + trial % MOST;
        for (size_t i = 0; i < count; i++) {
            values[i] = noise(random, (double)(trial % 3)) * (i > count / 2 ? 1.25 : 1);
        }
        ranges += isnan(range_of_placements(values, count).low) == 0;
    }
    assert_in_range(ranges, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairing_removes_what_slows_both),
        cmocka_unit_test(one_huge_cost_outweighs_many_small_gains),
        cmocka_unit_test(the_interval_holds_however_often_it_is_looked_at),
        cmocka_unit_test(a_race_does_not_take_one_bad_placement_for_a_difference),
        cmocka_unit_test(noise_is_not_taken_for_a_range_of_placements),
        cmocka_unit_test(each_thing_has_each_place_and_follows_each_other_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
