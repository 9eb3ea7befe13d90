#include "bench/base/memory.h"
#include "bench/stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double mean_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return count > 0 ? sum / (double)count : NAN;
}

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

double median_of(const double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    double *sorted = memcpy(xcalloc(count, sizeof *sorted), values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    double median = sorted[(count - 1) / 2] / 2 + sorted[count / 2] / 2;
    free(sorted);
    return median;
}
