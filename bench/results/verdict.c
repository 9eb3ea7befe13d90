#include "bench/results/verdict.h"

enum verdict verdict_from_interval(double low, double high, double threshold_percent) {
    double upper = 1 + threshold_percent / 100;
    double lower = 1 / upper;
    if (low > upper) {
        return VERDICT_SLOWER;
    }
    if (high < lower) {
        return VERDICT_FASTER;
    }
    return low >= lower && high <= upper ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}
