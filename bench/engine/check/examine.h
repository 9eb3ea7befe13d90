// Runs cases past a suspect and compares its answers with the expected ones.
#pragma once

#include "bench/engine/check/oracle.h"
#include "bench/engine/check/suspect.h"

struct examination {
    const struct suspect *suspect;
    struct contestant *contestant;    // from suspect_contestant
    const struct planned_entry *only; // or NULL for every entry
};

// Runs the oracle's batch in a fresh process, so that the same batch will fail again. Stops at the
// first failure and puts it in `flaw`, which is empty. With none, it adds the cases to `tally`.
bool examine(const struct examination *examination, struct oracle *oracle, struct flaw *flaw,
             struct tally *tally, struct failure *failure);

// The same, with an oracle of its own.
bool examine_batch(const struct examination *examination, const struct batch *batch,
                   struct flaw *flaw, struct tally *tally, struct failure *failure);
