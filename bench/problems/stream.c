#include "bench/problems/input.h"
#include "bench/problems/kind.h"
#include "bench/problems/stream_parts.h"
#include "gen/text/writer.h"

#include <stdlib.h>

// Fewer threads are used where their buffers would together pass this.
enum { BUFFER_BUDGET = 40 << 20, MAX_LANES = 64 };

// One thread's buffers.
struct lane {
    uint8_t *cells;
    char *text, *end;
};

struct job {
    struct generator generator;
    struct gen_cut cut;
    piece_writer *write_piece;
    struct lane lanes[MAX_LANES];
    size_t lane_count;
};

// In each round every thread turns one piece into text, and the texts go out in order.
static bool write_rounds(struct job *job, struct sink sink, struct failure *failure) {
    for (uint64_t first = 0; first < job->cut.pieces; first += job->lane_count) {
        uint64_t left = job->cut.pieces - first;
        int count = (int)(left < job->lane_count ? left : job->lane_count);
#pragma omp parallel for num_threads(count)
        for (int i = 0; i < count; i++) {
            struct lane *lane = &job->lanes[i];
            lane->end =
                job->write_piece(&job->generator, gen_piece_at(&job->cut, first + (uint64_t)i),
                                 lane->cells, lane->text);
        }
        for (const struct lane *lane = job->lanes; lane < job->lanes + count; lane++) {
            if (!sink.write(sink.state, lane->text, (size_t)(lane->end - lane->text), failure)) {
                return false;
            }
        }
    }
    return true;
}

bool stream_pieces(struct generator generator, struct gen_cut cut, size_t cols,
                   piece_writer *write_piece, int threads, struct sink sink,
                   struct failure *failure) {
    struct job job = {.generator = generator, .cut = cut, .write_piece = write_piece};
    size_t cells = job.cut.piece_rows * cols;
    size_t text_size = job.cut.piece_cases * (TEXT_LINE_BYTES + cells * TEXT_CELL_BYTES);
    bool allocated;
    do {
        struct lane *lane = &job.lanes[job.lane_count++];
        lane->cells = malloc(cells);
        lane->text = malloc(text_size);
        allocated = lane->cells != NULL && lane->text != NULL;
    } while (allocated && (int)job.lane_count < threads && job.lane_count < MAX_LANES &&
             (job.lane_count + 1) * (cells + text_size) <= BUFFER_BUDGET);
    bool written = allocated ? write_rounds(&job, sink, failure) : fail_out_of_memory(failure);
    for (size_t i = 0; i < job.lane_count; i++) {
        free(job.lanes[i].cells);
        free(job.lanes[i].text);
    }
    return written;
}

bool stream_generate(const struct problem *problem, const struct recipe *recipe, int threads,
                     struct sink sink, struct failure *failure) {
    return problem->kind->stream_generate(problem, recipe, threads, sink, failure);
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

bool stream_solve(const struct stream_solver *solver, const char *path,
                  const struct read_options *options, struct buffer *notes,
                  struct failure *failure) {
    struct input input;
    bool solved = input_open(&input, solver->problem, path, options,
                             (struct input_use){solver->memory_limit, true}, failure) &&
                  solver->problem->kind->stream_solve(solver, &input, failure);
    input_close(&input, notes);
    return solved;
}
