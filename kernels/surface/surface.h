// The surface area of stacks of unit cubes, underside included.
#pragma once

#include "kernels/variant.h"

kr_grid_kernel kr_surface_neighbours, kr_surface_edges;
kr_grid_kernel kr_surface_simd_portable, kr_surface_simd_avx2, kr_surface_simd_avx512,
    kr_surface_simd_neon;
kr_grid_kernel kr_surface_simd_omp_portable, kr_surface_simd_omp_avx2, kr_surface_simd_omp_avx512,
    kr_surface_simd_omp_neon;
kr_grids_kernel kr_surface_simd_batch_portable, kr_surface_simd_batch_avx2,
    kr_surface_simd_batch_avx512, kr_surface_simd_batch_neon;

extern const kr_stream kr_surface_stream;

// The area of a band's tops, undersides and sides, and of the steps between each row and the row
// before it, which for the first is `above`.
typedef uint64_t kr_surface_band(const kr_grid *band, const uint8_t *above);
kr_surface_band kr_surface_band_portable, kr_surface_band_avx2, kr_surface_band_avx512,
    kr_surface_band_neon;

// The whole area, in a stripe of rows for each thread.
uint64_t kr_surface_in_stripes(const kr_context *context, kr_surface_band *band_area,
                               const kr_grid *grid, int threads);

// The area of the wall that the first or the last row shows to the outside.
static inline uint64_t kr_surface_wall(const uint8_t *row, size_t cols) {
    uint32_t area = 0; // 255 * KR_MAX_SIDE fits
    for (size_t col = 0; col < cols; col++) {
        area += row[col];
    }
    return area;
}
