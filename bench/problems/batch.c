// Batches made from cases in memory, and the digests.
#include "bench/problems/draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Compiled in, so that the state can stand on the stack whatever library is installed later.
#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digests are of little-endian integers");

struct case_view batch_case(const struct batch *batch, size_t index) {
    if (batch->problem->is_grid) {
        kr_grid grid = layout_grid_at(batch, index);
        return (struct case_view){.cells = grid.cells, .rows = grid.rows, .cols = grid.cols};
    }
    kr_triples triple = layout_triples(batch, (struct span){index, 1});
    return (struct case_view){.piles = {*triple.a, *triple.b, *triple.c}};
}

// Either the views themselves, or indices into a batch.
struct case_list {
    const struct case_view *views;
    const struct batch *batch;
    const size_t *indices;
    size_t count;
};

static struct case_view list_at(const struct case_list *list, size_t index) {
    return list->batch != NULL ? batch_case(list->batch, list->indices[index]) : list->views[index];
}

static bool copy_grids(struct draft *draft, const struct case_list *list, struct failure *failure) {
    size_t end = LAYOUT_ALIGNMENT;
    for (size_t i = 0; i < list->count; i++) {
        struct case_view grid = list_at(list, i);
        end = layout_grid_offset(end, grid.rows * grid.cols) + grid.rows * grid.cols;
    }
    struct layout_grid *directory =
        draft_grow(draft, end, failure) ? draft_add_directory(draft, list->count, failure) : NULL;
    end = LAYOUT_ALIGNMENT;
    for (size_t i = 0; directory != NULL && i < list->count; i++) {
        struct case_view grid = list_at(list, i);
        size_t cells = grid.rows * grid.cols, offset = layout_grid_offset(end, cells);
        directory[i] = (struct layout_grid){offset, (uint32_t)grid.rows, (uint32_t)grid.cols};
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a list of grids has no triple
        memcpy(draft->bytes + offset, grid.cells, cells);
        end = offset + cells;
    }
    return directory != NULL;
}

static bool copy_triples(struct draft *draft, const struct case_list *list,
                         struct failure *failure) {
    bool added = draft_add_piles(draft, list->count, failure);
    for (size_t i = 0; added && i < list->count; i++) {
        struct case_view triple = list_at(list, i);
        draft_set_triple(draft, i, triple.piles);
    }
    return added;
}

static bool batch_from_list(const struct problem *problem, const struct case_list *list,
                            struct batch *batch, struct failure *failure) {
    struct draft draft;
    bool written = draft_open(&draft, problem, failure) &&
                   (problem->is_grid ? copy_grids : copy_triples)(&draft, list, failure);
    return draft_finish(&draft, written, batch, failure);
}

bool batch_from_cases(const struct problem *problem, const struct case_view *cases, size_t count,
                      struct batch *batch, struct failure *failure) {
    struct case_list list = {.views = cases, .count = count};
    return batch_from_list(problem, &list, batch, failure);
}

bool batch_select(const struct batch *from, const size_t *indices, size_t count,
                  struct batch *batch, struct failure *failure) {
    struct case_list list = {.batch = from, .indices = indices, .count = count};
    return batch_from_list(from->problem, &list, batch, failure);
}

// From 1 to `whole`, or 0 of 0.
static size_t part_of(size_t whole, double share) {
    return (size_t)fmin((double)whole, fmax(1, round((double)whole * share)));
}

// The top left corner, in the grid's proportions as far as its shorter side allows.
static bool crop_grid(const struct problem *problem, struct case_view grid, double share,
                      struct batch *batch, struct failure *failure) {
    struct case_view corner = grid;
    if (grid.rows < grid.cols) {
        corner.rows = part_of(grid.rows, sqrt(share));
        corner.cols = part_of(grid.cols, share * (double)grid.rows / (double)corner.rows);
    } else {
        corner.cols = part_of(grid.cols, sqrt(share));
        corner.rows = part_of(grid.rows, share * (double)grid.cols / (double)corner.cols);
    }
    uint8_t *cells = calloc(corner.rows, corner.cols);
    if (cells == NULL) {
        return fail_out_of_memory(failure);
    }
    for (size_t row = 0; row < corner.rows; row++) {
        memcpy(cells + row * corner.cols, grid.cells + row * grid.cols, corner.cols);
    }
    corner.cells = cells;
    bool made = batch_from_cases(problem, &corner, 1, batch, failure);
    free(cells);
    return made;
}

bool batch_miniature(const struct batch *from, size_t index, double share, struct batch *batch,
                     struct failure *failure) {
    struct case_view view = batch_case(from, index);
    *batch = (struct batch){0};
    if (from->problem->is_grid) {
        return crop_grid(from->problem, view, share, batch, failure);
    }
    for (size_t i = 0; i < 3; i++) {
        view.piles[i] = (uint32_t)part_of(view.piles[i], share);
    }
    return batch_from_cases(from->problem, &view, 1, batch, failure);
}

uint64_t batch_digest(const struct batch *batch) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (size_t i = 0; i < batch->cases; i++) {
        struct case_view view = batch_case(batch, i);
        if (batch->problem->is_grid) {
            const uint64_t sides[2] = {view.rows, view.cols};
            XXH3_64bits_update(&state, sides, sizeof sides);
            XXH3_64bits_update(&state, view.cells, view.rows * view.cols);
        } else {
            XXH3_64bits_update(&state, view.piles, sizeof view.piles);
        }
    }
    return XXH3_64bits_digest(&state);
}

uint64_t answers_digest(const uint64_t *answers, size_t count) {
    return XXH3_64bits(answers, count * sizeof *answers);
}

void answers_widen(const struct batch *batch, const void *written, uint64_t *answers) {
    if (batch->problem->answer_size == sizeof *answers) {
        memmove(answers, written, batch->cases * sizeof *answers);
        return;
    }
    for (size_t i = 0; i < batch->cases; i++) {
        answers[i] = ((const uint8_t *)written)[i];
    }
}
