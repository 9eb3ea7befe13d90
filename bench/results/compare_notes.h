// The warnings and advice of a comparison of stored reports.
#pragma once

#include "bench/results/comparison.h"

// Names a different CPU, compiler or build type, once each. `noted` starts as 0.
bool note_settings(const struct row *base, const struct row *head, unsigned *noted,
                   struct comparison *comparison, struct failure *failure);
// Explains rows that look alike but were not compared, since their inputs differ.
bool note_changed_inputs(const struct report *base, const struct report *head,
                         struct comparison *comparison, struct failure *failure);
// Says where stored times cannot settle the question. Call it once all changes are in.
bool note_weak_evidence(struct comparison *comparison, struct failure *failure);
