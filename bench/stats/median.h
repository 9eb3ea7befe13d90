// The median and its distribution-free interval: the k-th smallest and k-th largest of n
// independent values miss the true median with probability 2 P(Binomial(n, 1/2) < k).
#pragma once

#include "bench/base/failure.h"

#include <stddef.h>

// The median is NAN without values. `low` and `high` are NAN when the values are too few for the
// confidence asked: at 0.95 that is fewer than six.
struct estimate {
    double median, low, high;
};

// No value may be NAN. `confidence` is two-sided, between 0 and 1.
bool median_estimate(const double *values, size_t count, double confidence,
                     struct estimate *estimate, struct failure *failure);
// The same without a copy: it sorts `values`.
struct estimate median_estimate_in_place(double *values, size_t count, double confidence);

// The median alone. It sorts `values`.
double median_in_place(double *values, size_t count);

// The largest k whose interval has at least that confidence, or 0 if none has.
size_t median_interval_rank(size_t count, double confidence);
