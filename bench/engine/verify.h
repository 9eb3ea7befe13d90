// Compares rows with the expected answers for one batch.
//
// Those come from the problem's reference or, where that would pass a limit, from the plainest
// variant that would not. In a gate they are the base's.
#pragma once

#include "bench/engine/row_state.h"

struct reference {
    struct answers answers;
    const struct catalog_item **variants; // who gave each case's answer; NULL where none could
    const char *avoided;                  // the method that none of them has, or NULL
    bool is_definition; // from a user's own reference, so they need no cross-check
};

// Starts with the members up to `measures_touched` set.
struct verifier {
    const struct workload *workload;
    const struct batch *batch;
    struct contestant *build; // runs the references
    struct limits limits;     // of the references
    // As `check` needs it: the reference is chosen for each case, among the variants that are quick
    // on it, and never has the method of the row that is verified.
    bool hunts;
    bool measures_touched;

    struct reference usual, independent;
    const struct reference *expected; // the one that the last row was compared with
    struct answers given;             // by the last row
};

// Finds the expected answers now. A row among `rows` that would be the reference serves as it, so
// that its pass is not made twice.
bool verifier_find_reference(struct verifier *verifier, struct row_state *rows, size_t count,
                             struct failure *failure);
// Lets the row make a pass, and takes its answers as the expected ones.
bool verifier_adopt(struct verifier *verifier, struct row_state *row, struct failure *failure);

// Lets the row make a pass. It stops running if that fails, or at the first answer that is not as
// expected. Without a reference so far, one is found first.
bool verify_row(struct verifier *verifier, struct row_state *row, struct failure *failure);

// Lists in `chosen` the cases on which a built-in row is quick enough to hunt with.
bool verifier_quick_cases(const struct verifier *verifier, const struct row_state *row,
                          size_t *chosen, size_t *count, struct failure *failure);

void verifier_free(struct verifier *verifier);

// Skips a row that would pass a limit, without waiting for it to. `build` gives the costs of the
// variant of that name; of any other, only the time is estimated. If the estimate is too low, the
// limits still stop the row.
bool skip_if_over_limits(struct row_state *row, const struct batch *batch, struct contestant *build,
                         struct failure *failure);
