// `bench solve` for grids. Small grids wait in a queue until a kernel can take many of one size at
// once; any other goes to the kernel in bands, or whole.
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
    size_t count, used; // grids, and the bytes of their cells
    struct waiting_grid {
        struct waiting_grid *earlier; // of the same size
        uint32_t start, rows, cols, answer;
    } grids[MAX_GRIDS], *latest[MAX_SIDE + 1][MAX_SIDE + 1]; // by size, until it is solved
    uint64_t answers[MAX_GRIDS];
    uint8_t arrived[MAX_CELLS], gathered[MAX_CELLS];
    char text[MAX_GRIDS * TEXT_LINE_BYTES];
};

// Puts the grids of one size side by side, and solves them in one call.
static bool solve_size(const struct stream_solver *solver, struct queue *queue, size_t rows,
                       size_t cols, struct failure *failure) {
    struct waiting_grid *latest = queue->latest[rows][cols];
    queue->latest[rows][cols] = NULL;
    kr_grids alike = {queue->gathered, rows, cols, .pitch = rows * cols};
    for (struct waiting_grid *grid = latest; grid != NULL; grid = grid->earlier) {
        memcpy(queue->gathered + alike.count++ * alike.pitch, queue->arrived + grid->start,
               alike.pitch);
    }
    kr_status status = solver->many_at_once(solver->context, &alike, queue->answers);
    for (const uint64_t *answer = queue->answers; latest != NULL; latest = latest->earlier) {
        latest->answer = (uint32_t)*answer++;
    }
    return stream_check_status(solver, status, failure);
}

// Prints the answers of all that wait, in the order in which they came.
static bool flush(const struct stream_solver *solver, struct queue *queue,
                  struct failure *failure) {
    if (solver->many_at_once == NULL) {
        return true;
    }
    char *end = queue->text;
    for (struct waiting_grid *grid = queue->grids; grid < queue->grids + queue->count; grid++) {
        if (queue->latest[grid->rows][grid->cols] != NULL &&
            !solve_size(solver, queue, grid->rows, grid->cols, failure)) {
            return false;
        }
        end = text_write_line(end, &grid->answer, 1);
    }
    queue->count = queue->used = 0;
    return stream_print(queue->text, (size_t)(end - queue->text), failure);
}

static bool enqueue(const struct stream_solver *solver, struct queue *queue, struct text_band grid,
                    struct failure *failure) {
    size_t cells = grid.rows * grid.cols;
    if ((queue->count == MAX_GRIDS || queue->used + cells > MAX_CELLS) &&
        !flush(solver, queue, failure)) {
        return false;
    }
    struct waiting_grid **latest = &queue->latest[grid.rows][grid.cols];
    queue->grids[queue->count] = (struct waiting_grid){*latest, (uint32_t)queue->used,
                                                       (uint32_t)grid.rows, (uint32_t)grid.cols, 0};
    *latest = &queue->grids[queue->count++];
    memcpy(queue->arrived + queue->used, grid.cells, cells);
    queue->used += cells;
    return true;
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
            queue->count -= waits;
        } else if (ok && !waits) {
            ok = printf("%" PRIu64 "\n", answer) > 0 ||
                 fail_with_errno(failure, "cannot write to standard output");
        }
    }
    ok = ok && flush(solver, queue, failure) && input_check(input, failure);
    free(queue);
    return ok;
}
