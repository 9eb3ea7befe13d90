// A grid so small that setting up a sweep, and its rows of overlap, would cost more than counting
// it: the same stages, on the whole grid at once.
#include "kernels/donut/shrink/sweep.h"

#include <string.h>

enum {
    MOST_WORDS = KR_SMALL_ROWS * KR_SMALL_WORDS,
    LONGEST_ROW = MOST_WORDS / (KR_WIDEST_TUBE + 1),
    // Two short rows, those that fill up the last part of the peeling, and a vector.
    SLACK = 2 * KR_SMALL_WORDS + 2 * KR_MOST_LANES,
    BUFFER_WORDS = MOST_WORDS + 2 * LONGEST_ROW + SLACK,
    WORDS_IN_A_TRACE = 56, // following the coasts takes as long as a round on this many words
};

bool kr_is_small_grid(size_t rows, size_t cols) {
    const size_t words = kr_row_words(cols);
    return rows <= (words <= KR_SMALL_WORDS ? KR_SMALL_ROWS : KR_LOW_ROWS) &&
           rows * words <= MOST_WORDS;
}

// A grid of few rows often shrinks away altogether. It may try for about as long as following its
// coasts would take, and while its rows have bits to spoil.
static size_t most_rounds(const kr_layout *layout, size_t rows) {
    size_t affordable = 1 + WORDS_IN_A_TRACE / (rows * layout->words);
    size_t unspoilt = layout->spoilt / KR_STEPS;
    return affordable < unspoilt ? affordable : unspoilt;
}

static bool rows_are_alike(const kr_layout *layout, const uint64_t *rows, size_t count) {
    return memcmp(rows, rows + layout->words, (count - 1) * layout->words * sizeof *rows) == 0;
}

static void drop_spoilt_bits(const kr_layout *layout, uint64_t *rows, size_t count) {
    const size_t words = count * layout->words, spoilt = layout->spoilt;
    for (size_t word = 0; word < words; word++) {
        rows[word] >>= spoilt;
    }
}

// Adds to `regions`. The first row stands again after the last.
static kr_status count_by_coasts(const kr_sweep_code *code, const kr_context *context,
                                 const kr_layout *layout, const uint64_t *rows, size_t count,
                                 uint64_t *regions) {
    size_t bytes = kr_coast_memory(layout->cols);
    void *memory = kr_allocate(context, 1, bytes);
    if (memory == NULL) {
        return KR_NO_MEMORY;
    }
    kr_coast coast;
    kr_coast_start(&coast, memory, layout->cols, kr_layout_run_ends(layout, rows), rows[0] & 1);
    code->trace(layout, rows + layout->words, count, &coast, &(uintptr_t){(uintptr_t)rows});
    *regions += kr_coast_regions(&(kr_coast *){&coast}, 1);
    kr_release(context, memory, 1, bytes);
    return KR_OK;
}

// Adds to `regions` what the steps have left. After several rounds, peeling would not pay.
static kr_status count_the_rest(const kr_sweep_code *code, const kr_context *context,
                                const kr_layout *layout, uint64_t *rows, size_t count,
                                uint64_t *regions) {
    if (most_rounds(layout, count) > 1 || !kr_is_worth_peeling(count, layout->cols)) {
        drop_spoilt_bits(layout, rows, count + 1);
        return count_by_coasts(code, context, layout, rows, count, regions);
    }
    _Alignas(64) uint64_t peeled[BUFFER_WORDS];
    memset(peeled + (count + 1) * layout->words, 0, SLACK * sizeof *peeled);
    *regions += code->peel_small(layout, rows, &count, peeled);
    return count_by_coasts(code, context, layout, peeled, count, regions);
}

// Where all rows are alike, each run is a region, and so is a whole row of land.
static uint64_t regions_of_repeated_row(const kr_layout *layout, uint64_t *row) {
    drop_spoilt_bits(layout, row, 1);
    size_t ends = kr_layout_run_ends(layout, row);
    return ends == 0 ? row[0] & 1 : ends / 2;
}

kr_status kr_small_grid_regions(const kr_sweep_code *code, const kr_context *context,
                                const kr_grid *grid, uint64_t *regions) {
    uint64_t owned[LONGEST_ROW + KR_MOST_LANES];
    uint64_t seam[LONGEST_ROW + KR_MOST_LANES];
    const size_t count = grid->rows, words = kr_row_words(grid->cols);
    // Even words have the most bits to spoil, which only a second round needs.
    const bool uneven = words > 1 && count * words > WORDS_IN_A_TRACE;
    const size_t span = uneven ? KR_SPAN : (grid->cols + words - 1) / words;
    const kr_layout layout = {grid->cols, words, span, 63 - span, owned, seam};
    kr_layout_fill_masks(&layout);

    _Alignas(64) uint64_t rows[BUFFER_WORDS];
    memset(rows + count * words, 0, SLACK * sizeof *rows);
    code->pack(&layout, grid, rows);
    *regions = 0;
    for (size_t round = 0; !rows_are_alike(&layout, rows, count); round++) {
        if (round == most_rounds(&layout, count)) {
            return count_the_rest(code, context, &layout, rows, count, regions);
        }
        *regions += code->shrink_small(&layout, rows, count);
    }
    *regions += regions_of_repeated_row(&layout, rows);
    return KR_OK;
}
