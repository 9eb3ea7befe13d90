// The area of a band row by row, for any stride.
#pragma once

#include "kernels/bits.h"
#include "kernels/prefetch.h"
#include "kernels/surface/surface.h"
#include "kernels/vector/vector.h"

// Sums that must be emptied every KR_SUMMED_VECTORS vectors, a number that fits a byte.
enum { KR_SUMMED_VECTORS = KR_TALLY_ADDS / 2 };
typedef struct {
    kr_tally steps;
    kr_u8s tops; // in each byte's place
} kr_surface_sums;

KR_INLINE kr_u64s kr_keep_last_bytes(size_t count) {
    kr_u8s from_end;
#pragma GCC unroll 64
    for (int i = 0; i < KR_VECTOR_BYTES; i++) {
        from_end[i] = (uint8_t)(KR_VECTOR_BYTES - 1 - i);
    }
    return (kr_u64s)(from_end < (uint8_t)count);
}

KR_INLINE void kr_surface_add(kr_surface_sums *sums, kr_u64s stacks, kr_u64s beside,
                              kr_u64s above) {
    sums->steps = kr_add_both_distances(sums->steps, stacks, beside, above);
    sums->tops += (kr_u8s)kr_min_bytes(stacks, (kr_u64s){0} + KR_EACH_BYTE);
}

KR_INLINE kr_u64s kr_surface_lanes(kr_surface_sums sums) {
    kr_tally faces = kr_add_distances((kr_tally){0}, (kr_u64s)sums.tops, (kr_u64s){0});
    return kr_tally_lanes(sums.steps) + 2 * kr_tally_lanes(faces);
}

// Rows that fit in one vector. The zeros after a row stand for the outside. Where rows follow each
// other without gaps, all but the last few can be loaded whole and masked, which is faster.
KR_INLINE uint64_t kr_surface_narrow_band(kr_grid band, const uint8_t *row_above) {
    const kr_u64s in_row = ~kr_keep_last_bytes(KR_VECTOR_BYTES - band.cols);
    const kr_u64s has_right = ~kr_keep_last_bytes(KR_VECTOR_BYTES - band.cols + 1);
    const size_t readable = band.stride == band.cols ? band.rows * band.cols : 0;
    kr_u64s area = {0};
    kr_surface_sums sums = {0};
    uint64_t left_wall = 0;
    kr_u64s above = kr_load_first(row_above, band.cols);
    size_t summed = 0;
    for (size_t index = 0; index < band.rows; index++) {
        const uint8_t *row = band.cells + index * band.stride;
        bool whole = index * band.stride + KR_VECTOR_BYTES < readable;
        kr_u64s stacks = whole ? kr_load(row) & in_row : kr_load_first(row, band.cols);
        kr_u64s right =
            whole ? kr_load(row + 1) & has_right : kr_load_first(row + 1, band.cols - 1);
        kr_surface_add(&sums, stacks, right, above);
        if (++summed == KR_SUMMED_VECTORS) {
            summed = 0;
            area += kr_surface_lanes(sums);
            sums = (kr_surface_sums){0};
        }
        left_wall += row[0];
        above = stacks;
    }
    return kr_sum_lanes(area + kr_surface_lanes(sums)) + left_wall;
}

// Rows that are read side by side: each is the next one's row above, and memory delivers several
// streams faster than one. With the row above the first, they fit a cache set of eight ways, which
// they all share when the stride is a power of two.
enum { KR_ROWS_AT_ONCE = 7 };

// How far ahead of a column to prefetch: further along its row, or else in the rows that come next.
// Some CPUs bring such lines to the first-level cache too. At a stride of whole pages they would
// fall into the set that the rows being read have filled, so they are moved half a page on.
KR_INLINE size_t kr_distance_ahead(kr_grid rows, size_t col) {
    enum { PAGE = 4096 };
    enum { MOST_BYTES = 16384 }; // times KR_ROWS_AT_ONCE, it fits any second-level cache
    const size_t along = rows.cols < MOST_BYTES ? rows.cols : MOST_BYTES;
    const size_t ahead =
        col + along < rows.cols ? along : rows.rows * rows.stride + along - rows.cols;
    return ahead + (rows.stride % PAGE == 0 && ahead % PAGE == 0 ? PAGE / 2 : 0);
}

// The first `end` columns of some rows, in whole vectors. Each stack is compared with the one to
// its right.
KR_INLINE kr_u64s kr_surface_vectors(kr_grid rows, const uint8_t *row_above, size_t end) {
    const size_t block = KR_SUMMED_VECTORS / rows.rows * KR_VECTOR_BYTES;
    kr_u64s area = {0};
    for (size_t col = 0; col < end;) {
        size_t block_end = end - col < block ? end : col + block;
        const size_t ahead = kr_distance_ahead(rows, col);
        kr_surface_sums sums = {0};
        for (; col < block_end; col += KR_VECTOR_BYTES) {
            kr_u64s above = kr_load(row_above + col);
#pragma GCC unroll 8
            for (size_t row = 0; row < rows.rows; row++) {
                const uint8_t *at = rows.cells + row * rows.stride + col;
                kr_prefetch_later((uintptr_t)at + ahead);
                kr_u64s stacks = kr_load(at);
                kr_surface_add(&sums, stacks, kr_load(at + 1), above);
                above = stacks;
            }
        }
        area += kr_surface_lanes(sums);
    }
    return area;
}

// A row's last vector overlaps the one before it, and what they share is masked out. Its stacks are
// compared with the ones to their left, except the first, whose left edge is counted already.
KR_INLINE kr_u64s kr_surface_rows(kr_grid rows, const uint8_t *row_above) {
    const size_t last = rows.cols - KR_VECTOR_BYTES;
    const size_t rest = (rows.cols - 1) % KR_VECTOR_BYTES + 1;
    const kr_u64s fresh = kr_keep_last_bytes(rest);
    const kr_u64s inner = kr_keep_last_bytes(rest - 1);
    kr_u64s area = kr_surface_vectors(rows, row_above, last);
    kr_surface_sums sums = {0};
    uint64_t walls = 0;
    kr_u64s above = kr_load(row_above + last) & fresh;
    for (size_t index = 0; index < rows.rows; index++) {
        const uint8_t *row = rows.cells + index * rows.stride;
        kr_u64s stacks = kr_load(row + last) & fresh;
        kr_surface_add(&sums, stacks, (kr_load(row + last - 1) & inner) | (stacks & ~inner), above);
        walls += (uint64_t)row[0] + row[rows.cols - 1];
        above = stacks;
    }
    return area + kr_surface_lanes(sums) + (kr_u64s){walls};
}

KR_INLINE uint64_t kr_surface_wide_band(kr_grid band, const uint8_t *above) {
    kr_u64s area = {0};
    size_t done = 0;
    for (; band.rows - done >= KR_ROWS_AT_ONCE; done += KR_ROWS_AT_ONCE) {
        const uint8_t *first = band.cells + done * band.stride;
        area += kr_surface_rows((kr_grid){first, KR_ROWS_AT_ONCE, band.cols, band.stride}, above);
        above = first + (KR_ROWS_AT_ONCE - 1) * band.stride;
    }
    for (; done < band.rows; done++) {
        const uint8_t *row = band.cells + done * band.stride;
        area += kr_surface_rows((kr_grid){row, 1, band.cols, band.stride}, above);
        above = row;
    }
    return kr_sum_lanes(area);
}
