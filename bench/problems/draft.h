// A batch while it is being written.
#pragma once

#include "bench/problems/layout.h"

struct draft {
    const struct problem *problem;
    int descriptor;
    uint8_t *bytes; // zeros until written; moves when the draft grows
    size_t size, capacity;
    struct layout_header header;
};

// Starts with room for the header. After this, whatever it returns, call draft_finish.
bool draft_open(struct draft *draft, const struct problem *problem, struct failure *failure);
// Sets the size, which only grows. Memory is taken as the bytes are written.
bool draft_grow(struct draft *draft, size_t size, struct failure *failure);

// These end the layout with the sections for `cases` cases, for the caller to fill.
struct layout_grid *draft_add_directory(struct draft *draft, size_t cases, struct failure *failure);
bool draft_add_piles(struct draft *draft, size_t cases, struct failure *failure);
void draft_set_triple(struct draft *draft, size_t index, const uint32_t piles[3]);

// Makes the batch if `written`, and frees the draft in any case.
bool draft_finish(struct draft *draft, bool written, struct batch *batch, struct failure *failure);
