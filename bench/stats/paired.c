#include "bench/stats/paired.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

bool turns_summarise(const double *costs, size_t slices, size_t rows, double *summary,
                     struct failure *failure) {
    size_t windows = slices - rows + 1;
    double *levels = calloc(2 * slices, sizeof *levels);
    if (levels == NULL) {
        return fail_out_of_memory(failure);
    }
    double *values = levels + slices;
    for (size_t row = 0; row < rows; row++) {
        size_t count = 0;
        for (size_t i = row; i < slices; i += rows) {
            values[count++] = costs[i];
        }
        summary[row] = median_of(values, count);
    }
    // How slow the machine was during each window, as a logarithm.
    for (size_t window = 0; window < windows; window++) {
        for (size_t i = window; i < window + rows; i++) {
            values[i - window] = log(costs[i] / summary[i % rows]);
        }
        levels[window] = median_of(values, rows);
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t window = 0; window < windows; window++) {
            size_t slice = window + (row + rows - window % rows) % rows;
            values[window] = log(costs[slice] / summary[row]) - levels[window];
        }
        summary[row] *= exp(median_of(values, windows));
    }
    free(levels);
    return true;
}
