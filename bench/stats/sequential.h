// A distribution-free interval for the median that stays valid however often it is looked at.
//
// A gambler who bets that each next value lies above a guess plays a fair game if the guess is the
// true median, so the chance that the stake ever grows by 1 / risk is at most `risk` (Ville's
// inequality). The interval holds the guesses at which neither that gambler nor one who bets on
// "below" has won so much. Its ends are two of the values.
#pragma once

#include "bench/base/failure.h"
#include "bench/stats/stats.h"

// Over all counts together, each end is on the wrong side of the true median with a chance of at
// most `risk`. The ends are NAN while the values are too few. No value may be NAN.
bool sequential_estimate(const double *values, size_t count, double risk, struct estimate *estimate,
                         struct failure *failure);

// The fewest values that give an interval.
size_t sequential_values_needed(double risk);
