#include "kernels/donut/donut.h"
#include "kernels/search.h"

#include <math.h>

static double byte_table(kr_extent extent, int threads) {
    (void)threads;
    return kr_cell_count(extent) + KR_FIRST_DEQUE_CAPACITY * sizeof(kr_state);
}

static double byte_table_and_array(kr_extent extent, int threads) {
    (void)threads;
    return kr_cell_count(extent) * (1 + sizeof(kr_state));
}

static double bit_table_and_array(kr_extent extent, int threads) {
    (void)threads;
    return kr_cell_count(extent) * (0.125 + sizeof(kr_state)) + sizeof(uint64_t);
}

static double parent_table(kr_extent extent, int threads) {
    (void)threads;
    return extent.rows * extent.cols <= KR_MOST_UNITED_CELLS
               ? kr_cell_count(extent) * sizeof(uint32_t)
               : (double)INFINITY;
}

static double run_tables(kr_extent extent, int threads) {
    (void)threads;
    return (double)kr_donut_runs_memory(extent.cols);
}

static double sweeps(kr_extent extent, int threads) {
    return (double)kr_donut_shrink_memory(extent.rows, extent.cols, threads);
}

static double one_sweep(kr_extent extent, int threads) {
    (void)threads;
    return sweeps(extent, 1);
}

static double blocks(kr_extent extent, int threads) {
    (void)threads;
    return (double)kr_donut_batch_memory(extent.rows, extent.cols);
}

#define BATCH(isa)                                                                                 \
    { .grid = kr_donut_shrink_##isa, .grids = kr_donut_shrink_batch_##isa }

static const kr_variant variants[] = {
    {.name = "bfs-deque",
     .summary = "BFS with a growable deque, modulo wrap-around, a byte a visited cell",
     .method = "search",
     .kernels = {{.grid = kr_donut_bfs_deque}},
     .memory = byte_table,
     .work = kr_cell_count},
    {.name = "bfs-array",
     .summary = "the queue is one preallocated array",
     .method = "search",
     .parent = "bfs-deque",
     .kernels = {{.grid = kr_donut_bfs_array}},
     .memory = byte_table_and_array,
     .work = kr_cell_count},
    {.name = "bfs-bitset",
     .summary = "visited is a bitset",
     .method = "search",
     .parent = "bfs-array",
     .kernels = {{.grid = kr_donut_bfs_bitset}},
     .memory = bit_table_and_array,
     .work = kr_cell_count},
    {.name = "union-find",
     .summary = "union-find over cells, seams included",
     .method = "union-find",
     .kernels = {{.grid = kr_donut_union_find}},
     .memory = parent_table,
     .work = kr_cell_count},
    {.name = "runs",
     .summary = "bit-packed rows, union-find over runs",
     .method = "union-find",
     .kernels = {{.grid = kr_donut_runs}},
     .memory = run_tables,
     .work = kr_cell_count},
    {.name = "shrink",
     .summary = "vectorised shrinking, then the ends of the runs that are left",
     .method = "shrink",
     .vector = true,
     .kernels = KR_BY_ISA({.grid = kr_donut_shrink_portable}, {.grid = kr_donut_shrink_avx2},
                          {.grid = kr_donut_shrink_avx512}, {.grid = kr_donut_shrink_neon}),
     .stream = &kr_donut_stream,
     .memory = one_sweep,
     .work = kr_cell_count},
    {.name = "shrink-batch",
     .summary = "many small grids at once, one in each bit of a vector",
     .method = "shrink",
     .parent = "shrink",
     .batch_cols = 40,
     .vector = true,
     .kernels = KR_BY_ISA(BATCH(portable), BATCH(avx2), BATCH(avx512), BATCH(neon)),
     .memory = blocks,
     .work = kr_cell_count},
    {.name = "shrink-omp",
     .summary = "one grid across all threads",
     .method = "shrink",
     .parent = "shrink",
     .vector = true,
     .threaded = true,
     .kernels =
         KR_BY_ISA({.grid = kr_donut_shrink_omp_portable}, {.grid = kr_donut_shrink_omp_avx2},
                   {.grid = kr_donut_shrink_omp_avx512}, {.grid = kr_donut_shrink_omp_neon}),
     .memory = sweeps,
     .work = kr_cell_count},
};

const kr_variant_table kr_donut_variants = {variants, sizeof variants / sizeof *variants, "shrink",
                                            "shrink-batch"};
