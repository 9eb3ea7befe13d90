#include "bench/problems/hunt/hunt.h"

#include "bench/problems/hunt/specimen.h"

#include <stdlib.h>

uint64_t hunt_length(const struct hunt *hunt, enum hunt_stream stream) {
    return stream == HUNT_OPENING      ? OPENING_CASES
           : stream == HUNT_EXHAUSTIVE ? exhaustive_length(hunt)
                                       : UINT64_MAX;
}

bool hunt_batch(const struct hunt *hunt, struct hunt_range range, struct batch *batch,
                struct failure *failure) {
    static bool (*const makers[HUNT_STREAMS])(const struct hunt *, uint64_t, struct specimen *,
                                              struct failure *) = {opening_case, exhaustive_case,
                                                                   mixed_case};
    struct specimen *specimens = calloc(range.count, sizeof *specimens);
    struct case_view *views = calloc(range.count, sizeof *views);
    bool made = specimens && views;
    if (!made) {
        fail_out_of_memory(failure);
    }
    size_t count = 0;
    for (; made && count < range.count; count++) {
        made = makers[range.stream](hunt, range.first + count * range.step, &specimens[count],
                                    failure);
        views[count] = specimens[count].view;
    }
    *batch = (struct batch){0};
    made = made && batch_from_cases(hunt->problem, views, count, batch, failure);
    for (size_t i = 0; i < count; i++) {
        specimen_free(&specimens[i]);
    }
    free(specimens);
    free(views);
    return made;
}

bool hunt_affords(const struct batch *batch, size_t index, const kr_variant *variant, int threads,
                  uint64_t memory_bytes) {
    const struct problem *problem = batch->problem;
    double memory = variant->memory(problem->extent(batch, index), threads);
    // Any variant solves a grid in about the time that it takes to write one. A search of triples
    // takes as long as its table is large, and is worth it up to twice the judge's piles.
    kr_extent searchable = {.stones = 2 * 3 * problem->judge.max_value};
    return memory <= (double)memory_bytes &&
           (problem->is_grid || memory <= variant->memory(searchable, threads));
}
