// Small pictures of cases.
#include "bench/problems/kind.h"

void preview_set_levels(const uint32_t *values, struct preview *preview) {
    uint64_t largest = 1;
    for (size_t i = 0; i < preview->rows * preview->cols; i++) {
        largest = values[i] > largest ? values[i] : largest;
    }
    for (size_t i = 0; i < preview->rows * preview->cols; i++) {
        preview->cells[i] = (uint8_t)(values[i] * (uint64_t)UINT8_MAX / largest);
    }
}

bool preview_recipe(const struct problem *problem, const struct recipe *recipe,
                    struct preview *preview, struct failure *failure) {
    // A recipe may come from a stored report, so it is checked again.
    struct recipe complete[MAX_RECIPES];
    size_t count;
    if (!recipe_complete(problem, recipe, complete, &count, failure)) {
        return false;
    }
    if (problem->kind->preview_recipe != NULL) {
        problem->kind->preview_recipe(problem, complete, preview);
        return true;
    }
    AUTO(batch) first = {0};
    complete->batch = clamp(complete->batch, 1, PREVIEW_SIDE);
    return batch_generate(problem, complete, UINT64_MAX, &first, failure) &&
           preview_batch(&first, preview);
}

bool preview_batch(const struct batch *batch, struct preview *preview) {
    const struct case_kind *kind = batch->problem->kind;
    if (kind->preview_batch != NULL) {
        kind->preview_batch(batch, preview);
    }
    return kind->preview_batch != NULL;
}
