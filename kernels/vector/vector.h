// The vector operations that kernels are written in. A kernel is written once, in a header; a file
// for each instruction set chooses that set's operations and compiles it.
//
// Arithmetic, logic and comparisons are the compiler's vector extensions. Each set adds:
//
//   kr_u64s kr_load_first(p, count)  `count` bytes, fewer than a vector or all of it, then zeros
//   kr_u64s kr_load_with_left(p, previous, &left)  also the vector at p - 1, whose first byte is
//                                    the last of `previous`
//   kr_u64s kr_load_pieces(p, pitch) a vector's pieces of 16 bytes, from `pitch` bytes apart
//   kr_u64s kr_zip_low(a, b), kr_zip_high(a, b)  in each piece, half the bytes of a and b in turn
//   uint64_t kr_zero_bits(p)         bit i says whether byte i of 64 is 0
//   uint64_t kr_first_zero_bits(p, count)  the same for 1 to 63 bytes
//   uint64_t kr_nonzero_lanes(v)     a bit for each lane
//   kr_u64s kr_lanes_before(v, previous)  each lane's neighbour below, the first from `previous`
//   kr_u64s kr_popcounts(v)          of each lane
//   kr_u64s kr_reversed(v)           the bits of each lane
//   kr_u64s kr_majority(a, b, c)     of each bit
//   kr_u64s kr_only_first(a, b, c)   the bits of a that are in neither b nor c
//   kr_u64s kr_all_three(a, b, c)    the bits that are in all
//   KR_THREE_INPUT_LOGIC             whether each of those three is one instruction
//   kr_u32s kr_min(a, b), kr_max(a, b)
//   kr_u64s kr_min_bytes(a, b)
//   void kr_store_flags(p, mask)     a byte of 0 or 1 for each 32-bit lane of zeros or ones
//   kr_tally kr_add_distances(t, a, b)  adds |a - b| over all bytes, up to KR_TALLY_ADDS times
//   kr_tally kr_add_both_distances(t, v, a, b)  from v to a and to b; counts as two of those
//   kr_u64s kr_tally_lanes(t)        lanes that add up to the tally
#pragma once

#if defined(KR_VECTOR_AVX512)
#include "kernels/vector/avx512.h"
#elif defined(KR_VECTOR_AVX2)
#include "kernels/vector/avx2.h"
#elif defined(KR_VECTOR_NEON)
#include "kernels/vector/neon.h"
#else
#include "kernels/vector/portable.h"
#endif

// Adds two masks to one binary digit of a count for each bit, and returns the carries.
KR_INLINE kr_u64s kr_carry_save(kr_u64s *bits, kr_u64s first, kr_u64s second) {
    kr_u64s carries = kr_majority(*bits, first, second);
    *bits ^= first ^ second;
    return carries;
}
