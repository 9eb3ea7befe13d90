// vector.h's operations for any CPU, without intrinsics.
#pragma once

#include "kernels/vector/unmasked.h"

typedef uint16_t kr_tally __attribute__((vector_size(KR_VECTOR_BYTES)));

// Gives each byte its bit's weight, and ORs each eight together, two vectors at a time.
KR_INLINE uint64_t kr_zero_bits(const uint8_t *bytes) {
    const kr_u8s weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    kr_u32s eights[2];
    for (size_t half = 0; half < 2; half++, bytes += 32) {
        const kr_u32s a = (kr_u32s)((kr_u8s)((kr_u8s)kr_load(bytes) == 0) & weights);
        const kr_u32s b = (kr_u32s)((kr_u8s)((kr_u8s)kr_load(bytes + 16) == 0) & weights);
        eights[half] = (kr_u32s){a[0], a[2], b[0], b[2]} | (kr_u32s){a[1], a[3], b[1], b[3]};
        eights[half] |= eights[half] >> 16;
        eights[half] = (eights[half] | eights[half] >> 8) & 0xFF;
    }
    const kr_u32s a = eights[0], b = eights[1];
    const kr_u32s pairs = (kr_u32s){a[0], a[2], b[0], b[2]} | (kr_u32s){a[1], a[3], b[1], b[3]}
                                                                  << 8;
    const kr_u32s halves = (kr_u32s){pairs[0], pairs[2], pairs[0], pairs[2]} |
                           (kr_u32s){pairs[1], pairs[3], pairs[1], pairs[3]} << 16;
    return halves[0] | (uint64_t)halves[1] << 32;
}

KR_INLINE kr_u64s kr_tally_lanes(kr_tally tally) {
    kr_u64s pairs = (kr_u64s)(((kr_u32s)tally & 0xFFFF) + ((kr_u32s)tally >> 16));
    return (pairs & UINT32_MAX) + (pairs >> 32);
}

KR_INLINE kr_u64s kr_popcounts(kr_u64s bits) {
    bits -= (bits >> 1) & (KR_EACH_BYTE * 0x55);
    bits = (bits & (KR_EACH_BYTE * 0x33)) + ((bits >> 2) & (KR_EACH_BYTE * 0x33));
    bits = (bits + (bits >> 4)) & (KR_EACH_BYTE * 0x0F);
    bits += bits >> 8;
    bits += bits >> 16;
    return (bits + (bits >> 32)) & 0xFF;
}

KR_INLINE kr_u64s kr_reversed(kr_u64s bits) {
    bits = (kr_u64s){__builtin_bswap64(bits[0]), __builtin_bswap64(bits[1])};
    bits = ((bits >> 4) & (KR_EACH_BYTE * 0x0F)) | (bits & (KR_EACH_BYTE * 0x0F)) << 4;
    bits = ((bits >> 2) & (KR_EACH_BYTE * 0x33)) | (bits & (KR_EACH_BYTE * 0x33)) << 2;
    return ((bits >> 1) & (KR_EACH_BYTE * 0x55)) | (bits & (KR_EACH_BYTE * 0x55)) << 1;
}

KR_INLINE kr_u32s kr_min(kr_u32s a, kr_u32s b) {
    return b ^ ((a ^ b) & (kr_u32s)(a < b));
}

KR_INLINE kr_u32s kr_max(kr_u32s a, kr_u32s b) {
    return a ^ ((a ^ b) & (kr_u32s)(a < b));
}

KR_INLINE void kr_store_flags(uint8_t *to, kr_u32s mask) {
    for (size_t lane = 0; lane < sizeof mask / sizeof mask[0]; lane++) {
        to[lane] = mask[lane] & 1;
    }
}

KR_INLINE kr_tally kr_add_distances(kr_tally tally, kr_u64s a, kr_u64s b) {
    kr_u8s negate = (kr_u8s)((kr_u8s)a <= (kr_u8s)b);
    kr_tally distances = (kr_tally)((((kr_u8s)a - (kr_u8s)b) ^ negate) - negate);
    return tally + (distances & 0xFF) + (distances >> 8);
}

KR_INLINE kr_u64s kr_load_pieces(const uint8_t *from, size_t pitch) {
    (void)pitch;
    return kr_load(from);
}

// Compilers know this for one shuffle.
KR_INLINE kr_u8s kr_zip_from(kr_u8s a, kr_u8s b, size_t i) {
    return (kr_u8s){a[i],     b[i],     a[i + 1], b[i + 1], a[i + 2], b[i + 2], a[i + 3], b[i + 3],
                    a[i + 4], b[i + 4], a[i + 5], b[i + 5], a[i + 6], b[i + 6], a[i + 7], b[i + 7]};
}

KR_INLINE kr_u64s kr_zip_low(kr_u64s a, kr_u64s b) {
    return (kr_u64s)kr_zip_from((kr_u8s)a, (kr_u8s)b, 0);
}

KR_INLINE kr_u64s kr_zip_high(kr_u64s a, kr_u64s b) {
    return (kr_u64s)kr_zip_from((kr_u8s)a, (kr_u8s)b, 8);
}

KR_INLINE uint64_t kr_nonzero_lanes(kr_u64s vector) {
    return (vector[0] != 0) | (uint64_t)(vector[1] != 0) << 1;
}

KR_INLINE kr_u64s kr_lanes_before(kr_u64s vector, kr_u64s previous) {
    return (kr_u64s){previous[1], vector[0]};
}

KR_INLINE kr_u64s kr_min_bytes(kr_u64s a, kr_u64s b) {
    uint8_t least[KR_VECTOR_BYTES], other[KR_VECTOR_BYTES];
    kr_store(least, a);
    kr_store(other, b);
    for (int i = 0; i < KR_VECTOR_BYTES; i++) {
        least[i] = least[i] < other[i] ? least[i] : other[i];
    }
    return kr_load(least);
}

KR_INLINE kr_tally kr_add_both_distances(kr_tally tally, kr_u64s from, kr_u64s a, kr_u64s b) {
    return tally + kr_add_distances(kr_add_distances((kr_tally){0}, from, a), from, b);
}
