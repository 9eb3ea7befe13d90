// How many 4-connected regions of land, which is 0, are in a grid that wraps at all four edges?
#pragma once

#include "kernels/variant.h"

kr_grid_kernel kr_donut_bfs_deque, kr_donut_bfs_array, kr_donut_bfs_bitset, kr_donut_union_find,
    kr_donut_runs;
kr_grid_kernel kr_donut_shrink_portable, kr_donut_shrink_avx2, kr_donut_shrink_avx512,
    kr_donut_shrink_neon;
kr_grid_kernel kr_donut_shrink_omp_portable, kr_donut_shrink_omp_avx2, kr_donut_shrink_omp_avx512,
    kr_donut_shrink_omp_neon;
kr_grids_kernel kr_donut_shrink_batch_portable, kr_donut_shrink_batch_avx2,
    kr_donut_shrink_batch_avx512, kr_donut_shrink_batch_neon;

extern const kr_stream kr_donut_stream;

// union-find numbers cells in 32 bits. Beyond that it has no table, and says KR_NO_MEMORY.
#define KR_MOST_UNITED_CELLS (UINT64_C(1) << 32)

size_t kr_donut_runs_memory(size_t cols);
size_t kr_donut_shrink_memory(size_t rows, size_t cols, int threads);
size_t kr_donut_batch_memory(size_t rows, size_t cols);
