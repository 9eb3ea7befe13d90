#include "bench/engine/check/internal.h"
#include "tests/support/test.h"

#include <math.h>

static struct hunt_schedule donut_schedule(double seconds, uint64_t count, bool one_at_a_time) {
    const struct problem *donut = problem_find("donut");
    return schedule_create(&(struct hunt){donut, &donut->judge, 1},
                           (struct hunt_budget){seconds, count, {1, 1}, 0}, one_at_a_time);
}

static void exhaustive_cases_get_a_quarter_of_the_time(void **state) {
    (void)state;
    const double cost[HUNT_STREAMS] = {0, 0.001, 0.05};
    double spent[HUNT_STREAMS] = {0}, now = 0;
    struct hunt_schedule schedule = donut_schedule(10, 0, true);
    for (struct hunt_range range; schedule_next(&schedule, now, &range);) {
        schedule_charge(&schedule, range.stream, cost[range.stream]);
        spent[range.stream] += cost[range.stream];
        now += cost[range.stream];
    }
    assert_true(fabs(spent[HUNT_EXHAUSTIVE] - 2.5) < 0.1);
    assert_true(fabs(spent[HUNT_MIXED] - 7.5) < 0.1);
}

static void a_count_is_exact_even_beyond_the_exhaustive_cases(void **state) {
    (void)state;
    const uint64_t counts[] = {1, 10, 11, 1234, 5000000};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        struct hunt_schedule schedule = donut_schedule(INFINITY, counts[i], false);
        uint64_t next[HUNT_STREAMS] = {0};
        for (struct hunt_range range; schedule_next(&schedule, 1e9, &range);) {
            assert_int_equal(range.first, next[range.stream]);
            next[range.stream] += range.count;
        }
        assert_int_equal(next[0] + next[1] + next[2], counts[i]);
    }
}

static void the_least_cases_run_however_late_it_is(void **state) {
    (void)state;
    struct hunt_schedule schedule = donut_schedule(0.1, 0, true);
    schedule.budget.least = 100;
    size_t cases = 0;
    for (struct hunt_range range; schedule_next(&schedule, 1e9, &range);) {
        cases += range.count;
    }
    assert_int_equal(cases, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exhaustive_cases_get_a_quarter_of_the_time),
        cmocka_unit_test(a_count_is_exact_even_beyond_the_exhaustive_cases),
        cmocka_unit_test(the_least_cases_run_however_late_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
