// A record for each case that is read, kept apart from the batch until their number is known.
#pragma once

#include "bench/problems/builder.h"
#include "bench/problems/input.h"

struct collection {
    struct input *input;
    struct batch_builder *builder;
    uint64_t memory_limit;
    size_t record_size;
    void *records; // the caller frees them
    size_t count, capacity;
};

// Refuses a builder of `size` bytes if, with the records, it would pass the limit.
bool collection_admits(const struct collection *all, size_t size, struct failure *failure);
bool collection_add(struct collection *all, const void *record, struct failure *failure);
