#include "kernels/surface/batch.h"
#include "kernels/surface/simd.h"

uint64_t kr_surface_band_portable(const kr_grid *band, const uint8_t *above) {
    return kr_surface_simd_band(band, above);
}

kr_status kr_surface_simd_portable(const kr_context *context, const kr_grid *grid, uint64_t *area) {
    *area = kr_surface_in_stripes(context, kr_surface_band_portable, grid, 1);
    return KR_OK;
}

kr_status kr_surface_simd_omp_portable(const kr_context *context, const kr_grid *grid,
                                       uint64_t *area) {
    *area = kr_surface_in_stripes(context, kr_surface_band_portable, grid, context->threads);
    return KR_OK;
}

kr_status kr_surface_simd_batch_portable(const kr_context *context, const kr_grids *grids,
                                         uint64_t *areas) {
    return kr_surface_batch(kr_surface_simd_portable, context, *grids, areas);
}
