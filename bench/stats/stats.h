// The statistics: one estimate of a ratio of total costs, a median, a power law, and fair orders.
#pragma once

#include <stddef.h>

// What is not known is NAN: the interval with too few samples, and all without any.
struct estimate {
    double value, low, high;
};

// The risk at each end of a 95% interval.
#define INTERVAL_RISK 0.025

// The ratio of two totals, from `count` pairs of positive costs that were taken side by side. With
// NULL denominators it is the mean of the numerators.
//
// Each end of the interval is wrong with a chance of at most `risk`, however often it is looked at
// as the pairs come in. The noise may have any tails, but must be as likely on either side.
typedef struct estimate ratio_estimator(const double *numerators, const double *denominators,
                                        size_t count, double risk);
ratio_estimator estimate_ratio;

// The next three take samples that have cycled through the placements of the code.

// For a verdict. Two sides can differ greatly in each placement, and yet not over a round. The
// rounds' totals then decide far sooner than single pairs, though they need more to start with.
ratio_estimator estimate_in_rounds;
// For a race, which reports any difference, however small. The placements are only a few of all
// addresses, so the interval includes their spread, however many samples there are.
ratio_estimator estimate_beyond_placements;
// The mean, and the least and the greatest mean in one placement. The last two are NAN if noise
// could explain their difference.
struct estimate range_of_placements(const double *values, size_t count);

// Both are NAN without values.
double mean_of(const double *values, size_t count);
double median_of(const double *values, size_t count);

// Fits y = c x^k by least squares on the logarithms, one point at a time. Starts as {0}.
struct power_fit {
    size_t count;
    double mean_x, mean_y, variation, covariation;
};

// Ignores a point unless both its numbers are positive and finite.
void power_fit_add(struct power_fit *fit, double x, double y);
// k, or NAN without two different x.
double power_fit_exponent(const struct power_fit *fit);

// Orders in which some things take turns: the rows of a Williams square. Within every `count`
// orders each thing has each place once, and follows the others equally often (for an odd count, on
// average). The things are shuffled anew for each square. Starts as {0}.
struct turn_order {
    size_t *things;
    size_t count, row;
    unsigned short random[3]; // for erand48
};

// Moves to the next order. Another `count` than before starts a new square.
void turn_order_next(struct turn_order *order, size_t count);
// Which thing has that place.
size_t turn_order_at(const struct turn_order *order, size_t place);
void turn_order_free(struct turn_order *order);
