// vector.h's operations in AVX2.
#pragma once

#include "kernels/vector/unmasked.h"

#include <immintrin.h>

typedef kr_u32s kr_tally;

KR_INLINE uint64_t kr_zero_bits(const uint8_t *bytes) {
    uint32_t low = (uint32_t)_mm256_movemask_epi8((__m256i)((kr_u8s)kr_load(bytes) == 0));
    uint32_t high = (uint32_t)_mm256_movemask_epi8((__m256i)((kr_u8s)kr_load(bytes + 32) == 0));
    return low | (uint64_t)high << 32;
}

// Looks up 4 + count for a byte's low nibble and 4 - count for its high one; their distance is the
// byte's count, and psadbw adds those up.
KR_INLINE kr_u64s kr_popcounts(kr_u64s bits) {
    const __m256i plus =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(4, 5, 5, 6, 5, 6, 6, 7, 5, 6, 6, 7, 6, 7, 7, 8));
    const __m256i minus = (__m256i)(8 - (kr_u8s)plus);
    return (kr_u64s)_mm256_sad_epu8(
        _mm256_shuffle_epi8(plus, (__m256i)((kr_u8s)bits & 15)),
        _mm256_shuffle_epi8(minus, (__m256i)((kr_u8s)(bits >> 4) & 15)));
}

KR_INLINE kr_u64s kr_reversed(kr_u64s bits) {
    const __m256i nibbles = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15));
    const __m256i bytes = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
    __m256i high = _mm256_shuffle_epi8(nibbles << 4, (__m256i)((kr_u8s)bits & 15));
    __m256i low = _mm256_shuffle_epi8(nibbles, (__m256i)((kr_u8s)(bits >> 4) & 15));
    return (kr_u64s)_mm256_shuffle_epi8(high | low, bytes);
}

KR_INLINE kr_u32s kr_min(kr_u32s a, kr_u32s b) {
    return (kr_u32s)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

KR_INLINE kr_u32s kr_max(kr_u32s a, kr_u32s b) {
    return (kr_u32s)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

KR_INLINE void kr_store_flags(uint8_t *to, kr_u32s mask) {
    __m128i halves = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)mask),
                                     _mm256_extracti128_si256((__m256i)mask, 1));
    _mm_storeu_si64(to, _mm_abs_epi8(_mm_packs_epi16(halves, halves)));
}

KR_INLINE kr_tally kr_add_distances(kr_tally tally, kr_u64s a, kr_u64s b) {
    tally += (kr_tally)_mm256_sad_epu8((__m256i)a, (__m256i)b);
    // Makes gcc add each sum at once. It would hold them all back, and run out of registers.
    __asm__("" : "+x"(tally));
    return tally;
}

KR_INLINE kr_u64s kr_tally_lanes(kr_tally tally) {
    return ((kr_u64s)tally & UINT32_MAX) + ((kr_u64s)tally >> 32);
}

KR_INLINE kr_u64s kr_load_pieces(const uint8_t *from, size_t pitch) {
    return (kr_u64s)_mm256_loadu2_m128i((const void *)(from + pitch), (const void *)from);
}

KR_INLINE kr_u64s kr_zip_low(kr_u64s a, kr_u64s b) {
    return (kr_u64s)_mm256_unpacklo_epi8((__m256i)a, (__m256i)b);
}

KR_INLINE kr_u64s kr_zip_high(kr_u64s a, kr_u64s b) {
    return (kr_u64s)_mm256_unpackhi_epi8((__m256i)a, (__m256i)b);
}

KR_INLINE uint64_t kr_nonzero_lanes(kr_u64s vector) {
    return (uint64_t)_mm256_movemask_pd((__m256d)(vector == 0)) ^ 0xF;
}

KR_INLINE kr_u64s kr_lanes_before(kr_u64s vector, kr_u64s previous) {
    __m256i between = _mm256_permute2x128_si256((__m256i)previous, (__m256i)vector, 0x21);
    return (kr_u64s)_mm256_alignr_epi8((__m256i)vector, between, 8);
}

KR_INLINE kr_u64s kr_min_bytes(kr_u64s a, kr_u64s b) {
    return (kr_u64s)_mm256_min_epu8((__m256i)a, (__m256i)b);
}

// One shuffle gathers both sums, which leaves more of the adders' time to psadbw.
KR_INLINE kr_tally kr_add_both_distances(kr_tally tally, kr_u64s from, kr_u64s a, kr_u64s b) {
    __m256 first = (__m256)_mm256_sad_epu8((__m256i)from, (__m256i)a);
    __m256 second = (__m256)_mm256_sad_epu8((__m256i)from, (__m256i)b);
    tally += (kr_tally)_mm256_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0));
    __asm__("" : "+x"(tally)); // as above
    return tally;
}
