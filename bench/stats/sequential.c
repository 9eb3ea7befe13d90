#include "bench/stats/sequential.h"

#include "bench/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The stake is split over several beliefs in how often the bet wins. The bold ones settle a clear
// case in about ten values; the careful ones survive outliers and settle a close case at last.
static const struct {
    double share, win_rate;
} bets[] = {{0.35, 1.0}, {0.25, 0.9}, {0.20, 0.8}, {0.12, 0.7}, {0.08, 0.6}};

static double wealth(size_t wins, size_t losses) {
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(bets); i++) {
        double gained = (double)wins * log(2 * bets[i].win_rate);
        double lost = losses == 0 ? 0 : (double)losses * log(2 * (1 - bets[i].win_rate));
        sum += bets[i].share * exp(gained + lost);
    }
    return sum;
}

// The interval runs from the value of this rank, counted from 1, to the same from the top.
static size_t interval_rank(size_t count, double risk) {
    size_t rank = 0;
    while (rank < count / 2 && wealth(count - rank, rank) * risk >= 1) {
        rank++;
    }
    return rank;
}

size_t sequential_values_needed(double risk) {
    size_t count = 2;
    while (interval_rank(count, risk) == 0) {
        count++;
    }
    return count;
}

bool sequential_estimate(const double *values, size_t count, double risk, struct estimate *estimate,
                         struct failure *failure) {
    *estimate = (struct estimate){NAN, NAN, NAN};
    if (count == 0) {
        return true;
    }
    double *sorted = calloc(count, sizeof *sorted);
    if (sorted == NULL) {
        return fail_out_of_memory(failure);
    }
    memcpy(sorted, values, count * sizeof *sorted);
    estimate->value = median_of(sorted, count);
    size_t rank = interval_rank(count, risk);
    if (rank > 0) {
        estimate->low = sorted[rank - 1];
        estimate->high = sorted[count - rank];
    }
    free(sorted);
    return true;
}
