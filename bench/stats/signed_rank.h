// The Hodges-Lehmann estimate, which is the median of the means of every two values, and Wilcoxon's
// signed-rank interval. They resist outliers, and use more of the values than their median does.
#pragma once

#include "bench/stats/median.h"

// The interval has 95% confidence, and is NAN for fewer than six values. There must be a value, and
// all must be finite. It sorts `values`.
struct estimate signed_rank_estimate_in_place(double *values, size_t count);
