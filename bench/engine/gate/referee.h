// Takes duels from verification to their verdicts, with a fresh pair of processes for each round.
#pragma once

#include "bench/engine/gate/duel.h"

struct budget {
    double seconds;
    // Goes past `seconds` if a row has not had the pairs that a verdict of slower takes.
    bool stretches;
    double share_before, share; // of the whole job, for the progress bar
};

// Only open duels are measured. They must not move, since a row's detail may lie in its duel.
// After a failure they hold what was found until then.
bool referee_duels(struct match *match, struct duel *duels, size_t count, struct budget budget,
                   struct failure *failure);
