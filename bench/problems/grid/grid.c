// Batches of grids: how they are made, read and written, and how kernels are called on them.
#include "bench/problems/grid/grid.h"

#include "gen/text/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    // More than a branch predictor can learn.
    BATCH_CELLS = 1 << 21,
    // Up to this size there are two grids, so that two threads have work.
    MAX_PAIRED_CELLS = 1 << 24,
};

typedef kr_status user_grid_function(const uint8_t *, size_t, size_t, size_t, uint64_t *);

// Where a grid of so many cells starts, when what is before it ends at `end`.
static size_t grid_offset(size_t end, size_t cells) {
    return cells < LAYOUT_ALIGNMENT ? end : layout_align(end);
}

static kr_grid grid_at(const struct batch *batch, size_t index) {
    const struct layout_grid *grid = (const struct layout_grid *)layout_section(batch, 0) + index;
    return (kr_grid){(const uint8_t *)batch->bytes + grid->offset, grid->rows, grid->cols,
                     grid->cols};
}

// The first grid of a span, and as many of the next as have its size and lie evenly spaced.
static kr_grids grid_run(const struct batch *batch, struct span span) {
    const struct layout_grid *grids =
        (const struct layout_grid *)layout_section(batch, 0) + span.first;
    kr_grid first = grid_at(batch, span.first);
    size_t cells = first.rows * first.cols, pitch = grid_offset(cells, cells);
    size_t count = batch->one_size ? span.count : 1;
    while (count < span.count && grids[count].rows == first.rows &&
           grids[count].cols == first.cols &&
           grids[count].offset == grids->offset + count * pitch) {
        count++;
    }
    return (kr_grids){first.cells, first.rows, first.cols, pitch, count};
}

static bool complete_recipe(const struct problem *problem, struct recipe complete[MAX_RECIPES],
                            struct failure *failure) {
    struct recipe *recipe = &complete[0];
    if (!option_within("--m", recipe->m, "a side", problem->accepted.max_side, failure) ||
        !option_within("--n", recipe->n, "a side", problem->accepted.max_side, failure)) {
        return false;
    }
    recipe->m = recipe->m != 0 ? recipe->m : recipe->n;
    uint64_t cells = recipe->n * recipe->m;
    if (recipe->batch == 0) {
        recipe->batch =
            cells > MAX_PAIRED_CELLS ? 1 : clamp(BATCH_CELLS / cells / 2 * 2, 2, MAX_SMALL_CASES);
    }
    return true;
}

void grid_fill(const struct generator *generator, size_t index, const struct gen_band *band) {
    struct gen_case grid = generator->first_case;
    grid.index = index;
    gen_fill(generator->shape, &grid, band);
}

static bool grid_generate(struct batch_builder *builder, const struct recipe *recipe,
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

// Adds rows to the last grid, whose record starts as {0}. One small enough to go unaligned comes
// whole.
static bool add_rows(struct batch_builder *builder, struct layout_grid *grid, const uint8_t *cells,
                     size_t rows, size_t cols, struct failure *failure) {
    size_t offset = grid->rows == 0 ? grid_offset(builder->size, rows * cols) : builder->size;
    *grid = (struct layout_grid){grid->rows == 0 ? offset : grid->offset,
                                 grid->rows + (uint32_t)rows, (uint32_t)cols};
    return builder_append(builder, offset, cells, rows * cols, failure);
}

static bool grid_pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
                      struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct layout_grid grid = {0};
        ok = add_rows(builder, &grid, cases[i].cells, cases[i].rows, cases[i].cols, failure) &&
             builder_add_record(builder, &grid, sizeof grid, failure);
    }
    return ok && builder_place_records(builder, failure);
}

static bool grid_check_layout(struct batch *batch) {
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

static void grid_write(const struct case_view *grid, struct buffer *text) {
    char *line = xcalloc(grid->cols, TEXT_CELL_BYTES);
    buffer_printf(text, "%zu %zu\n", grid->rows, grid->cols);
    for (size_t row = 0; row < grid->rows; row++) {
        char *end = text_write_rows(line, grid->cells + row * grid->cols, 1, grid->cols);
        buffer_append(text, line, (size_t)(end - line));
    }
    free(line);
}

static bool grid_read(struct batch_builder *builder, struct input *input, struct failure *failure) {
    bool ok = true;
    while (ok && text_next_grid(input->reader)) {
        struct layout_grid grid = {0};
        for (struct text_band band; ok && input_next_band(input, &band);) {
            ok = add_rows(builder, &grid, band.cells, band.rows, band.cols, failure);
        }
        ok = ok && input_check(input, failure) &&
             builder_add_record(builder, &grid, sizeof grid, failure);
    }
    return ok && input_check(input, failure) && builder_place_records(builder, failure);
}

static char *grid_write_piece(const struct generator *generator, struct gen_piece piece,
                              uint8_t *cells, char *text) {
    const struct gen_case *grid = &generator->first_case;
    const uint32_t sides[2] = {(uint32_t)grid->rows, (uint32_t)grid->cols};
    for (size_t i = piece.first_case; i < piece.first_case + piece.cases; i++) {
        grid_fill(generator, i, &(struct gen_band){cells, piece.first_row, piece.rows, grid->cols});
        text = piece.first_row == 0 ? text_write_line(text, sides, 2) : text;
        text = text_write_rows(text, cells, piece.rows, grid->cols);
    }
    return text;
}

static struct case_view view_at(const struct batch *batch, size_t index) {
    kr_grid grid = grid_at(batch, index);
    size_t cells = grid.rows * grid.cols;
    return (struct case_view){grid.cells,          grid.rows,     grid.cols,
                              .bytes = grid.cells, .size = cells, .items = cells};
}

static void add_to_digest(const struct case_view *grid, XXH3_state_t *digest) {
    const uint64_t sides[2] = {grid->rows, grid->cols};
    XXH3_64bits_update(digest, sides, sizeof sides);
    XXH3_64bits_update(digest, grid->cells, grid->rows * grid->cols);
}

static struct case_size size_of(const struct case_view *grid) {
    return (struct case_size){grid->rows * grid->cols, grid->rows, grid->cols};
}

static bool within(const struct case_view *grid, const struct bounds *bounds,
                   struct buffer *reason) {
    bool inside = value_within("side", grid->rows, bounds->min_side, bounds->max_side, reason) &&
                  value_within("side", grid->cols, bounds->min_side, bounds->max_side, reason);
    for (size_t i = 0; inside && i < grid->rows * grid->cols; i++) {
        inside = value_within("cell", grid->cells[i], bounds->min_value, bounds->max_value, reason);
    }
    return inside;
}

static struct phrase describe(const struct case_view *grid) {
    return phrase_of("%zu x %zu", grid->rows, grid->cols);
}

static struct phrase describe_limit(struct case_size largest) {
    return phrase_of("up to %" PRIu64 " x %" PRIu64, largest.n, largest.m);
}

struct owned_case grid_allocate(size_t rows, size_t cols) {
    uint8_t *cells = xcalloc(rows, cols);
    return (struct owned_case){{.cells = cells, .rows = rows, .cols = cols}, cells};
}

struct owned_case grid_corner(const struct case_view *grid, size_t rows, size_t cols) {
    struct owned_case corner = grid_allocate(rows, cols);
    for (size_t row = 0; row < rows; row++) {
        memcpy(corner.cells + row * cols, grid->cells + row * grid->cols, cols);
    }
    return corner;
}

// In the grid's proportions, as far as its shorter side allows.
static struct owned_case miniature(const struct case_view *grid, double share) {
    size_t shorter = MIN(grid->rows, grid->cols), across = part_of(shorter, sqrt(share));
    size_t along = part_of(MAX(grid->rows, grid->cols), share * (double)shorter / (double)across);
    return grid->rows < grid->cols ? grid_corner(grid, across, along)
                                   : grid_corner(grid, along, across);
}

static kr_status solve(const struct solver *solver, const kr_context *context,
                       const struct batch *batch, struct span span, void *answers) {
    user_grid_function *user = (user_grid_function *)solver->user_function;
    const size_t end = span.first + span.count;
    kr_status status = KR_OK;
    if (solver_takes_many(solver, batch->problem)) {
        for (size_t i = span.first; status == KR_OK && i < end;) {
            kr_grids run = grid_run(batch, (struct span){i, end - i});
            status = solver->kernel->grids(context, &run, (uint64_t *)answers + i);
            i += run.count;
        }
        return status;
    }
    for (size_t i = span.first; status == KR_OK && i < end; i++) {
        kr_grid grid = grid_at(batch, i);
        uint64_t *answer = (uint64_t *)answers + i;
        status = user != NULL ? user(grid.cells, grid.rows, grid.cols, grid.stride, answer)
                              : solver->kernel->grid(context, &grid, answer);
    }
    return status;
}

const struct case_kind grid_kind = {
    .layout = LAYOUT_GRIDS,
    .complete = complete_recipe,
    .item_bytes = 1,
    .generate = grid_generate,
    .read = grid_read,
    .pack = grid_pack,
    .check_layout = grid_check_layout,
    .view = view_at,
    .digest = add_to_digest,
    .size = size_of,
    .within = within,
    .write = grid_write,
    .describe = describe,
    .describe_limit = describe_limit,
    .miniature = miniature,
    .solve = solve,
    .write_piece = grid_write_piece,
    .stream_solve = grid_stream_solve,
    .preview_recipe = grid_preview_recipe,
    .preview_batch = grid_preview_batch,
    .hunt = &grid_hunt,
};
