// Runs a contestant's rows on some cases, through the verifier, and keeps the first failure.
#pragma once

#include "bench/engine/verify.h"
#include "bench/problems/hunt.h"

// One contestant on one problem.
struct check_target {
    struct hunt hunt;
    struct contestant *contestant, *build;
    struct row_list rows; // never empty
};

// Cases on which a row failed. Starts as {0}; without cases, nothing was found.
struct counterexample {
    struct batch batch;      // all that the failing process was given
    struct answers expected; // for each of them
    const char *reference;   // the variant that gave the expected answer of the failed case
    size_t row;              // among the target's
    struct row_state state;  // of that row, with its status, detail and failed case
};

bool counterexample_exists(const struct counterexample *counterexample);
// Frees `to` first, and leaves `from` empty.
void counterexample_move(struct counterexample *from, struct counterexample *to);
void counterexample_free(struct counterexample *counterexample);

// The cases that passed. Starts as {0}.
struct passed {
    uint64_t cases;
    struct case_size largest;
    uint64_t left_out; // pairs of a case and a built-in row that it is too large for
    // The most that a case took, also one that failed; 0 if not known.
    double slowest_ns;
    int64_t peak_bytes;
};

void passed_add(struct passed *total, const struct passed *part);

// The processes with which one thread checks a target.
struct examiner {
    const struct check_target *target;
    struct contestant *contestant, *build;
    uint64_t memory_bytes; // the contestant's limit, if that is lower than its rows'
    size_t only_row;       // or SIZE_MAX for all
};

// Free it whatever is returned.
bool examiner_create(const struct check_target *target, struct examiner *examiner,
                     struct failure *failure);
void examiner_free(struct examiner *examiner);
// For the expected answers of a batch, which it borrows.
struct verifier examiner_verifier(const struct examiner *examiner, const struct batch *batch);

// Runs the verifier's batch in a fresh process, so that the same batch will fail again. Stops at
// the first failure and puts it in `found`, which is empty. With none, it adds the cases to
// `passed`.
bool examine(const struct examiner *examiner, struct verifier *verifier,
             struct counterexample *found, struct passed *passed, struct failure *failure);
// The same, with a verifier of its own.
bool examine_batch(const struct examiner *examiner, const struct batch *batch,
                   struct counterexample *found, struct passed *passed, struct failure *failure);
