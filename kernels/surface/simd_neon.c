#define KR_VECTOR_NEON
#include "kernels/surface/batch.h"
#include "kernels/surface/simd.h"

uint64_t kr_surface_band_neon(const kr_grid *band, const uint8_t *above) {
    return kr_surface_simd_band(band, above);
}

kr_status kr_surface_simd_neon(const kr_context *context, const kr_grid *grid, uint64_t *area) {
    *area = kr_surface_in_stripes(context, kr_surface_band_neon, grid, 1);
    return KR_OK;
}

kr_status kr_surface_simd_omp_neon(const kr_context *context, const kr_grid *grid, uint64_t *area) {
    *area = kr_surface_in_stripes(context, kr_surface_band_neon, grid, context->threads);
    return KR_OK;
}

kr_status kr_surface_simd_batch_neon(const kr_context *context, const kr_grids *grids,
                                     uint64_t *areas) {
    return kr_surface_batch(kr_surface_simd_neon, context, *grids, areas);
}
