// A grid so small that setting up a sweep, and its rows of overlap, would cost more than counting
// it: the same stages on the whole grid at once, or for a middle size tiles.h.
#include "kernels/donut/shrink/sweep.h"

#include "kernels/bits.h"

#include <string.h>

enum {
    MOST_WORDS = KR_SMALL_ROWS * KR_SMALL_WORDS,
    LONGEST_ROW = MOST_WORDS / (KR_WIDEST_TUBE + 1),
    // Two short rows, those that fill up the last part of the peeling, and a vector.
    SLACK = 2 * KR_SMALL_WORDS + 2 * KR_MOST_LANES,
    // Enough for MOST_WORDS in rows of any length. A larger grid's words are allocated.
    STACK_WORDS = 2 * (MOST_WORDS + 3 * LONGEST_ROW + SLACK + 2 * KR_MOST_LANES),
    // The sweep's overlap would add about half to so few rows, however long they are.
    ALWAYS_LOW_ROWS = 2 * KR_OVERLAP + 2,
    WORDS_IN_A_TRACE = 56, // following the coasts takes as long as a round on this many words
};

bool kr_is_small_grid(size_t rows, size_t cols) {
    const size_t words = kr_row_words(cols);
    return rows <= ALWAYS_LOW_ROWS ||
           (rows <= (words <= KR_SMALL_WORDS ? KR_SMALL_ROWS : KR_LOW_ROWS) &&
            rows * words <= MOST_WORDS);
}

// Of the packed rows, and of the peeled ones, in whole vectors.
static size_t buffer_words(size_t rows, size_t words) {
    return ((rows + 2) * words + SLACK + KR_MOST_LANES - 1) / KR_MOST_LANES * KR_MOST_LANES;
}

// Those two buffers, and the layout's two masks. 0 if they fit the stack.
static size_t allocated_words(size_t rows, size_t words) {
    const size_t all = 2 * (buffer_words(rows, words) + words + KR_MOST_LANES);
    return all > STACK_WORDS ? all : 0;
}

size_t kr_small_grid_memory(size_t rows, size_t cols) {
    return allocated_words(rows, kr_row_words(cols)) * sizeof(uint64_t) + kr_coast_memory(cols);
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

// Adds to `regions` what the steps have left. After several rounds, peeling would not pay. A second
// buffer follows that of `rows`.
static kr_status count_the_rest(const kr_sweep_code *code, const kr_context *context,
                                const kr_layout *layout, uint64_t *rows, size_t count,
                                uint64_t *regions) {
    if (most_rounds(layout, count) > 1 || !kr_is_worth_peeling(count, layout->cols)) {
        drop_spoilt_bits(layout, rows, count + 1);
        return count_by_coasts(code, context, layout, rows, count, regions);
    }
    uint64_t *peeled = rows + buffer_words(count, layout->words);
    memset(peeled + (count + 1) * layout->words, 0, SLACK * sizeof *peeled);
    *regions += code->peel_small(layout, rows, &count, peeled);
    return count_by_coasts(code, context, layout, peeled, count, regions);
}

// Whether one of the top rows starts with a long run of land, and another with one of forest. Some
// coast is then too long for the steps.
static bool has_long_coast(size_t words, const uint64_t *rows) {
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t row = 0; row <= KR_WIDEST_TUBE; row++) {
        const uint32_t cells = (uint32_t)rows[row * words];
        least = cells < least ? cells : least;
        most = cells > most ? cells : most;
    }
    return (least | ~most) == 0;
}

// tube.c's rule, for at most KR_WIDEST_TUBE rows.
KR_INLINE uint64_t regions_of_tube(const kr_layout *layout, const uint64_t *rows, size_t count) {
    const uint64_t *middle = rows + count / 2 * layout->words;
    const uint64_t *last = rows + (count - 1) * layout->words;
    uint64_t starts = 0;
    for (size_t word = 0; word < layout->words; word++) {
        const uint64_t a = rows[word], b = middle[word], c = last[word];
        const uint64_t goes_on = (a & a << 1) | (b & b << 1) | (c & c << 1);
        starts += kr_popcount((a | b | c) & ~goes_on & layout->owned[word] << layout->spoilt);
    }
    return starts == 0 ? (*rows | *middle | *last) >> 63 : starts;
}

static kr_status count_by_steps(const kr_sweep_code *code, const kr_context *context,
                                const kr_layout *layout, uint64_t *rows, size_t count,
                                uint64_t *regions) {
    *regions = 0;
    for (size_t rounds = most_rounds(layout, count); rounds > 0; rounds--) {
        *regions += code->shrink_small(layout, rows, count);
        if (rows_are_alike(layout, rows, count)) {
            *regions += regions_of_tube(layout, rows, 1);
            return KR_OK;
        }
    }
    return count_the_rest(code, context, layout, rows, count, regions);
}

static kr_status count_packed(const kr_sweep_code *code, const kr_context *context,
                              const kr_layout *layout, uint64_t *rows, size_t count,
                              uint64_t *regions) {
    const size_t words = layout->words;
    if (rows_are_alike(layout, rows, count)) {
        *regions = regions_of_tube(layout, rows, 1);
        return KR_OK;
    }
    // If the first row repeats, others are likely to. Its copy after the last row stands for it.
    if (words > 1 && rows[0] == rows[words] && rows_are_alike(layout, rows, 2)) {
        memcpy(rows + count * words, rows, words * sizeof *rows);
        count = kr_drop_repeated_rows(words, rows, 1, count + 1) - 1;
        rows += words;
    }
    if (count <= KR_WIDEST_TUBE) {
        *regions = regions_of_tube(layout, rows, count);
        return KR_OK;
    }
    if (words > 1 && count <= KR_LOW_ROWS && has_long_coast(words, rows) &&
        code->count_few_runs(layout, rows, count, regions)) {
        return KR_OK;
    }
    return count_by_steps(code, context, layout, rows, count, regions);
}

kr_status kr_small_grid_regions(const kr_sweep_code *code, const kr_context *context,
                                const kr_grid *grid, uint64_t *regions) {
    const size_t words = kr_row_words(grid->cols), count = grid->rows;
    const size_t allocated = allocated_words(count, words);
    _Alignas(64) uint64_t stack[STACK_WORDS];
    uint64_t *rows = allocated > 0 ? kr_allocate(context, allocated, sizeof *rows) : stack;
    if (rows == NULL) {
        return KR_NO_MEMORY;
    }
    uint64_t *masks = rows + 2 * buffer_words(count, words);
    // Even words have the most bits to spoil, which only a second round needs.
    const bool uneven = words > 1 && count * words > WORDS_IN_A_TRACE;
    const size_t span = uneven ? KR_SPAN : (grid->cols + words - 1) / words;
    const kr_layout layout = {grid->cols, words, span,
                              63 - span,  masks, masks + words + KR_MOST_LANES};
    kr_layout_fill_masks(&layout);
    memset(rows + count * words, 0, SLACK * sizeof *rows);
    code->pack(&layout, grid, rows);
    const kr_status status = count_packed(code, context, &layout, rows, count, regions);
    if (allocated > 0) {
        kr_release(context, rows, allocated, sizeof *rows);
    }
    return status;
}

size_t kr_tiled_cols(size_t cols) {
    const size_t words = kr_tile_words(cols);
    return (cols + words - 1) / words * words;
}

// The steps are quicker on rows of one word, and on parts too low to peel far. The sweep is quicker
// on a tall, narrow grid, whose repeated rows it skips.
bool kr_is_tiled_grid(size_t rows, size_t cols) {
    enum { LEAST_HEIGHT = 8 };
    const size_t height = kr_tile_height(rows);
    return height >= LEAST_HEIGHT && cols > KR_SPAN &&
           (rows <= KR_SMALL_ROWS || rows <= 2 * cols) &&
           height + 2 <= KR_TILED_WORDS / KR_TILE_PARTS / kr_row_words(kr_tiled_cols(cols));
}

kr_status kr_tiled_grid_regions(const kr_sweep_code *code, const kr_context *context,
                                const kr_grid *grid, uint64_t *regions) {
    uint64_t owned[LONGEST_ROW + KR_MOST_LANES];
    uint64_t seam[LONGEST_ROW + KR_MOST_LANES];
    const size_t cols = kr_tiled_cols(grid->cols), words = kr_row_words(cols);
    const kr_layout layout = {cols, words, (cols + words - 1) / words, 0, owned, seam};
    _Alignas(64) uint64_t rows[KR_TILED_WORDS];
    if (code->peel_in_tiles(grid, &layout, rows, regions)) {
        return KR_OK;
    }
    const size_t count = KR_TILE_PARTS * kr_tile_height(grid->rows);
    kr_layout_fill_masks(&layout);
    memset(rows + (count + 1) * words, 0, KR_MOST_LANES * sizeof *rows);
    return count_by_coasts(code, context, &layout, rows, count, regions);
}
