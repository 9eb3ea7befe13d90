// `bench solve` for grids. Small grids wait in a queue until a kernel can take many of one size at
// once; any other goes to the kernel in bands, or whole.
#include "bench/problems/grid/grid.h"

#include "gen/text/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A grid of up to MAX_SIDE x MAX_SIDE has an answer of 32 bits. The cells stay in a core's cache.
enum { MAX_SIDE = 64, SIZES = MAX_SIDE * MAX_SIDE, MAX_GRIDS = 16384, MAX_CELLS = 1 << 20 };

// Only the pages that a file needs are ever touched.
struct queue {
    size_t count, used;         // grids, and the bytes of their cells
    uint16_t sizes[MAX_GRIDS];  // in the order of arrival, as grids_of_size reads them
    uint32_t places[MAX_GRIDS]; // of each grid among the sorted ones
    uint64_t answers[MAX_GRIDS];
    struct bucket {
        uint32_t count, next_place, next_cell;
    } buckets[SIZES];
    uint8_t arrived[MAX_CELLS], sorted[MAX_CELLS];
    char text[MAX_GRIDS * TEXT_LINE_BYTES];
};

static kr_grids grids_of_size(size_t size) {
    size_t rows = size / MAX_SIDE + 1, cols = size % MAX_SIDE + 1;
    return (kr_grids){.rows = rows, .cols = cols, .pitch = rows * cols};
}

// A counting sort, which puts the grids of each size side by side. Returns how many sizes there
// are.
static size_t sort_by_size(struct queue *queue, size_t count, uint16_t sizes[SIZES]) {
    size_t size_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (queue->buckets[queue->sizes[i]].count++ == 0) {
            sizes[size_count++] = queue->sizes[i];
        }
    }
    for (uint32_t i = 0, place = 0, cell = 0; i < size_count; i++) {
        struct bucket *bucket = &queue->buckets[sizes[i]];
        *bucket = (struct bucket){bucket->count, place, cell};
        place += bucket->count;
        cell += bucket->count * (uint32_t)grids_of_size(sizes[i]).pitch;
    }
    const uint8_t *cells = queue->arrived;
    for (size_t i = 0; i < count; i++) {
        struct bucket *bucket = &queue->buckets[queue->sizes[i]];
        size_t bytes = grids_of_size(queue->sizes[i]).pitch;
        memcpy(queue->sorted + bucket->next_cell, cells, bytes);
        queue->places[i] = bucket->next_place++;
        bucket->next_cell += (uint32_t)bytes;
        cells += bytes;
    }
    return size_count;
}

// Prints the answers of all that wait, in the order in which they came.
static bool flush(const struct stream_solver *solver, struct queue *queue,
                  struct failure *failure) {
    const size_t count = queue->count;
    if (count == 0 || solver->many_at_once == NULL) {
        return true;
    }
    queue->count = queue->used = 0;
    uint16_t sizes[SIZES];
    size_t size_count = sort_by_size(queue, count, sizes);
    const uint8_t *cells = queue->sorted;
    uint64_t *answers = queue->answers;
    for (size_t i = 0; i < size_count; i++) {
        kr_grids grids = grids_of_size(sizes[i]);
        grids.cells = cells;
        grids.count = queue->buckets[sizes[i]].count;
        queue->buckets[sizes[i]].count = 0;
        if (!stream_check_status(solver, solver->many_at_once(solver->context, &grids, answers),
                                 failure)) {
            return false;
        }
        cells += grids.count * grids.pitch;
        answers += grids.count;
    }
    char *end = queue->text;
    for (size_t i = 0; i < count; i++) {
        end = text_write_line(end, &(uint32_t){(uint32_t)queue->answers[queue->places[i]]}, 1);
    }
    return stream_print(queue->text, (size_t)(end - queue->text), failure);
}

static bool enqueue(const struct stream_solver *solver, struct queue *queue, struct text_band grid,
                    struct failure *failure) {
    size_t cells = grid.rows * grid.cols;
    if ((queue->count == MAX_GRIDS || queue->used + cells > MAX_CELLS) &&
        !flush(solver, queue, failure)) {
        return false;
    }
    memcpy(queue->arrived + queue->used, grid.cells, cells);
    queue->sizes[queue->count++] = (uint16_t)((grid.rows - 1) * MAX_SIDE + grid.cols - 1);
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
