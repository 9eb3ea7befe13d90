// Fits y = c x^k by least squares on the logarithms, one point at a time.
#pragma once

#include <stddef.h>

// Starts as {0}.
struct power_fit {
    size_t count;
    double mean_x, mean_y, variation, covariation;
};

// Ignores a point unless both its numbers are positive and finite.
void power_fit_add(struct power_fit *fit, double x, double y);
// k, or NAN without two different x.
double power_fit_exponent(const struct power_fit *fit);
