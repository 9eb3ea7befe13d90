// The top left of a grid, as coloured regions or as heights.
#include "bench/problems/grid/grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

// Regions are followed this far beyond the picture, which covers a whole grid of the judge's.
enum { WINDOW_SIDE = 1024, REGION_COLOURS = UINT8_MAX };

// The top left of a grid of `rows` x `cols`.
struct window {
    kr_grid seen;
    size_t rows, cols;
};

struct flood {
    const struct window *window;
    uint8_t *colours; // for each cell seen; 0 until it is reached
    uint32_t *stack;
    size_t depth;
};

static void reach(struct flood *flood, size_t row, size_t col, uint8_t colour) {
    const kr_grid *seen = &flood->window->seen;
    if (row < seen->rows && col < seen->cols && seen->cells[row * seen->stride + col] == 0 &&
        flood->colours[row * seen->cols + col] == 0) {
        flood->colours[row * seen->cols + col] = colour;
        flood->stack[flood->depth++] = (uint32_t)(row * seen->cols + col);
    }
}

// Wraps as the whole grid does; a step that leaves the window leads nowhere.
static void spread(struct flood *flood, uint8_t colour) {
    const struct window *window = flood->window;
    while (flood->depth > 0) {
        size_t cell = flood->stack[--flood->depth];
        size_t row = cell / window->seen.cols, col = cell % window->seen.cols;
        reach(flood, (row + 1) % window->rows, col, colour);
        reach(flood, (row + window->rows - 1) % window->rows, col, colour);
        reach(flood, row, (col + 1) % window->cols, colour);
        reach(flood, row, (col + window->cols - 1) % window->cols, colour);
    }
}

static void colour_regions(const struct window *window, struct preview *preview) {
    size_t cols = window->seen.cols, cells = window->seen.rows * cols, regions = 0;
    struct flood flood = {window, xcalloc(cells, 1), xcalloc(cells, sizeof *flood.stack), 0};
    for (size_t i = 0; i < preview->rows * preview->cols; i++) {
        size_t row = i / preview->cols, col = i % preview->cols;
        uint8_t colour = (uint8_t)(1 + regions % REGION_COLOURS);
        reach(&flood, row, col, colour);
        regions += flood.depth;
        spread(&flood, colour);
        preview->cells[i] = flood.colours[row * cols + col];
    }
    free(flood.colours);
    free(flood.stack);
}

static void picture_grid(const struct problem *problem, const struct window *window,
                         struct preview *preview) {
    *preview = (struct preview){.style = problem->has_land ? PREVIEW_REGIONS : PREVIEW_LEVELS,
                                .rows = MIN(window->rows, PREVIEW_SIDE),
                                .cols = MIN(window->cols, PREVIEW_SIDE)};
    bool cut_regions =
        problem->has_land && (window->seen.rows < window->rows || window->seen.cols < window->cols);
    if (preview->rows == window->rows && preview->cols == window->cols) {
        snprintf(preview->caption, sizeof preview->caption, "The first grid, %zu × %zu",
                 window->rows, window->cols);
    } else {
        snprintf(preview->caption, sizeof preview->caption,
                 "The top left %zu × %zu of the first grid%s", preview->rows, preview->cols,
                 cut_regions ? "; regions may join far outside" : "");
    }
    if (problem->has_land) {
        colour_regions(window, preview);
        return;
    }
    uint32_t heights[PREVIEW_SIDE * PREVIEW_SIDE] = {0};
    for (size_t i = 0; i < preview->rows * preview->cols; i++) {
        heights[i] =
            window->seen.cells[i / preview->cols * window->seen.stride + i % preview->cols];
    }
    preview_set_levels(heights, preview);
}

void grid_preview_recipe(const struct problem *problem, const struct recipe *complete,
                         struct preview *preview) {
    struct generator generator = recipe_generator(problem, complete);
    size_t rows = MIN(complete->n, WINDOW_SIDE), cols = MIN(complete->m, WINDOW_SIDE);
    uint8_t *cells = xcalloc(rows, cols);
    grid_fill(&generator, 0, &(struct gen_band){cells, 0, rows, cols});
    picture_grid(problem, &(struct window){{cells, rows, cols, cols}, complete->n, complete->m},
                 preview);
    free(cells);
}

void grid_preview_batch(const struct batch *batch, struct preview *preview) {
    kr_grid grid = grid_at(batch, 0);
    kr_grid seen = {grid.cells, MIN(grid.rows, WINDOW_SIDE), MIN(grid.cols, WINDOW_SIDE),
                    grid.stride};
    picture_grid(batch->problem, &(struct window){seen, grid.rows, grid.cols}, preview);
}
