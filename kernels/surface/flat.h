// Rows without gaps as one flat run of stacks, each compared with the one before it and the one a
// row before it. That takes a row's first stack and the last of the row above for neighbours, which
// is corrected afterwards.
#pragma once

#include "kernels/surface/rows.h"

enum {
    // Memory delivers several streams faster than one. With many more, their rows above and their
    // prefetched lines crowd each other out of the first-level cache.
    KR_FLAT_STREAMS = 4,
    KR_LEAST_STREAM_BYTES = 16384,
    // From memory, over all streams. Anything from 128 to 512 does about as well.
    KR_LINES_UNDER_WAY = 160,
    // The bytes that a stream reads in its turn. With AVX2, half a line at a time gets a tenth more
    // from memory than a whole one.
    KR_FLAT_STEP = KR_VECTOR_BYTES == 64 ? 64 : 32,
    // The row ends are corrected after this many rows, while short rows are still in cache.
    KR_FLAT_ROWS = 2048,
};

// Reads `streams` runs of `lines` cache lines side by side. The runs follow each other.
KR_INLINE kr_u64s kr_surface_streams(const uint8_t *stacks, size_t cols, size_t streams,
                                     size_t lines) {
    const size_t length = lines * KR_CACHE_LINE;
    const size_t block =
        KR_SUMMED_VECTORS * KR_VECTOR_BYTES / KR_CACHE_LINE / streams * KR_CACHE_LINE;
    kr_u64s area = {0}, previous[KR_FLAT_STREAMS];
    for (size_t stream = 0; stream < streams; stream++) {
        previous[stream] = (kr_u64s)((kr_u8s){0} + (stacks + stream * length)[-1]);
    }
    for (const uint8_t *end = stacks + length; stacks < end;) {
        const uint8_t *block_end = (size_t)(end - stacks) < block ? end : stacks + block;
        kr_surface_sums sums = {0};
        for (; stacks < block_end; stacks += KR_FLAT_STEP) {
#pragma GCC unroll 8
            for (size_t stream = 0; stream < streams; stream++) {
                const uint8_t *step = stacks + stream * length;
                kr_prefetch_later((uintptr_t)step + KR_LINES_UNDER_WAY / streams * KR_CACHE_LINE);
                // Narrower vectors only lose by a second prefetch.
                if (KR_VECTOR_BYTES == KR_CACHE_LINE) {
                    kr_prefetch_soon((uintptr_t)step + 4 * KR_CACHE_LINE);
                }
#pragma GCC unroll 2
                for (size_t at = 0; at < KR_FLAT_STEP; at += KR_VECTOR_BYTES) {
                    kr_u64s left, here = kr_load_with_left(step + at, previous[stream], &left);
                    kr_surface_add(&sums, here, left, kr_load(step + at - cols));
                    previous[stream] = here;
                }
            }
        }
        area += kr_surface_lanes(sums);
    }
    return area;
}

KR_INLINE void kr_surface_add_masked(kr_surface_sums *sums, const uint8_t *stacks, size_t cols,
                                     kr_u64s mask) {
    kr_surface_add(sums, kr_load(stacks) & mask, kr_load(stacks - 1) & mask,
                   kr_load(stacks - cols) & mask);
}

// `size` stacks, at least a vector, that come after a whole row.
KR_INLINE kr_u64s kr_surface_run(const uint8_t *stacks, size_t size, size_t cols) {
    const uint8_t *end = stacks + size;
    const size_t unaligned = -(uintptr_t)stacks % KR_VECTOR_BYTES;
    kr_surface_sums sums = {0};
    kr_surface_add_masked(&sums, stacks, cols, ~kr_keep_last_bytes(KR_VECTOR_BYTES - unaligned));
    stacks += unaligned;

    kr_u64s area = {0};
    size_t lines = (size_t)(end - stacks) / KR_CACHE_LINE;
    if (size >= KR_FLAT_STREAMS * KR_LEAST_STREAM_BYTES) {
        // An odd length keeps the streams in different cache sets.
        const size_t each = (lines / KR_FLAT_STREAMS - 1) | 1;
        area = kr_surface_streams(stacks, cols, KR_FLAT_STREAMS, each);
        stacks += KR_FLAT_STREAMS * each * KR_CACHE_LINE;
        lines -= KR_FLAT_STREAMS * each;
    }
    area += kr_surface_streams(stacks, cols, 1, lines);
    for (stacks += lines * KR_CACHE_LINE; end - stacks > KR_VECTOR_BYTES;
         stacks += KR_VECTOR_BYTES) {
        kr_surface_add_masked(&sums, stacks, cols, ~(kr_u64s){0});
    }
    kr_surface_add_masked(&sums, end - KR_VECTOR_BYTES, cols,
                          kr_keep_last_bytes((size_t)(end - stacks)));
    return area + kr_surface_lanes(sums);
}

// Two stacks that face the outside show a + b, of which |a - b| is counted already.
KR_INLINE uint64_t kr_surface_row_ends(const uint8_t *first, size_t rows, size_t cols) {
    uint32_t hidden = 0; // KR_FLAT_ROWS and a few more fit
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++, first += cols) {
        const uint32_t start = first[0];
        const uint32_t end_above = first[-1];
        hidden += start < end_above ? start : end_above;
    }
    return 2 * (uint64_t)hidden;
}

// All that the rows after the first add to a band's area. They must fill a vector.
KR_INLINE uint64_t kr_surface_flat_rows(kr_grid band) {
    const size_t cols = band.cols;
    kr_u64s area = {0};
    uint64_t walls = (uint64_t)band.cells[band.rows * cols - 1] - band.cells[cols - 1];
    for (size_t done = 1, rows; done < band.rows; done += rows) {
        rows = band.rows - done < 2 * KR_FLAT_ROWS ? band.rows - done : KR_FLAT_ROWS;
        const uint8_t *first = band.cells + done * cols;
        area += kr_surface_run(first, rows * cols, cols);
        walls += kr_surface_row_ends(first, rows, cols);
    }
    return kr_sum_lanes(area) + walls;
}
