#define KR_VECTOR_AVX512
#include "kernels/donut/donut.h"
#include "kernels/donut/shrink/band.h"
#include "kernels/donut/shrink/batch.h"
#include "kernels/donut/shrink/few.h"
#include "kernels/donut/shrink/pack.h"
#include "kernels/donut/shrink/small.h"
#include "kernels/donut/shrink/sweep.h"
#include "kernels/donut/shrink/tiles.h"
#include "kernels/donut/shrink/trace.h"

const kr_sweep_code kr_sweep_avx512 = {
    kr_pack,       kr_shrink_band,   kr_trace,          kr_count_turns,  kr_shrink_small,
    kr_peel_small, kr_peel_in_tiles, kr_count_few_runs, kr_shrink_block, KR_BLOCK_GRIDS};

kr_status kr_donut_shrink_avx512(const kr_context *context, const kr_grid *grid,
                                 uint64_t *regions) {
    return kr_donut_shrink(&kr_sweep_avx512, context, grid, 1, regions);
}

kr_status kr_donut_shrink_omp_avx512(const kr_context *context, const kr_grid *grid,
                                     uint64_t *regions) {
    return kr_donut_shrink(&kr_sweep_avx512, context, grid, context->threads, regions);
}

kr_status kr_donut_shrink_batch_avx512(const kr_context *context, const kr_grids *grids,
                                       uint64_t *regions) {
    return kr_donut_shrink_batch(&kr_sweep_avx512, context, grids, regions);
}
