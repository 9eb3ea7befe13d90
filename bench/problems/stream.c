#include "bench/os/stop.h"
#include "bench/problems/kind.h"
#include "gen/text/writer.h"

#include <stdio.h>
#include <stdlib.h>

// Fewer threads are used where their buffers would together pass this.
enum { BUFFER_BUDGET = 40 << 20, MAX_LANES = 64 };

// In each round every thread turns one piece into text, and the texts go out in order.
bool stream_generate(const struct problem *problem, const struct recipe *recipe, int threads,
                     struct output_file *file, struct failure *failure) {
    const struct generator generator = recipe_generator(problem, recipe);
    size_t rows = problem->has_m ? recipe->n : 1, cols = problem->has_m ? recipe->m : 1;
    const struct gen_cut cut = gen_cut_batch(recipe->batch, rows, cols);
    size_t cells = cut.piece_rows * cols;
    size_t text_size = cut.piece_cases * (TEXT_LINE_BYTES + cells * TEXT_CELL_BYTES);
    // Each thread has a lane of memory, for its cells and then their text.
    size_t lane_size = layout_align(cells + text_size);
    size_t lane_count = clamp(BUFFER_BUDGET / lane_size, 1, clamp((uint64_t)threads, 1, MAX_LANES));
    char *lanes = xcalloc(lane_count, lane_size), *ends[MAX_LANES] = {0};
    bool ok = true;
    for (uint64_t first = 0; ok && first < cut.pieces; first += lane_count) {
        int count = (int)clamp(cut.pieces - first, 1, lane_count);
#pragma omp parallel for num_threads(count)
        for (int i = 0; i < count; i++) {
            struct gen_piece piece = gen_piece_at(&cut, first + (uint64_t)i);
            char *lane = lanes + (size_t)i * lane_size;
            ends[i] = problem->kind->write_piece(&generator, piece, (uint8_t *)lane, lane + cells);
        }
        for (int i = 0; ok && i < count; i++) {
            const char *text = lanes + (size_t)i * lane_size + cells;
            ok = stop_check(failure) && output_write(file, text, (size_t)(ends[i] - text), failure);
        }
    }
    free(lanes);
    return ok;
}

bool stream_print(const char *answers, size_t size, struct failure *failure) {
    return fwrite(answers, 1, size, stdout) == size ||
           fail_with_errno(failure, "cannot write to standard output");
}

bool stream_check_status(const struct stream_solver *solver, kr_status status,
                         struct failure *failure) {
    return status == KR_OK ||
           fail_with(failure, OUTCOME_CANNOT, "%s %s", solver->variant->name,
                     status == KR_NO_MEMORY ? "ran out of memory" : "refused its input");
}

bool stream_admits(const struct stream_solver *solver, kr_extent extent, struct failure *failure) {
    double bytes = (double)(extent.rows * extent.cols) +
                   solver->variant->memory(extent, solver->context->threads);
    return memory_admits(bytes, solver->memory_limit, solver->variant->name, failure);
}
