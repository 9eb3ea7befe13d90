// vector.h's operations in 64-bit Arm's NEON.
#pragma once

#include "kernels/vector/unmasked.h"

#include <arm_neon.h>

typedef uint16x8_t kr_tally;

// NEON has no movemask: give each byte its bit's weight, and add neighbours three times.
KR_INLINE uint64_t kr_zero_bits(const uint8_t *bytes) {
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201)));
    uint8x16_t weighted[4];
    for (size_t i = 0; i < 4; i++) {
        weighted[i] = vandq_u8(vceqzq_u8(vld1q_u8(bytes + 16 * i)), weights);
    }
    uint8x16_t nibbles =
        vpaddq_u8(vpaddq_u8(weighted[0], weighted[1]), vpaddq_u8(weighted[2], weighted[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(nibbles, nibbles)), 0);
}

KR_INLINE kr_u64s kr_tally_lanes(kr_tally tally) {
    return (kr_u64s)vpaddlq_u32(vpaddlq_u16(tally));
}

KR_INLINE kr_u64s kr_popcounts(kr_u64s bits) {
    return kr_tally_lanes(vpaddlq_u8(vcntq_u8((uint8x16_t)bits)));
}

KR_INLINE kr_u64s kr_reversed(kr_u64s bits) {
    return (kr_u64s)vrev64q_u8(vrbitq_u8((uint8x16_t)bits));
}

KR_INLINE kr_u32s kr_min(kr_u32s a, kr_u32s b) {
    return (kr_u32s)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

KR_INLINE kr_u32s kr_max(kr_u32s a, kr_u32s b) {
    return (kr_u32s)vmaxq_u32((uint32x4_t)a, (uint32x4_t)b);
}

KR_INLINE void kr_store_flags(uint8_t *to, kr_u32s mask) {
    uint16x4_t halves = vshrn_n_u32((uint32x4_t)mask, 16);
    uint8x8_t flags = vshr_n_u8(vmovn_u16(vcombine_u16(halves, halves)), 7);
    memcpy(to, &flags, 4);
}

KR_INLINE kr_tally kr_add_distances(kr_tally tally, kr_u64s a, kr_u64s b) {
    return vpadalq_u8(tally, vabdq_u8((uint8x16_t)a, (uint8x16_t)b));
}

KR_INLINE kr_u64s kr_load_pieces(const uint8_t *from, size_t pitch) {
    (void)pitch;
    return kr_load(from);
}

KR_INLINE kr_u64s kr_zip_low(kr_u64s a, kr_u64s b) {
    return (kr_u64s)vzip1q_u8((uint8x16_t)a, (uint8x16_t)b);
}

KR_INLINE kr_u64s kr_zip_high(kr_u64s a, kr_u64s b) {
    return (kr_u64s)vzip2q_u8((uint8x16_t)a, (uint8x16_t)b);
}

KR_INLINE uint64_t kr_nonzero_lanes(kr_u64s vector) {
    return (vector[0] != 0) | (uint64_t)(vector[1] != 0) << 1;
}

KR_INLINE kr_u64s kr_lanes_before(kr_u64s vector, kr_u64s previous) {
    return (kr_u64s){previous[1], vector[0]};
}

KR_INLINE kr_u64s kr_min_bytes(kr_u64s a, kr_u64s b) {
    return (kr_u64s)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
}

KR_INLINE kr_tally kr_add_both_distances(kr_tally tally, kr_u64s from, kr_u64s a, kr_u64s b) {
    return tally + kr_add_distances(kr_add_distances((kr_tally){0}, from, a), from, b);
}
