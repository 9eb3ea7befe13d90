#include "bench/stats/signed_rank.h"

#include <math.h>

// The mean of that rank, counted from 1, among the means of sorted[i] and sorted[j] for i <= j.
// They are too many to sort, so the range that holds it is halved until only it is left.
static double mean_at(const double *sorted, size_t count, size_t rank) {
    double low = 2 * sorted[0], high = 2 * sorted[count - 1];
    while (low < high) {
        double cut = fmin((low + high) / 2, nextafter(high, low)), below = low, above = high;
        size_t at_most = 0;
        for (size_t i = 0, end = count; i < count && i <= end; i++) {
            while (end > i && sorted[i] + sorted[end - 1] > cut) {
                end--;
            }
            above = end < count ? fmin(above, sorted[i] + sorted[end]) : above;
            below = end > i ? fmax(below, sorted[i] + sorted[end - 1]) : below;
            at_most += end - i;
        }
        low = at_most < rank ? above : low;
        high = at_most < rank ? high : below;
    }
    return low / 2;
}

struct estimate signed_rank_estimate_in_place(double *values, size_t count) {
    median_in_place(values, count);
    size_t means = count * (count + 1) / 2;
    struct estimate estimate = {
        (mean_at(values, count, (means + 1) / 2) + mean_at(values, count, means / 2 + 1)) / 2, NAN,
        NAN};
    // The normal approximation, which errs on the wide side.
    double deviation = sqrt((double)means * (double)(2 * count + 1) / 12);
    size_t rank = (size_t)fmax(0, (double)means / 2 - 1.96 * deviation + 0.5);
    if (rank > 0) {
        estimate.low = mean_at(values, count, rank);
        estimate.high = mean_at(values, count, means + 1 - rank);
    }
    return estimate;
}
