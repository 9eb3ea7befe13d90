// In each round every thread turns one piece of the batch into text, and the texts go out in order.
#include "bench/problems/recipe.h"
#include "bench/problems/stream.h"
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
    struct lane lanes[MAX_LANES];
    size_t lane_count;
};

static void write_piece(const struct job *job, struct gen_piece piece, struct lane *lane) {
    const struct gen_case *grid = &job->generator.first_case;
    const uint32_t sides[2] = {(uint32_t)grid->rows, (uint32_t)grid->cols};
    char *text = lane->text;
    for (size_t i = piece.first_case; i < piece.first_case + piece.cases; i++) {
        if (job->generator.shape->triple != NULL) {
            uint32_t piles[3];
            generator_triple(&job->generator, i, piles);
            text = text_write_line(text, piles, 3);
        } else {
            struct gen_band band = {lane->cells, piece.first_row, piece.rows, grid->cols};
            generator_fill(&job->generator, i, &band);
            text = piece.first_row == 0 ? text_write_line(text, sides, 2) : text;
            text = text_write_rows(text, band.cells, band.rows, band.cols);
        }
    }
    lane->end = text;
}

static bool write_rounds(struct job *job, struct sink sink, struct failure *failure) {
    for (uint64_t first = 0; first < job->cut.pieces; first += job->lane_count) {
        uint64_t left = job->cut.pieces - first;
        int count = (int)(left < job->lane_count ? left : job->lane_count);
#pragma omp parallel for num_threads(count)
        for (int i = 0; i < count; i++) {
            write_piece(job, gen_piece_at(&job->cut, first + (uint64_t)i), &job->lanes[i]);
        }
        for (const struct lane *lane = job->lanes; lane < job->lanes + count; lane++) {
            if (!sink.write(sink.state, lane->text, (size_t)(lane->end - lane->text), failure)) {
                return false;
            }
        }
    }
    return true;
}

bool stream_generate(const struct problem *problem, const struct recipe *recipe, int threads,
                     struct sink sink, struct failure *failure) {
    size_t rows = problem->is_grid ? recipe->n : 1, cols = problem->is_grid ? recipe->m : 1;
    struct job job = {.generator = recipe_generator(problem, recipe),
                      .cut = gen_cut_batch(recipe->batch, rows, cols)};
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
