#include "bench/stats/stats.h"

#include <math.h>

// Welford's update: plain sums of squares would cancel where the sizes lie close together.
void power_fit_add(struct power_fit *fit, double x, double y) {
    if (!(x > 0 && y > 0 && isfinite(x) && isfinite(y))) {
        return;
    }
    double log_x = log(x), log_y = log(y);
    double step = log_x - fit->mean_x;
    fit->count++;
    fit->mean_x += step / (double)fit->count;
    fit->mean_y += (log_y - fit->mean_y) / (double)fit->count;
    fit->variation += step * (log_x - fit->mean_x);
    fit->covariation += step * (log_y - fit->mean_y);
}

double power_fit_exponent(const struct power_fit *fit) {
    return fit->variation > 0 ? fit->covariation / fit->variation : NAN;
}
