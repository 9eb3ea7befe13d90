// The three problems, and how their kernels are called on a batch.
#include "bench/problems/layout.h"

#include "bench/base/array.h"
#include "gen/generator.h"
#include "gen/text/writer.h"

#include <string.h>

typedef kr_status user_grid_function(const uint8_t *, size_t, size_t, size_t, uint64_t *);
typedef kr_status user_triples_function(const uint32_t *, const uint32_t *, const uint32_t *,
                                        size_t, uint8_t *);

static kr_status solve_runs(kr_grids_kernel *kernel, const kr_context *context,
                            const struct batch *batch, struct span span, uint64_t *answers) {
    kr_status status = KR_OK;
    while (status == KR_OK && span.count > 0) {
        kr_grids run = layout_grid_run(batch, span);
        status = kernel(context, &run, answers + span.first);
        span = (struct span){span.first + run.count, span.count - run.count};
    }
    return status;
}

static kr_status solve_grids(const struct solver *solver, const kr_context *context,
                             const struct batch *batch, struct span span, void *answers) {
    user_grid_function *user = (user_grid_function *)solver->user_function;
    if (user == NULL && solver->kernel->grids != NULL) {
        return solve_runs(solver->kernel->grids, context, batch, span, answers);
    }
    kr_status status = KR_OK;
    for (size_t i = span.first; status == KR_OK && i < span.first + span.count; i++) {
        kr_grid grid = layout_grid_at(batch, i);
        uint64_t *answer = (uint64_t *)answers + i;
        status = user != NULL ? user(grid.cells, grid.rows, grid.cols, grid.stride, answer)
                              : solver->kernel->grid(context, &grid, answer);
    }
    return status;
}

static kr_status solve_triples(const struct solver *solver, const kr_context *context,
                               const struct batch *batch, struct span span, void *answers) {
    user_triples_function *user = (user_triples_function *)solver->user_function;
    kr_triples triples = layout_triples(batch, span);
    uint8_t *possible = (uint8_t *)answers + span.first;
    return user != NULL ? user(triples.a, triples.b, triples.c, triples.count, possible)
                        : solver->kernel->triples(context, &triples, possible);
}

// In one sweep, padding included: a call for each small grid would be no floor.
static uint8_t read_grids(const struct batch *batch, struct span span) {
    if (span.count == 0) {
        return 0;
    }
    const uint8_t *start = layout_grid_at(batch, span.first).cells;
    kr_grid last = layout_grid_at(batch, span.first + span.count - 1);
    return kr_read_floor(start, (size_t)(last.cells - start) + last.rows * last.cols);
}

static uint8_t read_triples(const struct batch *batch, struct span span) {
    kr_triples triples = layout_triples(batch, span);
    size_t size = span.count * sizeof(uint32_t);
    return kr_read_floor(triples.a, size) | kr_read_floor(triples.b, size) |
           kr_read_floor(triples.c, size);
}

static kr_extent case_extent(const struct batch *batch, size_t index) {
    struct case_view view = batch_case(batch, index);
    return (kr_extent){view.rows, view.cols,
                       (uint64_t)view.piles[0] + view.piles[1] + view.piles[2]};
}

static void append_line(struct buffer *text, const uint32_t *numbers, size_t count) {
    char line[TEXT_LINE_BYTES];
    buffer_append(text, line, (size_t)(text_write_line(line, numbers, count) - line));
}

static void write_grid(const struct batch *batch, size_t index, struct buffer *text) {
    enum { CELLS_AT_ONCE = 4096 };
    kr_grid grid = layout_grid_at(batch, index);
    append_line(text, (const uint32_t[]){(uint32_t)grid.rows, (uint32_t)grid.cols}, 2);
    for (size_t row = 0; row < grid.rows; row++) {
        for (size_t col = 0; col < grid.cols; col += CELLS_AT_ONCE) {
            char part[CELLS_AT_ONCE * TEXT_CELL_BYTES];
            bool last = grid.cols - col <= CELLS_AT_ONCE;
            char *end = text_write_rows(part, grid.cells + row * grid.cols + col, 1,
                                        last ? grid.cols - col : CELLS_AT_ONCE);
            end[-1] = last ? '\n' : ' ';
            buffer_append(text, part, (size_t)(end - part));
        }
    }
}

static void write_triple(const struct batch *batch, size_t index, struct buffer *text) {
    struct case_view triple = batch_case(batch, index);
    append_line(text, triple.piles, 3);
}

static const struct problem donut = {
    .name = "donut",
    .summary = "count the regions of land on a grid that wraps at its edges",
    .item_name = "cell",
    .plugin_symbol = "kr_user_donut",
    .variants = &kr_donut_variants,
    .shapes = &gen_donut_shapes,
    .is_grid = true,
    .has_density = true,
    .has_land = true,
    .default_n = 1000,
    .accepted = {1, KR_MAX_SIDE, 0, 1},
    .judge = {2, 1000, 0, 1},
    .answer_size = sizeof(uint64_t),
    .solve = solve_grids,
    .read_floor = read_grids,
    .extent = case_extent,
    .write_case = write_grid,
};

static const struct problem surface = {
    .name = "surface",
    .summary = "find the surface area of stacks of unit cubes",
    .item_name = "cell",
    .plugin_symbol = "kr_user_surface",
    .variants = &kr_surface_variants,
    .shapes = &gen_surface_shapes,
    .is_grid = true,
    .default_n = 1000,
    .accepted = {1, KR_MAX_SIDE, 0, UINT8_MAX},
    .judge = {1, 100, 1, 100},
    .answer_size = sizeof(uint64_t),
    .solve = solve_grids,
    .read_floor = read_grids,
    .extent = case_extent,
    .write_case = write_grid,
};

static const struct problem stones = {
    .name = "stones",
    .summary = "decide whether three piles of stones can be made equal",
    .item_name = "triple",
    .plugin_symbol = "kr_user_stones",
    .variants = &kr_stones_variants,
    .shapes = &gen_stones_shapes,
    .default_n = 500,
    .accepted = {.min_value = 0, .max_value = KR_MAX_PILE},
    .judge = {.min_value = 1, .max_value = 500},
    .answer_size = sizeof(uint8_t),
    .solve = solve_triples,
    .read_floor = read_triples,
    .extent = case_extent,
    .write_case = write_triple,
};

const struct problem *const problems[] = {&donut, &surface, &stones};
const size_t problem_count = COUNT_OF(problems);

const struct problem *problem_find(const char *name) {
    for (size_t i = 0; i < problem_count; i++) {
        if (strcmp(problems[i]->name, name) == 0) {
            return problems[i];
        }
    }
    return NULL;
}

size_t shape_count(const struct problem *problem) {
    return problem->shapes->count;
}

struct shape shape_at(const struct problem *problem, size_t index) {
    const struct gen_shape *shape = &problem->shapes->shapes[index];
    return (struct shape){shape->name, shape->summary, shape->has_density};
}
