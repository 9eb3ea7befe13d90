#include "kernels/donut/shrink/sweep.h"

#include "kernels/prefetch.h"

#include <string.h>

// The words before the packed rows, into which the steps move a narrow band, and a vector for the
// held row.
enum { LEAD = KR_STEPS * 2 * KR_SMALL_WORDS + KR_MOST_LANES };

// The parts of a sweep's one allocation, in words.
typedef struct {
    size_t words, band_rows;
    size_t masks, row, band;
} sweep_sizes;

static size_t whole_vectors(size_t words) {
    return (words + KR_MOST_LANES - 1) / KR_MOST_LANES * KR_MOST_LANES;
}

// Enough rows to pay for starting a strip and to peel far, and few enough to stay in cache.
static size_t rows_in_band(size_t words) {
    if (words <= 8) {
        return KR_MOST_BAND_ROWS;
    }
    return words <= 2048 ? 64 : 16;
}

static sweep_sizes sizes_for(size_t rows, size_t cols) {
    sweep_sizes sizes;
    sizes.words = kr_row_words(cols);
    rows = rows > KR_OVERLAP ? rows : KR_OVERLAP;
    sizes.band_rows = rows_in_band(sizes.words) < rows ? rows_in_band(sizes.words) : rows;
    sizes.masks = whole_vectors(sizes.words) + KR_MOST_LANES;
    sizes.band = whole_vectors(sizes.band_rows * sizes.words) + KR_MOST_LANES;
    sizes.row = whole_vectors(sizes.words);
    return sizes;
}

static size_t total_words(sweep_sizes sizes) {
    return 2 * sizes.masks + (KR_PASSES * KR_STAGES + 2) * sizes.row + LEAD + 2 * sizes.band;
}

static size_t total_bytes(sweep_sizes sizes, size_t cols) {
    return sizeof(kr_sweep) + KR_CACHE_LINE + total_words(sizes) * sizeof(uint64_t) +
           kr_coast_memory(cols);
}

size_t kr_sweep_memory(size_t rows, size_t cols) {
    return total_bytes(sizes_for(rows, cols), cols);
}

kr_sweep *kr_sweep_open(const kr_sweep_code *code, const kr_context *context, size_t rows,
                        size_t cols) {
    sweep_sizes sizes = sizes_for(rows, cols);
    size_t bytes = total_bytes(sizes, cols);
    kr_sweep *sweep = kr_allocate(context, 1, bytes);
    if (sweep == NULL) {
        return NULL;
    }
    uint64_t *masks = (uint64_t *)(sweep + 1);
    masks += -(uintptr_t)masks % KR_CACHE_LINE / sizeof *masks;
    memset(masks, 0, total_words(sizes) * sizeof *masks);
    uint64_t *held = masks + 2 * sizes.masks;
    uint64_t *packed = held + (1 + KR_PASSES * KR_STAGES) * sizes.row + LEAD;
    *sweep = (kr_sweep){
        .code = code,
        .layout = {cols, sizes.words, KR_SPAN, KR_STEPS, masks, masks + sizes.masks},
        .band_rows = sizes.band_rows,
        .bytes = bytes,
        .packed = packed,
        .peeled = packed + sizes.band + sizes.row,
        .held = held,
        .pipelines = held + sizes.row,
        .coast_memory = masks + total_words(sizes),
    };
    kr_layout_fill_masks(&sweep->layout);
    return sweep;
}

void kr_sweep_close(const kr_context *context, kr_sweep *sweep) {
    if (sweep != NULL) {
        kr_release(context, sweep, 1, sweep->bytes);
    }
}

// Returns whether any row differs from the one above.
static bool follow_coast(kr_sweep *sweep, size_t rows) {
    const size_t words = sweep->layout.words;
    uint64_t *above = sweep->peeled - words;
    // Rows that repeat the one above have no turns, and leave the strands as they were.
    if (memcmp(above, sweep->peeled, rows * words * sizeof *above) == 0) {
        return false;
    }
    sweep->code->trace(&sweep->layout, sweep->peeled, rows, &sweep->coast, &sweep->unfetched);
    memcpy(above, above + rows * words, words * sizeof *above);
    return true;
}

// No row comes to peel it against.
static void follow_held_row(kr_sweep *sweep) {
    memcpy(sweep->peeled, sweep->held, sweep->layout.words * sizeof *sweep->held);
    follow_coast(sweep, 1);
}

// Shrinking and peeling this many words takes about as long as following one turn.
enum { WORDS_IN_A_TURN = 4 };

// Judges by a sample from the band's top.
static bool has_few_turns(const kr_sweep *sweep, size_t rows) {
    const size_t words = sweep->layout.words, all = (rows - 1) * words;
    const size_t sample = all < KR_TURN_WORDS ? all : KR_TURN_WORDS;
    return WORDS_IN_A_TURN *
               sweep->code->count_turns(&sweep->layout, sweep->packed + words, sample) <
           sample;
}

// A repeated row does not shrink, so copies of the band's last row push everything else out of the
// pipelines, and then come out as they went in.
static void start_skipping(kr_sweep *sweep, size_t rows) {
    const size_t words = sweep->layout.words;
    for (size_t row = 0; row < KR_OVERLAP; row++) {
        memmove(sweep->packed + row * words, sweep->packed + (rows - 1) * words,
                words * sizeof *sweep->packed);
    }
    sweep->vanished += sweep->code->shrink(sweep, KR_OVERLAP);
    follow_coast(sweep, KR_OVERLAP);
    follow_held_row(sweep);
    sweep->skipping = true;
    sweep->filled = false;
}

// Where coasts run long and smooth, the steps remove nothing and only cost time. So they are
// skipped for as long as the rows have few turns.
static void follow_band(kr_sweep *sweep, size_t rows, bool any_vanished) {
    const size_t words = sweep->layout.words;
    const uint64_t before = sweep->coast.turns;
    const bool changed = follow_coast(sweep, rows);
    const bool smooth = WORDS_IN_A_TURN * (sweep->coast.turns - before) < rows * words;
    if (sweep->skipping) {
        sweep->skipping = smooth;
    } else if (smooth && changed && !any_vanished && !sweep->ending && words > KR_SMALL_WORDS &&
               has_few_turns(sweep, rows)) {
        start_skipping(sweep, rows);
    }
}

// The first KR_OVERLAP rows only fill the pipelines, and the last of them brings out the top row.
// From then on, each row in gives every step one row to count and the coast one row to follow.
//
// The coast starts from the top row unpeeled, since the stripe above ends on it. That row is also
// the first of the next band, and a repeated row changes no count.
static void flush(kr_sweep *sweep) {
    const size_t rows = sweep->packed_rows;
    const uint64_t vanished = sweep->code->shrink(sweep, rows);
    sweep->packed_rows = 0;
    sweep->filled = !sweep->skipping;
    if (sweep->started) {
        sweep->vanished += vanished;
        follow_band(sweep, rows, vanished != 0);
    } else {
        const kr_layout *layout = &sweep->layout;
        memcpy(sweep->peeled - layout->words, sweep->held, layout->words * sizeof *sweep->held);
        kr_coast_start(&sweep->coast, sweep->coast_memory, layout->cols,
                       kr_layout_run_ends(layout, sweep->held), sweep->held[0] & 1);
        sweep->started = true;
    }
}

// Few rows at a time skip the steps, since rough ones would then cost many times as much.
static size_t rows_to_flush(const kr_sweep *sweep) {
    enum { SKIPPING_ROWS = 16 };
    if (!sweep->started) {
        return KR_OVERLAP;
    }
    return sweep->skipping && sweep->band_rows > SKIPPING_ROWS ? SKIPPING_ROWS : sweep->band_rows;
}

void kr_sweep_feed(kr_sweep *sweep, const kr_grid *band) {
    kr_grid part = *band;
    for (size_t done = 0; done < band->rows; done += part.rows) {
        size_t full = rows_to_flush(sweep);
        size_t room = full - sweep->packed_rows;
        part.cells = band->cells + done * band->stride;
        part.rows = band->rows - done < room ? band->rows - done : room;
        sweep->code->pack(&sweep->layout, &part,
                          sweep->packed + sweep->packed_rows * sweep->layout.words);
        const size_t before = sweep->packed_rows;
        sweep->packed_rows += part.rows;
        // Two stripes see the rows of their overlap, and must both keep them. A narrow row costs
        // less to shrink than to compare.
        if (sweep->started && !sweep->ending && sweep->layout.words > KR_SMALL_WORDS) {
            sweep->packed_rows = kr_drop_repeated_rows(sweep->layout.words, sweep->packed,
                                                       before > 0 ? before : 1, sweep->packed_rows);
        }
        sweep->unfetched = (uintptr_t)part.cells + part.rows * part.stride;
        // Little room would mean many small calls while the rows repeat.
        if (sweep->packed_rows >= full - full / 8) {
            flush(sweep);
        }
    }
}

// The last rows go through the steps, so that the row that is held at the end is the top row of the
// stripe below.
void kr_sweep_finish(kr_sweep *sweep, const kr_grid *grid, size_t first) {
    sweep->ending = true;
    sweep->skipping = false;
    first = first == grid->rows ? 0 : first;
    for (size_t count = KR_OVERLAP; count > 0; first = 0) {
        size_t rows = grid->rows - first < count ? grid->rows - first : count;
        kr_sweep_feed(
            sweep, &(kr_grid){grid->cells + first * grid->stride, rows, grid->cols, grid->stride});
        count -= rows;
    }
    if (sweep->packed_rows > 0) {
        flush(sweep);
    }
    follow_held_row(sweep);
}
