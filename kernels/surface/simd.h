// The method of edges.c in one pass, on a vector of stacks at a time.
#pragma once

#include "kernels/surface/flat.h"
#include "kernels/surface/rows.h"

// A flat run takes a while to set up. It pays soonest where a row leaves half a vector empty, and
// never where a row is just one vector. Each of its streams keeps a row in cache. With AVX2 the
// second level will do, since long streams come from memory faster than rows side by side.
KR_INLINE bool kr_is_worth_flattening(const kr_grid *band) {
    enum { MOST_COLS = KR_VECTOR_BYTES == 32 ? 32768 : 4000, LEAST_ROWS = 32 };
    const size_t cols = band->cols;
    if (band->stride != cols || cols > MOST_COLS || cols == KR_VECTOR_BYTES ||
        (band->rows - 1) * cols < KR_VECTOR_BYTES) {
        return false;
    }
    return band->rows >= LEAST_ROWS || cols <= KR_VECTOR_BYTES / 2;
}

KR_INLINE uint64_t kr_surface_simd_band(const kr_grid *band, const uint8_t *above) {
    const bool flat = kr_is_worth_flattening(band);
    const kr_grid by_rows = {band->cells, flat ? 1 : band->rows, band->cols, band->stride};
    uint64_t area = band->cols <= KR_VECTOR_BYTES ? kr_surface_narrow_band(by_rows, above)
                                                  : kr_surface_wide_band(by_rows, above);
    return flat ? area + kr_surface_flat_rows(*band) : area;
}
