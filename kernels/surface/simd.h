// The method of edges.c in one pass, on a vector of stacks at a time.
#pragma once

#include "kernels/surface/flat.h"
#include "kernels/surface/rows.h"

// Each of flat.h's streams keeps a row in cache, and starts by reading one more.
KR_INLINE bool kr_is_worth_flattening(const kr_grid *band) {
    enum { MOST_COLS = 32768, LEAST_ROWS = 6 * KR_FLAT_STREAMS };
    const size_t size = (band->rows - 1) * band->cols;
    if (band->stride != band->cols || band->cols > MOST_COLS || size < KR_VECTOR_BYTES) {
        return false;
    }
    return size < KR_FLAT_STREAMS * KR_LEAST_STREAM_BYTES || band->rows >= LEAST_ROWS;
}

KR_INLINE uint64_t kr_surface_simd_band(const kr_grid *band, const uint8_t *above) {
    const bool flat = kr_is_worth_flattening(band);
    const kr_grid by_rows = {band->cells, flat ? 1 : band->rows, band->cols, band->stride};
    uint64_t area = band->cols <= KR_VECTOR_BYTES ? kr_surface_narrow_band(by_rows, above)
                                                  : kr_surface_wide_band(by_rows, above);
    return flat ? area + kr_surface_flat_rows(*band) : area;
}
