// Files as batches. Memory is checked against the limit as the data arrives.
#include "bench/base/array.h"
#include "bench/base/units.h"
#include "bench/problems/draft.h"
#include "bench/problems/input.h"
#include "bench/problems/recipe.h"

#include <stdlib.h>
#include <string.h>

struct collection {
    struct input input;
    struct draft draft;
    uint64_t memory_limit;
    // A directory entry or a triple for each case, kept apart until their number is known.
    void *records;
    size_t record_size, count, capacity;
};

// The records count twice, since they are copied into the batch at the end.
static bool admit(const struct collection *all, size_t size, struct failure *failure) {
    double bytes = (double)size + 2 * (double)(all->count * all->record_size);
    return memory_admits(bytes, all->memory_limit, "the input read so far", failure);
}

static bool add_record(struct collection *all, const void *record, struct failure *failure) {
    if (all->count == MAX_BATCH_CASES) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: a batch has at most %s cases",
                         all->input.name, units_count(MAX_BATCH_CASES).text);
    }
    uint8_t *records = array_grow(all->records, &all->capacity, all->count + 1, all->record_size);
    if (records == NULL) {
        return fail_out_of_memory(failure);
    }
    all->records = records;
    memcpy(records + all->count++ * all->record_size, record, all->record_size);
    return admit(all, all->draft.size, failure);
}

static bool collect_grid(struct collection *all, struct failure *failure) {
    struct draft *draft = &all->draft;
    struct layout_grid grid = {0};
    struct text_band band;
    while (input_next_band(&all->input, &band)) {
        // A grid small enough to go unaligned comes in one band.
        size_t cells = band.rows * band.cols;
        size_t offset = grid.rows == 0 ? layout_grid_offset(draft->size, cells) : draft->size;
        if (!admit(all, offset + cells, failure) || !draft_grow(draft, offset + cells, failure)) {
            return false;
        }
        memcpy(draft->bytes + offset, band.cells, cells);
        grid.offset = grid.rows == 0 ? offset : grid.offset;
        grid.rows += (uint32_t)band.rows;
        grid.cols = (uint32_t)band.cols;
    }
    return input_check(&all->input, failure) && add_record(all, &grid, failure);
}

static bool collect_grids(struct collection *all, struct failure *failure) {
    all->record_size = sizeof(struct layout_grid);
    while (text_next_grid(all->input.reader)) {
        if (!collect_grid(all, failure)) {
            return false;
        }
    }
    if (!input_check(&all->input, failure)) {
        return false;
    }
    struct layout_grid *directory = draft_add_directory(&all->draft, all->count, failure);
    for (size_t i = 0; directory != NULL && i < all->count; i++) {
        directory[i] = ((const struct layout_grid *)all->records)[i];
    }
    return directory != NULL;
}

static bool collect_triples(struct collection *all, struct failure *failure) {
    uint32_t piles[3];
    all->record_size = sizeof piles;
    while (text_next_triple(all->input.reader, piles)) {
        if (!add_record(all, piles, failure)) {
            return false;
        }
    }
    if (!input_check(&all->input, failure) || !draft_add_piles(&all->draft, all->count, failure)) {
        return false;
    }
    for (size_t i = 0; i < all->count; i++) {
        draft_set_triple(&all->draft, i, (const uint32_t *)all->records + 3 * i);
    }
    return true;
}

bool batch_read(const struct problem *problem, const char *path, const struct read_options *options,
                uint64_t memory_limit, struct batch *batch, struct buffer *notes,
                struct failure *failure) {
    struct collection all = {.memory_limit = memory_limit};
    bool written = draft_open(&all.draft, problem, failure) &&
                   input_open(&all.input, problem, path, options, failure) &&
                   (problem->is_grid ? collect_grids : collect_triples)(&all, failure);
    input_close(&all.input, notes);
    free(all.records);
    return draft_finish(&all.draft, written, batch, failure);
}
