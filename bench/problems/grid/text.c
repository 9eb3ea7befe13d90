// Grids to and from text.
#include "bench/problems/grid/grid.h"
#include "gen/text/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void grid_write(const struct case_view *grid, struct buffer *text) {
    char *line = xcalloc(grid->cols, TEXT_CELL_BYTES);
    buffer_printf(text, "%zu %zu\n", grid->rows, grid->cols);
    for (size_t row = 0; row < grid->rows; row++) {
        char *end = text_write_rows(line, grid->cells + row * grid->cols, 1, grid->cols);
        buffer_append(text, line, (size_t)(end - line));
    }
    free(line);
}

static bool collect_grid(struct batch_builder *builder, struct input *input,
                         struct failure *failure) {
    struct layout_grid grid = {0};
    struct text_band band;
    while (input_next_band(input, &band)) {
        // A grid small enough to go unaligned comes in one band.
        size_t cells = band.rows * band.cols;
        size_t offset = grid.rows == 0 ? grid_offset(builder->size, cells) : builder->size;
        if (!input_admits(input, builder, offset + cells, failure) ||
            !builder_grow(builder, offset + cells, failure)) {
            return false;
        }
        memcpy(builder->bytes + offset, band.cells, cells);
        grid.offset = grid.rows == 0 ? offset : grid.offset;
        grid.rows += (uint32_t)band.rows;
        grid.cols = (uint32_t)band.cols;
    }
    return input_check(input, failure) &&
           input_add_record(input, builder, &grid, sizeof grid, failure);
}

bool grid_read(struct batch_builder *builder, struct input *input, struct failure *failure) {
    bool ok = true;
    while (ok && text_next_grid(input->reader)) {
        ok = collect_grid(builder, input, failure);
    }
    struct layout_grid *directory =
        ok && input_check(input, failure)
            ? builder_add_section(builder, 0, input->cases, sizeof *directory, failure)
            : NULL;
    for (size_t i = 0; directory != NULL && i < input->cases; i++) {
        directory[i] = ((const struct layout_grid *)input->records.data)[i];
    }
    return directory != NULL;
}

char *grid_write_piece(const struct generator *generator, struct gen_piece piece, uint8_t *cells,
                       char *text) {
    const struct gen_case *grid = &generator->first_case;
    const uint32_t sides[2] = {(uint32_t)grid->rows, (uint32_t)grid->cols};
    for (size_t i = piece.first_case; i < piece.first_case + piece.cases; i++) {
        grid_fill(generator, i, &(struct gen_band){cells, piece.first_row, piece.rows, grid->cols});
        text = piece.first_row == 0 ? text_write_line(text, sides, 2) : text;
        text = text_write_rows(text, cells, piece.rows, grid->cols);
    }
    return text;
}

// `band` is the grid's first.
static bool feed_bands(const struct stream_solver *solver, struct input *input,
                       struct text_band band, uint64_t *answer, struct failure *failure) {
    const kr_stream *stream = solver->variant->stream;
    void *state;
    kr_status status = stream->open(solver->context, solver->isa, band.cols, &state);
    if (status != KR_OK) {
        return stream_check_status(solver, status, failure);
    }
    do {
        stream->feed(state, &(kr_grid){band.cells, band.rows, band.cols, band.cols});
    } while (input_next_band(input, &band));
    *answer = stream->finish(state);
    stream->close(state);
    return input_check(input, failure);
}

static bool collect_bands(const struct stream_solver *solver, struct input *input,
                          struct text_band band, uint64_t *answer, struct failure *failure) {
    uint8_t *cells = NULL;
    size_t capacity = 0, rows = 0, cols = band.cols;
    do {
        if (!stream_admits(solver, (kr_extent){.rows = rows + band.rows, .cols = cols}, failure)) {
            free(cells);
            return false;
        }
        cells = array_grow(cells, &capacity, rows + band.rows, cols);
        memcpy(cells + rows * cols, band.cells, band.rows * cols);
        rows += band.rows;
    } while (input_next_band(input, &band));
    kr_grid_kernel *kernel = solver->variant->kernels[solver->isa].grid;
    kr_grid grid = {cells, rows, cols, cols};
    bool solved = input_check(input, failure) &&
                  stream_check_status(solver, kernel(solver->context, &grid, answer), failure);
    free(cells);
    return solved;
}

// If what follows a grid is no case, it may be one more row, and the answer wrong. So both of these
// move on to the next grid, and set `more`, before an answer counts.
static bool solve_alone(const struct stream_solver *solver, struct input *input,
                        struct text_band band, bool *more, struct failure *failure) {
    uint64_t answer = 0;
    if (!(solver->variant->stream != NULL ? feed_bands : collect_bands)(solver, input, band,
                                                                        &answer, failure)) {
        return false;
    }
    *more = text_next_grid(input->reader);
    char line[sizeof "18446744073709551615\n"];
    int length = snprintf(line, sizeof line, "%" PRIu64 "\n", answer);
    return input_check(input, failure) && stream_print(line, (size_t)length, failure);
}

static bool solve_later(struct grid_queue *queue, struct input *input, struct text_band band,
                        bool *more, struct failure *failure) {
    if (!grid_queue_add(queue, &band, failure)) {
        return false;
    }
    *more = text_next_grid(input->reader);
    if (text_report(input->reader)->error != TEXT_OK) {
        grid_queue_drop_last(queue);
    }
    return true;
}

bool grid_stream_solve(const struct stream_solver *solver, struct input *input,
                       struct failure *failure) {
    struct grid_queue queue = {.solver = solver};
    struct text_band band;
    bool ok = true, more = text_next_grid(input->reader);
    while (ok && more && input_next_band(input, &band)) {
        ok = grid_queue_takes(&queue, &band) ? solve_later(&queue, input, band, &more, failure)
                                             : grid_queue_flush(&queue, failure) &&
                                                   solve_alone(solver, input, band, &more, failure);
    }
    ok = ok && grid_queue_flush(&queue, failure) && input_check(input, failure);
    free(queue.memory);
    return ok;
}
