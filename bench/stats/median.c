#include "bench/stats/median.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t median_interval_rank(size_t count, double confidence) {
    // The slack lets an exact fit through, such as 0.9375 for five values, despite rounding.
    double allowed = (1 - confidence) / 2 * (1 + 1e-9);
    // In logarithms, since 2^-count underflows past a thousand values.
    double log_term = -(double)count * M_LN2;
    double tail = 0;
    size_t rank = 0;
    for (; rank < count / 2; rank++) {
        tail += exp(log_term);
        if (tail > allowed) {
            break;
        }
        log_term += log((double)(count - rank) / (double)(rank + 1));
    }
    return rank;
}

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

double median_in_place(double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    qsort(values, count, sizeof *values, ascending);
    return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

struct estimate median_estimate_in_place(double *values, size_t count, double confidence) {
    struct estimate estimate = {median_in_place(values, count), NAN, NAN};
    size_t rank = median_interval_rank(count, confidence);
    if (rank > 0) {
        estimate.low = values[rank - 1];
        estimate.high = values[count - rank];
    }
    return estimate;
}

bool median_estimate(const double *values, size_t count, double confidence,
                     struct estimate *estimate, struct failure *failure) {
    double *copy = NULL;
    if (count > 0) {
        copy = calloc(count, sizeof *copy);
        if (copy == NULL) {
            return fail_out_of_memory(failure);
        }
        memcpy(copy, values, count * sizeof *copy);
    }
    *estimate = median_estimate_in_place(copy, count, confidence);
    free(copy);
    return true;
}
