// What the moves for grids and for triples share.
#pragma once

#include "bench/problems/hunt/shrink.h"
#include "bench/problems/hunt/specimen.h"

// Small enough to work through by hand.
enum { SMALL_CELLS = 12, SMALL_PILE = 20 };

struct shrinker {
    const struct hunt *hunt;
    struct trial trial;
    struct specimen best;
    bool stopped;
    bool broken; // stopped by an error, which is in `failure`
    struct failure *failure;
};

// Takes the candidate, which becomes the best if it fails. `made` is what its maker returned.
bool shrinker_try(struct shrinker *shrinker, struct specimen *candidate, bool made);

void shrink_grid(struct shrinker *shrinker);
void shrink_triple(struct shrinker *shrinker);
