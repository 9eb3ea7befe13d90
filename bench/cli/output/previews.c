#include "bench/cli/output/outputs.h"

#include <stdlib.h>

struct kept_preview {
    const struct problem *problem;
    uint64_t digest;
    struct preview preview;
};

void previews_keep(struct previews *previews, const struct batch *batch) {
    previews->items = array_grow(previews->items, &previews->capacity, previews->count + 1,
                                 sizeof *previews->items);
    struct kept_preview *kept = &previews->items[previews->count];
    kept->problem = batch->problem;
    kept->digest = batch_digest(batch);
    previews->count += preview_batch(batch, &kept->preview);
}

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
    return preview_recipe(problem, &wanted, preview, &(struct failure){0});
}

bool previews_find(void *state, const struct row *row, struct preview *preview) {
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
