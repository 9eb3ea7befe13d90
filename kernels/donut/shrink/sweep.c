#include "kernels/donut/shrink/sweep.h"

#include "kernels/prefetch.h"

#include <string.h>

// The parts of a sweep's one allocation, in words.
typedef struct {
    size_t span, words, band_rows;
    size_t masks, band, pipeline;
} sweep_sizes;

static size_t whole_vectors(size_t words) {
    return (words + KR_MOST_LANES - 1) / KR_MOST_LANES * KR_MOST_LANES;
}

// Enough rows to pay for loading a strip's pipeline, and few enough to stay in cache.
static size_t rows_in_band(size_t words) {
    if (words <= 16) {
        return 512 / words;
    }
    return words <= 2048 ? 32 : 8;
}

static sweep_sizes sizes_for(size_t rows, size_t cols, size_t passes) {
    sweep_sizes sizes;
    // Without steps to spoil the top bit, it is still needed for a turn after the last border.
    sizes.span = passes == 0 ? 62 : 63 - passes * KR_STEPS_PER_PASS;
    sizes.words = (cols + sizes.span - 1) / sizes.span;
    sizes.band_rows = rows_in_band(sizes.words) < rows ? rows_in_band(sizes.words) : rows;
    sizes.masks = whole_vectors(sizes.words) + KR_MOST_LANES;
    sizes.band =
        whole_vectors(sizes.words) + whole_vectors(sizes.band_rows * sizes.words) + KR_MOST_LANES;
    sizes.pipeline = KR_STAGES * whole_vectors(sizes.words);
    return sizes;
}

static size_t total_words(sweep_sizes sizes, size_t passes) {
    return 2 * sizes.masks + 2 * sizes.band + passes * sizes.pipeline;
}

static size_t total_bytes(sweep_sizes sizes, size_t cols, size_t passes) {
    return sizeof(kr_sweep) + KR_CACHE_LINE + total_words(sizes, passes) * sizeof(uint64_t) +
           kr_coast_memory(cols);
}

size_t kr_sweep_memory(size_t rows, size_t cols, size_t passes) {
    return total_bytes(sizes_for(rows, cols, passes), cols, passes);
}

kr_sweep *kr_sweep_open(const kr_sweep_code *code, const kr_context *context, size_t rows,
                        size_t cols, size_t passes) {
    sweep_sizes sizes = sizes_for(rows, cols, passes);
    size_t bytes = total_bytes(sizes, cols, passes);
    kr_sweep *sweep = kr_allocate(context, 1, bytes);
    if (sweep == NULL) {
        return NULL;
    }
    uint64_t *masks = (uint64_t *)(sweep + 1);
    masks += -(uintptr_t)masks % KR_CACHE_LINE / sizeof *masks;
    memset(masks, 0, total_words(sizes, passes) * sizeof *masks);
    uint64_t *bands = masks + 2 * sizes.masks;
    uint64_t *first_band = bands + whole_vectors(sizes.words);
    *sweep = (kr_sweep){
        .overlap = passes * KR_STEPS_PER_PASS + 1,
        .code = code,
        .layout = {cols, sizes.words, sizes.span, masks, masks + sizes.masks},
        .passes = passes,
        .band_rows = sizes.band_rows,
        .bytes = bytes,
        .bands = {first_band, first_band + sizes.band},
        .pipelines = bands + 2 * sizes.band,
        .coast_memory = masks + total_words(sizes, passes),
    };
    kr_layout_fill_masks(&sweep->layout);
    return sweep;
}

void kr_sweep_close(const kr_context *context, kr_sweep *sweep) {
    if (sweep != NULL) {
        kr_release(context, sweep, 1, sweep->bytes);
    }
}

// The first `overlap` rows only fill the pipelines, and the last of them brings out the top row.
// From then on, each row in gives every step one row to count and the coast one row to follow.
void kr_sweep_flush(kr_sweep *sweep) {
    size_t rows = sweep->packed_rows;
    if (rows == 0) {
        return;
    }
    size_t words = sweep->layout.words;
    uint64_t vanished = 0;
    for (size_t pass = 0; pass < sweep->passes; pass++) {
        uint64_t *pipeline = sweep->pipelines + pass * KR_STAGES * whole_vectors(words);
        vanished +=
            sweep->code->shrink(&sweep->layout, sweep->bands[pass % 2],
                                sweep->bands[(pass + 1) % 2], rows, pipeline, &sweep->unfetched);
    }
    uint64_t *shrunk = sweep->bands[sweep->passes % 2];
    const uint64_t *last_row = shrunk + (rows - 1) * words;
    sweep->packed_rows = 0;
    sweep->swept_rows += rows;
    if (sweep->swept_rows > sweep->overlap) {
        sweep->vanished += vanished;
        // Rows that repeat the one above have no turns, and leave the strands as they were.
        if (memcmp(shrunk - words, shrunk, rows * words * sizeof *shrunk) != 0) {
            sweep->code->trace(&sweep->layout, shrunk, rows, &sweep->coast, &sweep->unfetched);
        }
    } else if (sweep->swept_rows == sweep->overlap) {
        kr_coast_start(&sweep->coast, sweep->coast_memory, sweep->layout.cols,
                       kr_layout_run_ends(&sweep->layout, last_row), last_row[0] & 1);
    }
    memcpy(shrunk - words, last_row, words * sizeof *last_row);
}

void kr_sweep_feed(kr_sweep *sweep, const kr_grid *band) {
    kr_grid part = *band;
    for (size_t done = 0; done < band->rows; done += part.rows) {
        size_t full = sweep->band_rows;
        if (sweep->swept_rows < sweep->overlap && sweep->overlap - sweep->swept_rows < full) {
            full = sweep->overlap - sweep->swept_rows;
        }
        size_t room = full - sweep->packed_rows;
        part.cells = band->cells + done * band->stride;
        part.rows = band->rows - done < room ? band->rows - done : room;
        sweep->code->pack(&sweep->layout, &part,
                          sweep->bands[0] + sweep->packed_rows * sweep->layout.words);
        sweep->packed_rows += part.rows;
        sweep->unfetched = (uintptr_t)part.cells + part.rows * part.stride;
        if (sweep->packed_rows == full) {
            kr_sweep_flush(sweep);
        }
    }
}

void kr_sweep_feed_around(kr_sweep *sweep, const kr_grid *grid, size_t first, size_t count) {
    for (; count > 0; first = 0) {
        size_t rows = grid->rows - first < count ? grid->rows - first : count;
        kr_sweep_feed(
            sweep, &(kr_grid){grid->cells + first * grid->stride, rows, grid->cols, grid->stride});
        count -= rows;
    }
}
