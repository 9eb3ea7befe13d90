// What is being checked, and what is found out about it.
#pragma once

#include "bench/engine/plan.h"
#include "bench/problems/hunt/hunt.h"

// One guest, or the selected built-in variants, on one problem.
struct suspect {
    struct hunt hunt;
    const struct prepared_guest *guest; // NULL for the built-in variants
    struct offer offer;                 // of this build, for the built-in variants
    struct entry_list entries;
    struct limits limits;
};

// A plugin that does not define the problem, like a selection that names none of its variants, is
// left without entries. Free the suspect whatever is returned.
bool suspect_create(const struct problem *problem, const struct prepared_guest *guest,
                    const struct selection *selection, uint64_t seed, struct suspect *suspect,
                    struct failure *failure);
bool suspect_contestant(const struct suspect *suspect, struct contestant **contestant,
                        struct failure *failure);
bool suspect_is_command(const struct suspect *suspect);
bool suspect_keeps_to_judge(const struct suspect *suspect);
void suspect_free(struct suspect *suspect);

// Cases on which an entry failed. Starts as {0}; without cases, nothing was found.
struct finding {
    struct batch batch; // all that the failing process was given
    uint64_t *expected; // for each of them
    int64_t index;      // the one that failed, or UNKNOWN_COUNT
    const struct planned_entry *entry;
    enum row_status status; // wrong, crashed or timeout
    char detail[512];       // such as "answered 2"
    const char *authority;  // the variant that gave the expected answer at `index`
};

bool finding_exists(const struct finding *finding);
// Frees `to` first, and leaves `from` empty.
void finding_move(struct finding *from, struct finding *to);
void finding_free(struct finding *finding);

// The cases that passed. Starts as {0}.
struct tally {
    uint64_t cases;
    uint64_t largest_size; // cells, or the largest pile
    size_t largest_rows, largest_cols;
    uint64_t left_out; // pairs of a case and a built-in entry that could not afford it
};

void tally_add(struct tally *total, const struct tally *part);
