// An interval by betting. If the true ratio is r, then d = numerator - r * denominator is as likely
// positive as negative. Staking the share tanh(b * |d|) of one's wealth on the sign of each d is
// then a fair game for any boldness b, and by Ville's inequality the wealth ever grows to 1 / risk
// times its start with a chance of at most `risk`. The interval holds every r at which gamblers of
// all boldnesses together have not won that much. (Compare de la Pena, 1999.)
//
// log(1 + tanh(x)) <= x, so no gambler wins against the sign of the sum of the d. That is why one
// rare, huge cost outweighs many small gains, as it does in the total.
#include "bench/stats/stats.h"

#include <math.h>

// Boldness doubles from a gambler who profits from costs several times the usual one, to one who
// profits from differences of 0.01%.
enum { GAMBLERS = 16 };
static const double LEAST_BOLDNESS = 0.25;
// An end of the interval is looked for between these distances from the estimate, which are
// logarithms of a factor. So many halvings find it to about 1% of its distance.
static const double NEAREST = 1e-5, FARTHEST = 7;
enum { HALVINGS = 10 };

struct cost_pairs {
    const double *numerators, *denominators;
    size_t count;
};

static double denominator_at(struct cost_pairs pairs, size_t i) {
    return pairs.denominators != NULL ? pairs.denominators[i] : 1;
}

// The gamblers' mean wealth, after betting that the true ratio lies on the `side` (1 or -1) of
// `ratio`.
static double wealth_against(struct cost_pairs pairs, double ratio, double side) {
    // The first pair sets the unit, since a stake must not depend on later pairs.
    double unit = (pairs.numerators[0] + ratio * denominator_at(pairs, 0)) / 2;
    double wealth[GAMBLERS];
    for (size_t g = 0; g < GAMBLERS; g++) {
        wealth[g] = 1;
    }
    // Several bets at once share one division, and go two by two through a vector's lanes.
    enum { BETS = 8 };
    typedef double two_powers __attribute__((vector_size(2 * sizeof(double))));
    double scale = -2 * LEAST_BOLDNESS * side / unit;
    for (size_t first = 0; first < pairs.count; first += BETS) {
        // 1 + tanh(x) is 2 / (1 + exp(-2x)), and doubling x squares the power.
        two_powers powers[BETS / 2];
        for (size_t i = 0, at = first; i < BETS; i++, at++) {
            powers[i / 2][i % 2] =
                at < pairs.count
                    ? exp(scale * (pairs.numerators[at] - ratio * denominator_at(pairs, at)))
                    : 1;
        }
        for (size_t g = 0; g < GAMBLERS; g++) {
            two_powers divisor = {1, 1};
            for (size_t i = 0; i < BETS / 2; i++) {
                divisor *= 1 + powers[i];
                powers[i] *= powers[i];
            }
            // The cap keeps the sum finite, and can only lose.
            double next = wealth[g] * (1 << BETS) / (divisor[0] * divisor[1]);
            wealth[g] = next < 1e300 ? next : 1e300;
        }
    }
    double sum = 0;
    for (size_t g = 0; g < GAMBLERS; g++) {
        sum += wealth[g];
    }
    return sum / GAMBLERS;
}

// The lower end for a `side` of 1, the upper for -1.
static double interval_end(struct cost_pairs pairs, double value, double side, double risk) {
    double inside = NEAREST, outside = FARTHEST;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = sqrt(inside * outside);
        if (wealth_against(pairs, value * exp(-side * middle), side) * risk >= 1) {
            outside = middle;
        } else {
            inside = middle;
        }
    }
    return outside < FARTHEST ? value * exp(-side * outside) : NAN;
}

struct estimate estimate_ratio(const double *numerators, const double *denominators, size_t count,
                               double risk) {
    struct cost_pairs pairs = {numerators, denominators, count};
    double top = 0, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        top += numerators[i];
        bottom += denominator_at(pairs, i);
    }
    struct estimate ratio = {bottom > 0 ? top / bottom : NAN, NAN, NAN};
    // A bet at most doubles the wealth. With one pair to spare, the timid gamblers are not needed,
    // and so the first interval is not absurdly wide.
    if (ratio.value > 0 && (double)count >= 1 - log2(risk)) {
        double low = interval_end(pairs, ratio.value, 1, risk);
        double high = interval_end(pairs, ratio.value, -1, risk);
        if (!isnan(low + high)) {
            ratio = (struct estimate){ratio.value, low, high};
        }
    }
    return ratio;
}
