// The method of edges.c in one pass, on a vector of stacks at a time.
#pragma once

#include "kernels/surface/surface.h"
#include "kernels/vector/vector.h"

// Sums that must be emptied every KR_TALLY_ADDS vectors.
typedef struct {
    kr_tally across, down;
    kr_u8s faces; // stacks that are not empty
} kr_surface_sums;

KR_INLINE kr_u64s kr_keep_last_bytes(size_t count) {
    kr_u8s from_end;
    for (int i = 0; i < KR_VECTOR_BYTES; i++) {
        from_end[i] = (uint8_t)(KR_VECTOR_BYTES - 1 - i);
    }
    return (kr_u64s)(from_end < (uint8_t)count);
}

KR_INLINE void kr_surface_add(kr_surface_sums *sums, kr_u64s stacks, kr_u64s beside,
                              kr_u64s above) {
    sums->across = kr_add_distances(sums->across, stacks, beside);
    sums->down = kr_add_distances(sums->down, stacks, above);
    sums->faces -= (kr_u8s)((kr_u8s)stacks != 0);
}

KR_INLINE kr_u64s kr_surface_lanes(kr_surface_sums sums) {
    kr_tally faces = kr_add_distances((kr_tally){0}, (kr_u64s)sums.faces, (kr_u64s){0});
    return kr_tally_lanes(sums.across) + kr_tally_lanes(sums.down) + 2 * kr_tally_lanes(faces);
}

// Rows that fit in one vector. The zeros after a row stand for the outside.
KR_INLINE uint64_t kr_surface_narrow_band(kr_grid band, const uint8_t *row_above) {
    kr_u64s area = {0};
    uint64_t left_wall = 0;
    kr_u64s above = kr_load_first(row_above, band.cols);
    for (size_t index = 0; index < band.rows; index++) {
        const uint8_t *row = band.cells + index * band.stride;
        kr_u64s stacks = kr_load_first(row, band.cols);
        kr_surface_sums sums = {0};
        kr_surface_add(&sums, stacks, kr_load_first(row + 1, band.cols - 1), above);
        area += kr_surface_lanes(sums);
        left_wall += row[0];
        above = stacks;
    }
    return kr_sum_lanes(area) + left_wall;
}

// Each cell but a row's first is compared with its left neighbour. A row's last vector overlaps
// the one before it, and what they share is masked out.
KR_INLINE uint64_t kr_surface_wide_band(kr_grid band, const uint8_t *above) {
    const size_t block = (size_t)KR_TALLY_ADDS * KR_VECTOR_BYTES;
    const size_t last = band.cols - KR_VECTOR_BYTES;
    const kr_u64s keep = kr_keep_last_bytes((band.cols - 2) % KR_VECTOR_BYTES + 1);
    kr_u64s area = {0};
    uint64_t ends = 0;
    for (size_t index = 0; index < band.rows; index++) {
        const uint8_t *row = band.cells + index * band.stride;
        for (size_t col = 1; col < last;) {
            size_t block_end = last - col < block ? last : col + block;
            kr_surface_sums sums = {0};
            for (; col < block_end; col += KR_VECTOR_BYTES) {
                kr_surface_add(&sums, kr_load(row + col), kr_load(row + col - 1),
                               kr_load(above + col));
            }
            area += kr_surface_lanes(sums);
        }
        kr_surface_sums sums = {0};
        kr_surface_add(&sums, kr_load(row + last) & keep, kr_load(row + last - 1) & keep,
                       kr_load(above + last) & keep);
        area += kr_surface_lanes(sums);
        int step = row[0] > above[0] ? row[0] - above[0] : above[0] - row[0];
        ends += (uint64_t)(row[0] + row[band.cols - 1] + step + (row[0] != 0 ? 2 : 0));
        above = row;
    }
    return kr_sum_lanes(area) + ends;
}

KR_INLINE uint64_t kr_surface_simd_band(const kr_grid *band, const uint8_t *above) {
    return band->cols <= KR_VECTOR_BYTES ? kr_surface_narrow_band(*band, above)
                                         : kr_surface_wide_band(*band, above);
}
