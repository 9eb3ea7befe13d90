#include "bench/base/array.h"
#include "bench/problems/input.h"
#include "bench/problems/recipe.h"
#include "bench/problems/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_TRIPLES = 1024 };

static bool check_status(const struct stream_solver *solver, kr_status status,
                         struct failure *failure) {
    return status == KR_OK ||
           fail_with(failure, OUTCOME_CANNOT, "%s %s", solver->variant->name,
                     status == KR_NO_MEMORY ? "ran out of memory" : "refused its input");
}

static bool admit(const struct stream_solver *solver, kr_extent extent, struct failure *failure) {
    double bytes = (double)(extent.rows * extent.cols) +
                   solver->variant->memory(extent, solver->context->threads);
    return memory_admits(bytes, solver->memory_limit, solver->variant->name, failure);
}

// `band` is the grid's first.
static bool feed_bands(const struct stream_solver *solver, struct input *input,
                       struct text_band band, uint64_t *answer, struct failure *failure) {
    const kr_stream *stream = solver->variant->stream;
    void *state;
    kr_status status = stream->open(solver->context, solver->isa, band.cols, &state);
    if (status != KR_OK) {
        return check_status(solver, status, failure);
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
        bool fits = admit(solver, (kr_extent){.rows = rows + band.rows, .cols = cols}, failure);
        uint8_t *grown = fits ? array_grow(cells, &capacity, rows + band.rows, cols) : NULL;
        if (grown == NULL) {
            free(cells);
            return fits && fail_out_of_memory(failure);
        }
        cells = grown;
        memcpy(cells + rows * cols, band.cells, band.rows * cols);
        rows += band.rows;
    } while (input_next_band(input, &band));
    kr_grid_kernel *kernel = solver->variant->kernels[solver->isa].grid;
    kr_grid grid = {cells, rows, cols, cols};
    bool solved = input_check(input, failure) &&
                  check_status(solver, kernel(solver->context, &grid, answer), failure);
    free(cells);
    return solved;
}

static bool solve_grids(const struct stream_solver *solver, struct input *input,
                        struct failure *failure) {
    struct text_band band;
    bool more = text_next_grid(input->reader);
    while (more && input_next_band(input, &band)) {
        uint64_t answer = 0;
        if (!(solver->variant->stream != NULL ? feed_bands : collect_bands)(solver, input, band,
                                                                            &answer, failure)) {
            return false;
        }
        // If what follows is no case, it may be a row of this one, and the answer wrong.
        more = text_next_grid(input->reader);
        char line[sizeof "18446744073709551615\n"];
        int length = snprintf(line, sizeof line, "%" PRIu64 "\n", answer);
        if (!input_check(input, failure) ||
            !solver->answers.write(solver->answers.state, line, (size_t)length, failure)) {
            return false;
        }
    }
    return input_check(input, failure);
}

static bool answer_triples(const struct stream_solver *solver, const kr_triples *triples,
                           struct failure *failure) {
    uint8_t possible[BLOCK_TRIPLES];
    char lines[2 * BLOCK_TRIPLES];
    kr_triples_kernel *kernel = solver->variant->kernels[solver->isa].triples;
    if (!check_status(solver, kernel(solver->context, triples, possible), failure)) {
        return false;
    }
    for (size_t i = 0; i < triples->count; i++) {
        lines[2 * i] = (char)('0' + possible[i]);
        lines[2 * i + 1] = '\n';
    }
    return solver->answers.write(solver->answers.state, lines, 2 * triples->count, failure);
}

static bool solve_triples(const struct stream_solver *solver, struct input *input,
                          struct failure *failure) {
    uint32_t a[BLOCK_TRIPLES], b[BLOCK_TRIPLES], c[BLOCK_TRIPLES], piles[3];
    kr_triples block = {a, b, c, 0};
    bool fits = true;
    do {
        block.count = 0;
        while (fits && block.count < BLOCK_TRIPLES && text_next_triple(input->reader, piles)) {
            a[block.count] = piles[0];
            b[block.count] = piles[1];
            c[block.count] = piles[2];
            fits = admit(solver, (kr_extent){.stones = (uint64_t)piles[0] + piles[1] + piles[2]},
                         failure);
            block.count += fits;
        }
        if (block.count > 0 && !answer_triples(solver, &block, failure)) {
            return false;
        }
    } while (block.count == BLOCK_TRIPLES);
    return fits && input_check(input, failure);
}

bool stream_solve(const struct stream_solver *solver, const char *path,
                  const struct read_options *options, struct buffer *notes,
                  struct failure *failure) {
    struct input input;
    bool solved = input_open(&input, solver->problem, path, options, failure) &&
                  (solver->problem->is_grid ? solve_grids : solve_triples)(solver, &input, failure);
    input_close(&input, notes);
    return solved;
}
