#include "kernels/search.h"
#include "kernels/stones/stones.h"

static double table_size(kr_extent extent) {
    return (double)kr_stones_table_size(extent.stones);
}

static double queue_bytes(kr_extent extent) {
    return (double)kr_stones_states(extent.stones) * sizeof(kr_state);
}

static double byte_table(kr_extent extent, int threads) {
    (void)threads;
    return table_size(extent) + KR_FIRST_DEQUE_CAPACITY * sizeof(kr_state);
}

static double byte_table_and_array(kr_extent extent, int threads) {
    (void)threads;
    return table_size(extent) + queue_bytes(extent);
}

static double bit_table_and_array(kr_extent extent, int threads) {
    (void)threads;
    return table_size(extent) / 8 + sizeof(uint64_t) + queue_bytes(extent);
}

static double constant_work(kr_extent extent) {
    (void)extent;
    return 1;
}

static const kr_variant variants[] = {
    {.name = "bfs-list",
     .summary = "BFS with a linked-list queue and a byte table of states",
     .method = "search",
     .kernels = {{.triples = kr_stones_bfs_list}},
     .memory = byte_table,
     .work = table_size},
    {.name = "bfs-deque",
     .summary = "the queue is a growable deque",
     .method = "search",
     .parent = "bfs-list",
     .kernels = {{.triples = kr_stones_bfs_deque}},
     .memory = byte_table,
     .work = table_size},
    {.name = "bfs-array",
     .summary = "the queue is one preallocated array",
     .method = "search",
     .parent = "bfs-deque",
     .kernels = {{.triples = kr_stones_bfs_array}},
     .memory = byte_table_and_array,
     .work = table_size},
    {.name = "bfs-bitset",
     .summary = "visited is a bitset",
     .method = "search",
     .parent = "bfs-array",
     .kernels = {{.triples = kr_stones_bfs_bitset}},
     .memory = bit_table_and_array,
     .work = table_size},
    {.name = "gcd",
     .summary = "the closed form, with Euclid's algorithm",
     .method = "gcd",
     .kernels = {{.triples = kr_stones_gcd}},
     .memory = kr_no_memory,
     .work = constant_work},
    {.name = "simd",
     .summary = "the closed form without division, many triples at once",
     .method = "inverse",
     .parent = "gcd",
     .vector = true,
     .kernels = KR_BY_ISA({.triples = kr_stones_simd_portable}, {.triples = kr_stones_simd_avx2},
                          {.triples = kr_stones_simd_avx512}, {.triples = kr_stones_simd_neon}),
     .memory = kr_no_memory,
     .work = constant_work},
};

const kr_variant_table kr_stones_variants = {variants, sizeof variants / sizeof *variants, "simd",
                                             NULL};
