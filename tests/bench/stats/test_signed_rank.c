#include "bench/stats/signed_rank.h"

#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

enum { MOST = 80, MOST_MEANS = MOST * (MOST + 1) / 2 };

// The largest rank whose interval misses at most 5% of the time, from the exact distribution.
static size_t exact_rank(size_t count) {
    double ways[MOST_MEANS + 1] = {1}, tail = 0;
    for (size_t rank = 1; rank <= count; rank++) {
        for (size_t sum = MOST_MEANS; sum >= rank; sum--) {
            ways[sum] += ways[sum - rank];
        }
    }
    size_t rank = 0;
    while ((tail += ldexp(ways[rank], -(int)count)) <= 0.025) {
        rank++;
    }
    return rank;
}

static void assert_like_sorted_means(double *values, size_t count) {
    double means[MOST_MEANS];
    size_t total = 0, rank = exact_rank(count);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            means[total++] = (values[i] + values[j]) / 2;
        }
    }
    struct estimate found = signed_rank_estimate_in_place(values, count);
    assert_true(found.median == median_in_place(means, total));
    if (rank == 0) {
        assert_true(count < 6 && isnan(found.low) && isnan(found.high));
        return;
    }
    size_t wider = rank > 2 ? rank - 2 : 1;
    assert_true(means[wider - 1] <= found.low && found.low <= means[rank - 1]);
    assert_true(means[total - rank] <= found.high && found.high <= means[total - wider]);
}

static void it_agrees_with_the_definition(void **state) {
    (void)state;
    unsigned short random[3] = {1, 2, 3};
    for (size_t count = 1; count <= MOST; count++) {
        double spread[MOST], tied[MOST];
        for (size_t i = 0; i < count; i++) {
            spread[i] = tan(3 * erand48(random) - 1.5);
            tied[i] = floor(4 * erand48(random));
        }
        assert_like_sorted_means(spread, count);
        assert_like_sorted_means(tied, count);
    }
}

static void a_few_outliers_move_nothing(void **state) {
    (void)state;
    double values[24];
    for (size_t i = 0; i < 24; i++) {
        values[i] = i % 8 == 0 ? 1000 : 1;
    }
    struct estimate found = signed_rank_estimate_in_place(values, 24);
    assert_true(found.low == 1 && found.median == 1 && found.high == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_the_definition),
        cmocka_unit_test(a_few_outliers_move_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
