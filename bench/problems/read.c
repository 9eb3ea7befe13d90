// Files as batches. Memory is checked against the limit as the data arrives.
#include "bench/problems/internal.h"

#include "bench/base/units.h"

#include <string.h>

// The records count twice, since they are copied into the batch at the end.
bool collection_admits(const struct collection *all, size_t size, struct failure *failure) {
    double bytes = (double)size + 2 * (double)(all->count * all->record_size);
    return memory_admits(bytes, all->memory_limit, "the input read so far", failure);
}

bool collection_add(struct collection *all, const void *record, struct failure *failure) {
    if (all->count == MAX_BATCH_CASES) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: a batch has at most %s cases",
                         all->input->name, units_count(MAX_BATCH_CASES).text);
    }
    all->records = array_grow(all->records, &all->capacity, all->count + 1, all->record_size);
    memcpy((uint8_t *)all->records + all->count++ * all->record_size, record, all->record_size);
    return collection_admits(all, all->builder->size, failure);
}

bool batch_read(const struct problem *problem, const char *path, const struct read_options *options,
                uint64_t memory_limit, struct batch *batch, struct buffer *notes,
                struct failure *failure) {
    struct batch_builder builder;
    struct input input = {0};
    bool written = builder_open(&builder, problem, failure);
    if (problem->kind->load != NULL) {
        written = written && problem->kind->load(&builder, path, failure);
        return builder_finish(&builder, written, batch, failure);
    }
    written = written && input_open(&input, problem, path, options, memory_limit, false, failure) &&
              problem->kind->read(&builder, &input, memory_limit, failure);
    input_close(&input, notes);
    return builder_finish(&builder, written, batch, failure);
}
