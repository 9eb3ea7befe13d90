// `bench solve` for grids. Small grids of one size wait in a queue, so that a kernel can take many
// at once; any other goes to the kernel in bands, or whole.
#include "bench/problems/grid/grid.h"

#include "gen/text/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A grid of up to MAX_SIDE x MAX_SIDE has an answer of 32 bits. The cells stay in a core's cache.
enum { MAX_SIDE = 64, MAX_GRIDS = 16384, MAX_CELLS = 1 << 20 };

// Only the pages that a file needs are ever touched.
struct queue {
    kr_grids grids;
    uint8_t cells[MAX_CELLS];
    uint64_t answers[MAX_GRIDS];
    char text[MAX_GRIDS * TEXT_LINE_BYTES];
};

// Prints the answers of all that wait.
static bool flush(const struct stream_solver *solver, struct queue *queue,
                  struct failure *failure) {
    const kr_grids grids = queue->grids;
    queue->grids.count = 0;
    if (solver->many_at_once == NULL || grids.count == 0) {
        return true;
    }
    kr_status status = solver->many_at_once(solver->context, &grids, queue->answers);
    char *end = queue->text;
    for (size_t i = 0; i < grids.count; i++) {
        end = text_write_line(end, &(uint32_t){(uint32_t)queue->answers[i]}, 1);
    }
    return stream_check_status(solver, status, failure) &&
           stream_print(queue->text, (size_t)(end - queue->text), failure);
}

static bool enqueue(const struct stream_solver *solver, struct queue *queue, struct text_band grid,
                    struct failure *failure) {
    kr_grids *grids = &queue->grids;
    size_t cells = grid.rows * grid.cols;
    bool joins = grid.rows == grids->rows && grid.cols == grids->cols && grids->count < MAX_GRIDS &&
                 (grids->count + 1) * cells <= MAX_CELLS;
    bool ok = joins || flush(solver, queue, failure);
    memcpy(queue->cells + grids->count * cells, grid.cells, cells);
    *grids = (kr_grids){queue->cells, grid.rows, grid.cols, cells, grids->count + 1};
    return ok;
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

bool grid_stream_solve(const struct stream_solver *solver, struct input *input,
                       struct failure *failure) {
    struct queue *queue = xcalloc(1, sizeof *queue);
    struct text_band band;
    bool ok = true, more = text_next_grid(input->reader);
    while (ok && more && input_next_band(input, &band)) {
        bool waits = solver->many_at_once != NULL && band.last && band.rows <= MAX_SIDE &&
                     band.cols <= MAX_SIDE;
        uint64_t answer = 0;
        ok = waits ? enqueue(solver, queue, band, failure)
                   : flush(solver, queue, failure) &&
                         (solver->variant->stream != NULL ? feed_bands : collect_bands)(
                             solver, input, band, &answer, failure);
        more = ok && text_next_grid(input->reader);
        // If what follows the grid is no case, it may be one more row, and the answer wrong.
        if (ok && text_report(input->reader)->error != TEXT_OK) {
            queue->grids.count -= waits;
        } else if (ok && !waits) {
            ok = printf("%" PRIu64 "\n", answer) > 0 ||
                 fail_with_errno(failure, "cannot write to standard output");
        }
    }
    ok = ok && flush(solver, queue, failure) && input_check(input, failure);
    free(queue);
    return ok;
}
