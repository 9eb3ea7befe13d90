// What the kinds of case minimize with.
#pragma once

#include "bench/problems/kind.h"
#include "bench/problems/minimize.h"

struct minimizer {
    const struct hunt *hunt;
    struct trial trial;
    struct owned_case best;
    bool stopped;
    bool broken; // stopped by an error, which is in `failure`
    struct failure *failure;
};

// Takes the candidate, which becomes the best if it fails. `made` is what its maker returned.
bool minimizer_try(struct minimizer *minimizer, struct owned_case *candidate, bool made);
