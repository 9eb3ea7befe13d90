// Which rows of two stored reports are compared with each other.
#pragma once

#include "bench/results/comparison.h"

// Each array has an item for every row of its report. Starts as {0}.
struct matching {
    // The row's counterpart in the other report; NULL if it has none.
    const struct row **of_base, **of_head;
    // Whether the report holds a later row of the same key, which is used in its place.
    bool *base_superseded, *head_superseded;
    struct arena *arena; // holds the arrays
};

// Rows match by key, and Google Benchmark's also where their names differ only in settings. Notes
// go to `comparison`, whose names are set. Free the arena whatever is returned.
bool matching_find(const struct report *base, const struct report *head, struct matching *matching,
                   struct comparison *comparison, struct failure *failure);
