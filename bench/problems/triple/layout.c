// Triples as the bytes of a batch.
#include "bench/problems/triple/triple.h"

enum { MIN_PARALLEL_TRIPLES = 4096 };

void triple_fill(const struct generator *generator, size_t index, uint32_t piles[3]) {
    struct gen_case triple = generator->first_case;
    triple.index = index;
    generator->shape->triple(&triple, piles);
}

bool triple_add_piles(struct batch_builder *builder, size_t cases, struct failure *failure) {
    bool added = true;
    for (size_t i = 0; added && i < 3; i++) {
        added = builder_add_section(builder, i, cases, sizeof(uint32_t), failure) != NULL;
    }
    return added;
}

void triple_set(struct batch_builder *builder, size_t index, const uint32_t piles[3]) {
    for (size_t i = 0; i < 3; i++) {
        ((uint32_t *)(builder->bytes + builder->header.offsets[i]))[index] = piles[i];
    }
}

bool triple_generate(struct batch_builder *builder, const struct recipe *recipe,
                     struct failure *failure) {
    if (!triple_add_piles(builder, recipe->batch, failure)) {
        return false;
    }
    struct generator generator = recipe_generator(builder->problem, recipe);
#pragma omp parallel for if (recipe->batch >= MIN_PARALLEL_TRIPLES)
    for (size_t i = 0; i < recipe->batch; i++) {
        uint32_t piles[3];
        triple_fill(&generator, i, piles);
        triple_set(builder, i, piles);
    }
    return true;
}

bool triple_pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
                 struct failure *failure) {
    bool added = triple_add_piles(builder, count, failure);
    for (size_t i = 0; added && i < count; i++) {
        triple_set(builder, i, cases[i].piles);
    }
    return added;
}

bool triple_check_layout(struct batch *batch) {
    batch->items = batch->cases;
    return layout_has_section(batch, 0, sizeof(uint32_t)) &&
           layout_has_section(batch, 1, sizeof(uint32_t)) &&
           layout_has_section(batch, 2, sizeof(uint32_t));
}
