#include "bench/cli/output/outputs.h"

#include <stdlib.h>

// Of workloads that were read from files. They last until the process ends.
static struct kept_preview {
    const struct problem *problem;
    uint64_t digest;
    struct preview preview;
} * kept;
static size_t kept_count, kept_capacity;

void previews_keep(const struct batch *batch) {
    kept = array_grow(kept, &kept_capacity, kept_count + 1, sizeof *kept);
    struct kept_preview *added = &kept[kept_count];
    *added = (struct kept_preview){batch->problem, .digest = batch_digest(batch)};
    kept_count += preview_batch(batch, &added->preview);
}

bool previews_find(void *unused, const struct row *row, struct preview *preview) {
    (void)unused;
    const struct problem *problem = problem_find(row->problem);
    for (size_t i = 0; i < kept_count; i++) {
        if (kept[i].problem == problem && kept[i].digest == strtoull(row->input_hash, NULL, 16)) {
            *preview = kept[i].preview;
            return true;
        }
    }
    struct recipe wanted = {
        .shape = row->shape,
        .n = (uint64_t)row->n,
        .m = row->m > 0 ? (uint64_t)row->m : 0,
        .batch = row->batch > 0 ? (uint64_t)row->batch : 1,
        .seed = row->seed > 0 ? (uint64_t)row->seed : 0,
        .density = row->density,
    };
    bool is_generated = row->input[0] == '\0' && row->shape[0] != '\0' && row->n > 0;
    return problem != NULL && is_generated &&
           preview_recipe(problem, &wanted, preview, &(struct failure){0});
}
