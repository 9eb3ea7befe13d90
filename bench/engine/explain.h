// For --explain: the functions in which a row's cost lies, or in which it has moved.
#pragma once

#include "bench/base/text.h"
#include "bench/contestants/valgrind.h"
#include "bench/engine/row_state.h"
#include "bench/results/comparison.h"

// Starts with `row` set.
struct explained_row {
    const struct row_state *row;
    double pass_ns; // as measured, and its stack samples are scaled to this
    struct profile functions, stacks;
    struct attempt attempt; // not ok if there is no profile
    bool is_cut;            // sampling ended before the pass did
};

// In seconds: how much of the rows' time is to be sampled, how long to try for that, and when even
// a first pass is stopped.
struct effort {
    double wanted, usual, most;
};

// Samples one or two rows in turn.
bool explain_sample(struct explained_row *rows, size_t count, const struct batch *batch,
                    struct effort effort, struct failure *failure);
// Each name of either profile with both its costs, in the order of names. Free the list.
struct move *explain_moves(const struct profile *base, const struct profile *head, size_t *count);
// The functions that have grown most, and the one that has shrunk most. Without a `base`,
// it gives their shares.
struct phrase explain_describe(const struct profile *base, const struct profile *head,
                               enum metric metric);
