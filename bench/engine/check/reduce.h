// Reduces a counterexample: first to as few cases as fail together, and then the case itself.
#pragma once

#include "bench/engine/check/examine.h"

struct reduction {
    bool repeatable;  // it failed again in a fresh process
    bool out_of_time; // so a smaller case may fail too
};

// Starts no run after `seconds`, which count from when it has failed again. Whatever is returned,
// the counterexample is still a true one.
bool reduce(const struct check_target *target, double seconds, const struct observer *observer,
            struct counterexample *counterexample, struct reduction *reduction,
            struct failure *failure);
