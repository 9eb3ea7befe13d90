// Generated workloads as batches.
#include "bench/problems/draft.h"
#include "bench/problems/recipe.h"

enum { MIN_PARALLEL_TRIPLES = 4096 };

// The distance from one grid of the batch to the next.
static size_t grid_pitch(const struct recipe *recipe) {
    size_t cells = recipe->n * recipe->m;
    return layout_grid_offset(cells, cells);
}

static bool generate_grids(struct draft *draft, const struct recipe *recipe,
                           struct failure *failure) {
    size_t pitch = grid_pitch(recipe), cols = recipe->m;
    struct layout_grid *directory = NULL;
    if (!draft_grow(draft, LAYOUT_ALIGNMENT + recipe->batch * pitch, failure) ||
        (directory = draft_add_directory(draft, recipe->batch, failure)) == NULL) {
        return false;
    }
    for (size_t i = 0; i < recipe->batch; i++) {
        directory[i] =
            (struct layout_grid){LAYOUT_ALIGNMENT + i * pitch, (uint32_t)recipe->n, (uint32_t)cols};
    }
    struct generator generator = recipe_generator(draft->problem, recipe);
    struct gen_cut cut = gen_cut_batch(recipe->batch, recipe->n, cols);
#pragma omp parallel for schedule(dynamic) if (cut.pieces > 1)
    for (uint64_t index = 0; index < cut.pieces; index++) {
        struct gen_piece piece = gen_piece_at(&cut, index);
        for (size_t i = piece.first_case; i < piece.first_case + piece.cases; i++) {
            struct gen_band band = {draft->bytes + directory[i].offset + piece.first_row * cols,
                                    piece.first_row, piece.rows, cols};
            generator_fill(&generator, i, &band);
        }
    }
    return true;
}

static bool generate_triples(struct draft *draft, const struct recipe *recipe,
                             struct failure *failure) {
    if (!draft_add_piles(draft, recipe->batch, failure)) {
        return false;
    }
    struct generator generator = recipe_generator(draft->problem, recipe);
#pragma omp parallel for if (recipe->batch >= MIN_PARALLEL_TRIPLES)
    for (size_t i = 0; i < recipe->batch; i++) {
        uint32_t piles[3];
        generator_triple(&generator, i, piles);
        draft_set_triple(draft, i, piles);
    }
    return true;
}

bool batch_generate(const struct problem *problem, const struct recipe *recipe,
                    uint64_t memory_limit, struct batch *batch, struct failure *failure) {
    size_t case_bytes =
        problem->is_grid ? grid_pitch(recipe) + sizeof(struct layout_grid) : 3 * sizeof(uint32_t);
    *batch = (struct batch){0};
    if (!memory_admits((double)recipe->batch * (double)case_bytes, memory_limit, "the workload",
                       failure)) {
        return false;
    }
    struct draft draft;
    bool written = draft_open(&draft, problem, failure) &&
                   (problem->is_grid ? generate_grids : generate_triples)(&draft, recipe, failure);
    return draft_finish(&draft, written, batch, failure);
}
