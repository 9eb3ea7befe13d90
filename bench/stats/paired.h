// Statistics of things that were measured side by side, so that what slows them all cancels.
#pragma once

#include "bench/base/failure.h"
#include "bench/stats/stats.h"

// `costs` holds `slices` positive times, which `rows` rows took in strict turns. Gives each row one
// cost, such that the ratios between them are free of drift and of interrupted slices: a slice is
// compared with the others of every run of `rows` slices that it is in, and medians are taken.
bool turns_summarise(const double *costs, size_t slices, size_t rows, double *summary,
                     struct failure *failure);

enum { MAX_SAMPLES = 10000 };
