// Grids as the bytes of a batch.
#include "bench/problems/grid/grid.h"

#include <string.h>

void grid_fill(const struct generator *generator, size_t index, const struct gen_band *band) {
    struct gen_case grid = generator->first_case;
    grid.index = index;
    gen_fill(generator->shape, &grid, band);
}

bool grid_generate(struct batch_builder *builder, const struct recipe *recipe,
                   struct failure *failure) {
    size_t cols = recipe->m, cells = recipe->n * cols, pitch = grid_offset(cells, cells);
    struct layout_grid *directory = NULL;
    if (!memory_admits((double)recipe->batch * (double)(pitch + sizeof *directory),
                       builder->memory_limit, "the workload", failure) ||
        !builder_grow(builder, LAYOUT_ALIGNMENT + recipe->batch * pitch, failure) ||
        (directory = builder_add_section(builder, 0, recipe->batch, sizeof *directory, failure)) ==
            NULL) {
        return false;
    }
    for (size_t i = 0; i < recipe->batch; i++) {
        directory[i] =
            (struct layout_grid){LAYOUT_ALIGNMENT + i * pitch, (uint32_t)recipe->n, (uint32_t)cols};
    }
    struct generator generator = recipe_generator(builder->problem, recipe);
    struct gen_cut cut = gen_cut_batch(recipe->batch, recipe->n, cols);
#pragma omp parallel for schedule(dynamic) if (cut.pieces > 1)
    for (uint64_t index = 0; index < cut.pieces; index++) {
        struct gen_piece piece = gen_piece_at(&cut, index);
        for (size_t i = piece.first_case; i < piece.first_case + piece.cases; i++) {
            struct gen_band band = {builder->bytes + directory[i].offset + piece.first_row * cols,
                                    piece.first_row, piece.rows, cols};
            grid_fill(&generator, i, &band);
        }
    }
    return true;
}

bool grid_pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
               struct failure *failure) {
    size_t end = LAYOUT_ALIGNMENT;
    for (const struct case_view *grid = cases; grid < cases + count; grid++) {
        end = grid_offset(end, grid->rows * grid->cols) + grid->rows * grid->cols;
    }
    struct layout_grid *directory =
        builder_grow(builder, end, failure)
            ? builder_add_section(builder, 0, count, sizeof *directory, failure)
            : NULL;
    end = LAYOUT_ALIGNMENT;
    for (size_t i = 0; directory != NULL && i < count; i++) {
        size_t cells = cases[i].rows * cases[i].cols, offset = grid_offset(end, cells);
        directory[i] =
            (struct layout_grid){offset, (uint32_t)cases[i].rows, (uint32_t)cases[i].cols};
        memcpy(builder->bytes + offset, cases[i].cells, cells);
        end = offset + cells;
    }
    return directory != NULL;
}

bool grid_check_layout(struct batch *batch) {
    if (!layout_has_section(batch, 0, sizeof(struct layout_grid))) {
        return false;
    }
    const struct layout_grid *grids = layout_section(batch, 0);
    for (size_t i = 0; i < batch->cases; i++) {
        uint64_t cells = (uint64_t)grids[i].rows * grids[i].cols;
        if (cells == 0 || grids[i].rows > KR_MAX_SIDE || grids[i].cols > KR_MAX_SIDE ||
            !layout_holds(batch, grids[i].offset, cells)) {
            return false;
        }
        batch->items += cells;
    }
    batch->one_size = grid_run(batch, (struct span){0, batch->cases}).count == batch->cases;
    return true;
}
