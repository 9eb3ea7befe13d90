// Samples that have gone round the placements of the code in order.
#include "bench/base/memory.h"
#include "bench/base/placement.h"
#include "bench/stats/stats.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

struct estimate estimate_in_rounds(const double *numerators, const double *denominators,
                                   size_t count, double risk) {
    const double rounds_share = 0.25; // of the risk
    size_t rounds = count / ROUND_PLACEMENTS;
    double *totals = xcalloc(2 * rounds + 1, sizeof *totals);
    for (size_t i = 0; i < rounds * ROUND_PLACEMENTS; i++) {
        totals[i / ROUND_PLACEMENTS] += numerators[i];
        totals[rounds + i / ROUND_PLACEMENTS] += denominators[i];
    }
    struct estimate whole = estimate_ratio(totals, totals + rounds, rounds, risk * rounds_share);
    struct estimate single =
        estimate_ratio(numerators, denominators, count, risk * (1 - rounds_share));
    free(totals);
    return (struct estimate){single.value, fmax(single.low, whole.low),
                             fmin(single.high, whole.high)};
}

struct estimate estimate_beyond_placements(const double *numerators, const double *denominators,
                                           size_t count, double risk) {
    const double student_t = 2.84; // for 8 placements, and half of the usual risk
    struct estimate ratio = estimate_ratio(numerators, denominators, count, risk);
    if (isnan(ratio.low) || count < (size_t)2 * PLACEMENTS) {
        return ratio;
    }
    double squares = 0;
    for (size_t first = 0; first < PLACEMENTS; first++) {
        double top = 0, bottom = 0;
        for (size_t i = first; i < count; i += PLACEMENTS) {
            top += numerators[i];
            bottom += denominators[i];
        }
        squares += pow(log(top / bottom / ratio.value), 2);
    }
    double reach = exp(student_t * sqrt(squares / (PLACEMENTS * (PLACEMENTS - 1))));
    return (struct estimate){ratio.value, fmin(ratio.low, ratio.value / reach),
                             fmax(ratio.high, ratio.value * reach)};
}

struct estimate range_of_placements(const double *values, size_t count) {
    size_t period = count < (size_t)2 * PLACEMENTS ? ROUND_PLACEMENTS : PLACEMENTS;
    struct estimate range = {mean_of(values, count), NAN, NAN};
    size_t rounds = count / period;
    double squares = 0;
    for (size_t first = 0; rounds >= 2 && first < period; first++) {
        double mean = 0;
        for (size_t i = 0; i < rounds; i++) {
            double value = values[first + i * period], step = value - mean;
            mean += step / (double)(i + 1);
            squares += step * (value - mean);
        }
        range.low = fmin(range.low, mean);
        range.high = fmax(range.high, mean);
    }
    // Tukey's test. For up to 8 placements, the factor is near its critical value at 0.1%.
    double freedom = (double)period * ((double)rounds - 1), factor = 5.5 + 36 / fmax(freedom, 1);
    bool is_real =
        rounds >= 2 && range.high - range.low > factor * sqrt(squares / freedom / (double)rounds);
    return is_real ? range : (struct estimate){range.value, NAN, NAN};
}
