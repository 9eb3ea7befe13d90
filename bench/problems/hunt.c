#include "bench/problems/internal.h"

#include <stdlib.h>

struct bounds hunt_sizes(const struct problem *problem, uint64_t least, uint64_t most,
                         const struct recipe *only) {
    return (struct bounds){.min_side = least != 0 ? least : 1,
                           .max_side = most != 0 ? most : problem->default_n,
                           .only = only};
}

bool hunt_is_exhaustive(const struct hunt *hunt) {
    return !hunt->problem->kind->hunt->samples_small_cases;
}

uint64_t hunt_length(const struct hunt *hunt, enum hunt_stream stream) {
    return stream == HUNT_OPENING      ? OPENING_CASES
           : stream == HUNT_EXHAUSTIVE ? hunt->problem->kind->hunt->exhaustive_length(hunt)
                                       : UINT64_MAX;
}

size_t hunt_at_once(const struct hunt *hunt, enum hunt_stream stream) {
    return hunt->problem->kind->hunt->at_once[stream];
}

bool hunt_batch(const struct hunt *hunt, struct hunt_range range, struct batch *batch,
                struct failure *failure) {
    case_maker *make = hunt->problem->kind->hunt->makers[range.stream];
    struct case_view *views = xcalloc(range.count, sizeof *views);
    for (size_t i = 0; i < range.count; i++) {
        views[i] = make(hunt, range.first + i * range.step).view;
    }
    bool made = batch_from_cases(hunt->problem, views, range.count, batch, failure);
    for (size_t i = 0; i < range.count; i++) {
        free((void *)views[i].cells);
    }
    free(views);
    return made;
}

bool hunt_affords(const struct batch *batch, size_t index, const kr_variant *variant, int threads,
                  uint64_t memory_bytes) {
    const struct hunt_source *source = batch->problem->kind->hunt;
    double memory = variant->memory(case_extent(batch, index), threads);
    return memory <= (double)memory_bytes &&
           (source->largest_search == NULL ||
            memory <= variant->memory(source->largest_search(batch->problem), threads));
}
