// A batch while it is being written.
#pragma once

#include "bench/problems/layout.h"

struct batch_builder {
    const struct problem *problem;
    int descriptor;
    uint8_t *bytes; // zeros until written; moves when the builder grows
    size_t size, capacity;
    struct layout_header header;
};

// Starts with room for the header. After this, whatever it returns, call builder_finish.
bool builder_open(struct batch_builder *builder, const struct problem *problem,
                  struct failure *failure);
// Sets the size, which only grows. Memory is taken as the bytes are written.
bool builder_grow(struct batch_builder *builder, size_t size, struct failure *failure);

// Appends a section with an item for each case, and returns it for the caller to fill, or NULL.
void *builder_add_section(struct batch_builder *builder, size_t section, size_t cases,
                          size_t item_size, struct failure *failure);

// Makes the batch if `written`, and frees the builder in any case.
bool builder_finish(struct batch_builder *builder, bool written, struct batch *batch,
                    struct failure *failure);
