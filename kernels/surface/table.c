#include "kernels/surface/surface.h"

#define BATCH(isa)                                                                                 \
    { .grid = kr_surface_simd_##isa, .grids = kr_surface_simd_batch_##isa }

static const kr_variant variants[] = {
    {.name = "neighbours",
     .summary = "four neighbours a cell, through direction tables with bounds checks",
     .method = "neighbours",
     .kernels = {{.grid = kr_surface_neighbours}},
     .memory = kr_no_memory,
     .work = kr_cell_count},
    {.name = "edges",
     .summary = "absolute differences to the right and downward, in plain C",
     .method = "edges",
     .kernels = {{.grid = kr_surface_edges}},
     .memory = kr_no_memory,
     .work = kr_cell_count},
    {.name = "simd",
     .summary = "the same in vector instructions",
     .method = "edges",
     .parent = "edges",
     .vector = true,
     .kernels = KR_BY_ISA({.grid = kr_surface_simd_portable}, {.grid = kr_surface_simd_avx2},
                          {.grid = kr_surface_simd_avx512}, {.grid = kr_surface_simd_neon}),
     .stream = &kr_surface_stream,
     .memory = kr_no_memory,
     .work = kr_cell_count},
    {.name = "simd-batch",
     .summary = "many small grids at once",
     .method = "edges",
     .parent = "simd",
     .batch_cols = 64,
     .vector = true,
     .kernels = KR_BY_ISA(BATCH(portable), BATCH(avx2), BATCH(avx512), BATCH(neon)),
     .memory = kr_no_memory,
     .work = kr_cell_count},
    {.name = "simd-omp",
     .summary = "one grid across all threads",
     .method = "edges",
     .parent = "simd",
     .vector = true,
     .threaded = true,
     .kernels =
         KR_BY_ISA({.grid = kr_surface_simd_omp_portable}, {.grid = kr_surface_simd_omp_avx2},
                   {.grid = kr_surface_simd_omp_avx512}, {.grid = kr_surface_simd_omp_neon}),
     .memory = kr_no_memory,
     .work = kr_cell_count},
};

const kr_variant_table kr_surface_variants = {variants, sizeof variants / sizeof *variants, "simd",
                                              "simd-batch"};
