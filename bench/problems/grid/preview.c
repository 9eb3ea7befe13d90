// The top left of a grid, as coloured regions or as heights.
#include "bench/problems/grid/grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

// Regions are followed this far beyond the picture, which covers a whole grid of the judge's.
enum { WINDOW_SIDE = 1024, REGION_COLOURS = UINT8_MAX };

// A flood fill that wraps as the whole grid does; a step that leaves the window leads nowhere.
static void colour_regions(const struct case_view *seen, size_t all_rows, size_t all_cols,
                           struct preview *preview) {
    size_t cols = seen->cols, regions = 0;
    uint8_t *colours = xcalloc(seen->rows, cols); // 0 until a cell is reached
    uint32_t *stack = xcalloc(seen->rows * cols, sizeof *stack);
    for (size_t i = 0; i < preview->rows * preview->cols; i++) {
        size_t start = i / preview->cols * cols + i % preview->cols, depth = 0;
        if (seen->cells[start] == 0 && colours[start] == 0) {
            colours[start] = (uint8_t)(1 + regions++ % REGION_COLOURS);
            stack[depth++] = (uint32_t)start;
        }
        while (depth > 0) {
            const size_t cell = stack[--depth], down[] = {1, all_rows - 1, 0, 0},
                         right[] = {0, 0, 1, all_cols - 1};
            for (size_t step = 0; step < 4; step++) {
                size_t row = (cell / cols + down[step]) % all_rows;
                size_t col = (cell % cols + right[step]) % all_cols, next = row * cols + col;
                if (row < seen->rows && col < cols && seen->cells[next] == 0 &&
                    colours[next] == 0) {
                    colours[next] = colours[start];
                    stack[depth++] = (uint32_t)next;
                }
            }
        }
        preview->cells[i] = colours[start];
    }
    free(colours);
    free(stack);
}

// `seen` is the top left of a grid of `rows` x `cols`, and is freed.
static void picture_grid(const struct problem *problem, struct owned_case seen, size_t rows,
                         size_t cols, struct preview *preview) {
    *preview = (struct preview){.style = problem->has_land ? PREVIEW_REGIONS : PREVIEW_LEVELS,
                                .rows = MIN(rows, PREVIEW_SIDE),
                                .cols = MIN(cols, PREVIEW_SIDE)};
    bool cut_regions = problem->has_land && MAX(rows, cols) > WINDOW_SIDE;
    bool is_whole = preview->rows == rows && preview->cols == cols;
    snprintf(preview->caption, sizeof preview->caption,
             is_whole ? "The first grid, %zu × %zu%s"
                      : "The top left %zu × %zu of the first grid%s",
             preview->rows, preview->cols, cut_regions ? "; regions may join far outside" : "");
    if (problem->has_land) {
        colour_regions(&seen.view, rows, cols, preview);
    } else {
        uint32_t heights[PREVIEW_SIDE * PREVIEW_SIDE] = {0};
        for (size_t i = 0; i < preview->rows * preview->cols; i++) {
            heights[i] = seen.cells[i / preview->cols * seen.view.cols + i % preview->cols];
        }
        preview_set_levels(heights, preview);
    }
    free(seen.cells);
}

void grid_preview_recipe(const struct problem *problem, const struct recipe *complete,
                         struct preview *preview) {
    struct generator generator = recipe_generator(problem, complete);
    struct owned_case seen =
        grid_allocate(MIN(complete->n, WINDOW_SIDE), MIN(complete->m, WINDOW_SIDE));
    grid_fill(&generator, 0, &(struct gen_band){seen.cells, 0, seen.view.rows, seen.view.cols});
    picture_grid(problem, seen, complete->n, complete->m, preview);
}

void grid_preview_batch(const struct batch *batch, struct preview *preview) {
    struct case_view grid = batch_case(batch, 0);
    struct owned_case seen =
        grid_corner(&grid, MIN(grid.rows, WINDOW_SIDE), MIN(grid.cols, WINDOW_SIDE));
    picture_grid(batch->problem, seen, grid.rows, grid.cols, preview);
}
