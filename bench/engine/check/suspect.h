// What is being checked, and what is found out about it.
#pragma once

#include "bench/engine/plan.h"
#include "bench/problems/hunt.h"

// One guest, a peer, or the selected built-in variants, on one problem.
struct suspect {
    struct hunt hunt;
    const struct prepared_guest *guest; // or NULL
    const char *peer;                   // its module, or NULL
    struct offer offer;                 // holds the entries' names
    struct entry_list entries;
    struct limits limits;
};

// Completes a suspect in which only `guest`, `peer` or neither is set. One that does not solve the
// problem is left without entries. Free it whatever is returned.
bool suspect_prepare(struct suspect *suspect, const struct problem *problem,
                     const struct selection *selection, uint64_t seed, struct failure *failure);
bool suspect_contestant(const struct suspect *suspect, struct contestant **contestant,
                        struct failure *failure);
bool suspect_is_command(const struct suspect *suspect);
bool suspect_keeps_to_judge(const struct suspect *suspect);
void suspect_free(struct suspect *suspect);

// Cases on which an entry failed. Starts as {0}; without cases, nothing was found.
struct flaw {
    struct batch batch; // all that the failing process was given
    uint64_t *expected; // for each of them
    int64_t index;      // the one that failed, or UNKNOWN_COUNT
    const struct planned_entry *entry;
    enum row_status status; // wrong, crashed or timeout
    char detail[512];       // such as "answered 2"
    const char *authority;  // the variant that gave the expected answer at `index`
};

bool flaw_exists(const struct flaw *flaw);
// Frees `to` first, and leaves `from` empty.
void flaw_move(struct flaw *from, struct flaw *to);
void flaw_free(struct flaw *flaw);

// The cases that passed. Starts as {0}.
struct tally {
    uint64_t cases;
    uint64_t largest_size; // cells, or the largest pile
    size_t largest_rows, largest_cols;
    uint64_t left_out; // pairs of a case and a built-in entry that could not afford it
};

void tally_add(struct tally *total, const struct tally *part);
