// From an interval and a threshold to a verdict.
#pragma once

#include "bench/results/comparison.h"

// `low` and `high` bound head / base. Slower if all of the interval is above 1 + threshold, faster
// if all is below 1 / (1 + threshold), same if all lies between those two. Anything else, a NAN
// included, is inconclusive.
enum verdict verdict_from_interval(double low, double high, double threshold_percent);
