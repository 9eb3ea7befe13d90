// Can three piles be made equal by moves that take X < Y to 2X and Y - X? Piles are at most
// KR_MAX_PILE, so their sum fits in 32 bits.
#pragma once

#include "kernels/variant.h"

kr_triples_kernel kr_stones_bfs_list, kr_stones_bfs_deque, kr_stones_bfs_array,
    kr_stones_bfs_bitset, kr_stones_gcd;

// These also check the piles: KR_BAD_ARGUMENT if one is too large.
kr_triples_kernel kr_stones_simd_portable, kr_stones_simd_avx2, kr_stones_simd_avx512,
    kr_stones_simd_neon;

// Entries in a table keyed by the largest and the smallest pile.
static inline uint64_t kr_stones_table_size(uint64_t sum) {
    return (sum + 1) * (sum / 3 + 1);
}

// At least the number of ways to split the sum into three piles, which is the integer nearest to
// (sum + 3)^2 / 12.
static inline uint64_t kr_stones_states(uint64_t sum) {
    return (sum + 3) * (sum + 3) / 12 + 1;
}
