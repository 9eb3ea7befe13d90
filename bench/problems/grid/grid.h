// Cases that are grids of bytes.
//
// In a batch, each case's cells lie row by row without gaps, at a multiple of 64 unless it has
// fewer than 64 cells. Then, at offsets[0], comes a struct layout_grid for each case.
#pragma once

#include "bench/problems/internal.h"

struct layout_grid {
    uint64_t offset;
    uint32_t rows, cols;
};

static inline kr_grid grid_at(const struct batch *batch, size_t index) {
    const struct layout_grid *grid = (const struct layout_grid *)layout_section(batch, 0) + index;
    return (kr_grid){(const uint8_t *)batch->bytes + grid->offset, grid->rows, grid->cols,
                     grid->cols};
}

// Where a grid of so many cells starts, when what is before it ends at `end`.
static inline size_t grid_offset(size_t end, size_t cells) {
    return cells < LAYOUT_ALIGNMENT ? end : layout_align(end);
}

// The first grid of a span, and as many of the next as have its size and lie evenly spaced.
static inline kr_grids grid_run(const struct batch *batch, struct span span) {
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

enum pattern { PATTERN_LOW, PATTERN_HIGH, PATTERN_CHECKERED, PATTERN_NOISE };

// The cells are left to be filled.
struct owned_case grid_allocate(size_t rows, size_t cols);
// Of the lowest and highest values in `bounds`, or for noise, of all. Only noise uses `seed`.
struct owned_case grid_paint(size_t rows, size_t cols, enum pattern pattern,
                             const struct bounds *bounds, uint64_t seed);
void grid_fill(const struct generator *generator, size_t index, const struct gen_band *band);

// Small grids that wait until a kernel can take many of one size at once. Starts as {solver}.
struct grid_queue {
    const struct stream_solver *solver;
    struct queue_memory *memory; // taken for the first grid; the owner frees it
    size_t count, used;          // grids, and the bytes of their cells
};

// Whether the grid, of which this is the first band, is one for the queue.
bool grid_queue_takes(const struct grid_queue *queue, const struct text_band *band);
// Copies the grid, after a flush if there is no room.
bool grid_queue_add(struct grid_queue *queue, const struct text_band *band,
                    struct failure *failure);
// Forgets the grid that was added last.
void grid_queue_drop_last(struct grid_queue *queue);
// Writes the answers of all that wait, in the order in which they came.
bool grid_queue_flush(struct grid_queue *queue, struct failure *failure);

// The members of grid_kind that have files of their own.
bool grid_generate(struct batch_builder *builder, const struct recipe *recipe,
                   struct failure *failure);
bool grid_pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
               struct failure *failure);
bool grid_check_layout(struct batch *batch);
void grid_write(const struct case_view *grid, struct buffer *text);
bool grid_read(struct batch_builder *builder, struct input *input, struct failure *failure);
char *grid_write_piece(const struct generator *generator, struct gen_piece piece, uint8_t *cells,
                       char *text);
bool grid_stream_solve(const struct stream_solver *solver, struct input *input,
                       struct failure *failure);
void grid_preview_recipe(const struct problem *problem, const struct recipe *complete,
                         struct preview *preview);
void grid_preview_batch(const struct batch *batch, struct preview *preview);
extern const struct hunt_source grid_hunt;
void grid_minimize(struct minimizer *minimizer, const struct case_view *failing);
