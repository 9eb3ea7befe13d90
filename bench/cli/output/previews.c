#include "bench/cli/output/previews.h"

#include "bench/base/memory.h"

#include <stdlib.h>

struct kept_preview {
    const struct problem *problem;
    uint64_t digest;
    struct preview preview;
};

bool previews_keep(struct previews *previews, const struct batch *batch, struct failure *failure) {
    struct kept_preview *items =
        array_grow(previews->items, &previews->capacity, previews->count + 1, sizeof *items);
    if (items == NULL) {
        return fail_out_of_memory(failure);
    }
    previews->items = items;
    struct kept_preview *kept = &items[previews->count];
    kept->problem = batch->problem;
    kept->digest = batch_digest(batch);
    struct failure no_picture = {0}; // no reason to stop a run
    previews->count += preview_batch(batch, &kept->preview, &no_picture);
    return true;
}

// A stored row may hold anything, so its recipe is checked as the command line's would be.
static bool picture_recipe(const struct problem *problem, const struct row *row,
                           struct preview *preview) {
    if (row->input[0] != '\0' || row->shape[0] == '\0' || row->n <= 0) {
        return false;
    }
    struct recipe wanted = {
        .shape = row->shape,
        .n = (uint64_t)row->n,
        .m = row->m > 0 ? (uint64_t)row->m : 0,
        .batch = row->batch > 0 ? (uint64_t)row->batch : 1,
        .seed = row->seed > 0 ? (uint64_t)row->seed : 0,
        .density = row->density,
    };
    struct recipe complete[MAX_RECIPES];
    size_t count = 0;
    struct failure no_picture = {0};
    return recipe_complete(problem, &wanted, complete, &count, &no_picture) &&
           preview_recipe(problem, &complete[0], preview, &no_picture);
}

static bool find_preview(void *state, const struct row *row, struct preview *preview) {
    const struct previews *previews = state;
    const struct problem *problem = problem_find(row->problem);
    uint64_t digest = strtoull(row->input_hash, NULL, 16);
    for (size_t i = 0; i < previews->count; i++) {
        if (previews->items[i].problem == problem && previews->items[i].digest == digest) {
            *preview = previews->items[i].preview;
            return true;
        }
    }
    return problem != NULL && picture_recipe(problem, row, preview);
}

struct preview_source previews_source(struct previews *previews) {
    return (struct preview_source){previews, find_preview};
}

void previews_free(struct previews *previews) {
    free(previews->items);
    *previews = (struct previews){0};
}
