#include "bench/problems/internal.h"
#include "gen/text/writer.h"

#include <stdlib.h>

// Fewer threads are used where their buffers would together pass this.
enum { BUFFER_BUDGET = 40 << 20, MAX_LANES = 64 };

// One thread's buffers.
struct lane {
    uint8_t *cells;
    char *text, *end;
};

// In each round every thread turns one piece into text, and the texts go out in order.
bool stream_generate(const struct problem *problem, const struct recipe *recipe, int threads,
                     struct sink sink, struct failure *failure) {
    const struct generator generator = recipe_generator(problem, recipe);
    size_t rows = problem->has_m ? recipe->n : 1, cols = problem->has_m ? recipe->m : 1;
    const struct gen_cut cut = gen_cut_batch(recipe->batch, rows, cols);
    size_t cells = cut.piece_rows * cols;
    size_t text_size = cut.piece_cases * (TEXT_LINE_BYTES + cells * TEXT_CELL_BYTES);
    size_t lane_count =
        clamp(BUFFER_BUDGET / (cells + text_size), 1, clamp((uint64_t)threads, 1, MAX_LANES));
    struct lane lanes[MAX_LANES] = {0};
    for (size_t i = 0; i < lane_count; i++) {
        lanes[i] = (struct lane){xcalloc(cells, 1), xcalloc(text_size, 1), NULL};
    }
    bool ok = true;
    for (uint64_t first = 0; ok && first < cut.pieces; first += lane_count) {
        int count = (int)clamp(cut.pieces - first, 1, lane_count);
#pragma omp parallel for num_threads(count)
        for (int i = 0; i < count; i++) {
            struct gen_piece piece = gen_piece_at(&cut, first + (uint64_t)i);
            lanes[i].end =
                problem->kind->write_piece(&generator, piece, lanes[i].cells, lanes[i].text);
        }
        for (int i = 0; ok && i < count; i++) {
            ok = sink.write(sink.state, lanes[i].text, (size_t)(lanes[i].end - lanes[i].text),
                            failure);
        }
    }
    for (size_t i = 0; i < lane_count; i++) {
        free(lanes[i].cells);
        free(lanes[i].text);
    }
    return ok;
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
