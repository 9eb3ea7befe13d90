// A grid's size and defaults, and how kernels are called on a batch of grids.
#include "bench/problems/grid/grid.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    // More than a branch predictor can learn.
    BATCH_CELLS = 1 << 21,
    // Up to this size there are two grids, so that two threads have work.
    MAX_PAIRED_CELLS = 1 << 24,
};

typedef kr_status user_grid_function(const uint8_t *, size_t, size_t, size_t, uint64_t *);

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

static struct case_view view_at(const struct batch *batch, size_t index) {
    kr_grid grid = grid_at(batch, index);
    return (struct case_view){
        .items = grid.rows * grid.cols, .cells = grid.cells, .rows = grid.rows, .cols = grid.cols};
}

static void add_to_digest(const struct case_view *grid, struct digest *digest) {
    const uint64_t sides[2] = {grid->rows, grid->cols};
    digest_add(digest, sides, sizeof sides);
    digest_add(digest, grid->cells, grid->rows * grid->cols);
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

static void describe(const struct case_view *grid, struct buffer *text) {
    buffer_printf(text, "%zu x %zu", grid->rows, grid->cols);
}

static void describe_limit(struct case_size largest, struct buffer *text) {
    buffer_printf(text, "up to %" PRIu64 " x %" PRIu64, largest.n, largest.m);
}

struct owned_case grid_allocate(size_t rows, size_t cols) {
    uint8_t *cells = xcalloc(rows, cols);
    return (struct owned_case){{.cells = cells, .rows = rows, .cols = cols}, cells};
}

// The top left corner, in the grid's proportions as far as its shorter side allows.
static struct owned_case miniature(const struct case_view *grid, double share) {
    size_t rows, cols;
    if (grid->rows < grid->cols) {
        rows = part_of(grid->rows, sqrt(share));
        cols = part_of(grid->cols, share * (double)grid->rows / (double)rows);
    } else {
        cols = part_of(grid->cols, sqrt(share));
        rows = part_of(grid->rows, share * (double)grid->cols / (double)cols);
    }
    struct owned_case corner = grid_allocate(rows, cols);
    for (size_t row = 0; row < rows; row++) {
        memcpy(corner.cells + row * cols, grid->cells + row * grid->cols, cols);
    }
    return corner;
}

static kr_status solve_runs(kr_grids_kernel *kernel, const kr_context *context,
                            const struct batch *batch, struct span span, uint64_t *answers) {
    kr_status status = KR_OK;
    while (status == KR_OK && span.count > 0) {
        kr_grids run = grid_run(batch, span);
        status = kernel(context, &run, answers + span.first);
        span = (struct span){span.first + run.count, span.count - run.count};
    }
    return status;
}

static kr_status solve(const struct solver *solver, const kr_context *context,
                       const struct batch *batch, struct span span, void *answers) {
    user_grid_function *user = (user_grid_function *)solver->user_function;
    if (solver_takes_many(solver, batch->problem)) {
        return solve_runs(solver->kernel->grids, context, batch, span, answers);
    }
    kr_status status = KR_OK;
    for (size_t i = span.first; status == KR_OK && i < span.first + span.count; i++) {
        kr_grid grid = grid_at(batch, i);
        uint64_t *answer = (uint64_t *)answers + i;
        status = user != NULL ? user(grid.cells, grid.rows, grid.cols, grid.stride, answer)
                              : solver->kernel->grid(context, &grid, answer);
    }
    return status;
}

// In one sweep, padding included: a call for each small grid would be no floor.
static uint8_t read_floor(const struct batch *batch, struct span span) {
    if (span.count == 0) {
        return 0;
    }
    const uint8_t *start = grid_at(batch, span.first).cells;
    kr_grid last = grid_at(batch, span.first + span.count - 1);
    return kr_read_floor(start, (size_t)(last.cells - start) + last.rows * last.cols);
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
    .read_floor = read_floor,
    .write_piece = grid_write_piece,
    .stream_solve = grid_stream_solve,
    .preview_recipe = grid_preview_recipe,
    .preview_batch = grid_preview_batch,
    .hunt = &grid_hunt,
    .minimize = grid_minimize,
};
