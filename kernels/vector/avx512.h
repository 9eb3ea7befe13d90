// vector.h's operations in AVX-512 F, BW, DQ and VL.
#pragma once

#include "kernels/vector/types.h"

#include <immintrin.h>

typedef kr_u64s kr_tally;

enum { KR_THREE_INPUT_LOGIC = 1 };

KR_INLINE kr_u64s kr_load_first(const uint8_t *from, size_t count) {
    return (kr_u64s)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, (unsigned)count), from);
}

// Every unaligned load spans two cache lines, and costs more than these two shuffles.
KR_INLINE kr_u64s kr_load_with_left(const uint8_t *from, kr_u64s previous, kr_u64s *left) {
    __m512i here = (__m512i)kr_load(from);
    __asm__("" : "+v"(here)); // gcc would load it again for each use
    *left = (kr_u64s)_mm512_alignr_epi8(here, _mm512_alignr_epi64(here, (__m512i)previous, 6), 15);
    return (kr_u64s)here;
}

KR_INLINE uint64_t kr_zero_bits(const uint8_t *bytes) {
    return _mm512_cmpeq_epi8_mask(_mm512_setzero_si512(), (__m512i)kr_load(bytes));
}

KR_INLINE uint64_t kr_first_zero_bits(const uint8_t *bytes, size_t count) {
    __m512i loaded = (__m512i)kr_load_first(bytes, count);
    return _bzhi_u64(_mm512_testn_epi8_mask(loaded, loaded), (unsigned)count);
}

// As in avx2.h.
KR_INLINE kr_u64s kr_popcounts(kr_u64s bits) {
    const __m512i plus =
        _mm512_broadcast_i32x4(_mm_setr_epi8(4, 5, 5, 6, 5, 6, 6, 7, 5, 6, 6, 7, 6, 7, 7, 8));
    const __m512i minus = (__m512i)(8 - (kr_u8s)plus);
    return (kr_u64s)_mm512_sad_epu8(
        _mm512_shuffle_epi8(plus, (__m512i)((kr_u8s)bits & 15)),
        _mm512_shuffle_epi8(minus, (__m512i)((kr_u8s)(bits >> 4) & 15)));
}

KR_INLINE kr_u64s kr_majority(kr_u64s a, kr_u64s b, kr_u64s c) {
    enum { TWO_OR_THREE_SET = 0xE8 };
    return (kr_u64s)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, TWO_OR_THREE_SET);
}

KR_INLINE kr_u64s kr_only_first(kr_u64s a, kr_u64s b, kr_u64s c) {
    enum { ONLY_FIRST_SET = 0x10 };
    return (kr_u64s)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, ONLY_FIRST_SET);
}

KR_INLINE kr_u64s kr_reversed(kr_u64s bits) {
    const __m512i nibbles =
        _mm512_broadcast_i32x4(_mm_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15));
    const __m512i bytes =
        _mm512_broadcast_i32x4(_mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
    __m512i high = _mm512_shuffle_epi8(nibbles << 4, (__m512i)((kr_u8s)bits & 15));
    __m512i low = _mm512_shuffle_epi8(nibbles, (__m512i)((kr_u8s)(bits >> 4) & 15));
    return (kr_u64s)_mm512_shuffle_epi8(high | low, bytes);
}

KR_INLINE kr_u64s kr_all_three(kr_u64s a, kr_u64s b, kr_u64s c) {
    enum { ALL_SET = 0x80 };
    return (kr_u64s)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, ALL_SET);
}

KR_INLINE kr_u32s kr_min(kr_u32s a, kr_u32s b) {
    return (kr_u32s)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

KR_INLINE kr_u32s kr_max(kr_u32s a, kr_u32s b) {
    return (kr_u32s)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

KR_INLINE void kr_store_flags(uint8_t *to, kr_u32s mask) {
    __m128i flags = _mm_abs_epi8(_mm512_cvtepi32_epi8((__m512i)mask));
    memcpy(to, &flags, sizeof flags);
}

KR_INLINE kr_tally kr_add_distances(kr_tally tally, kr_u64s a, kr_u64s b) {
    return tally + (kr_u64s)_mm512_sad_epu8((__m512i)a, (__m512i)b);
}

KR_INLINE kr_u64s kr_tally_lanes(kr_tally tally) {
    return tally;
}

KR_INLINE kr_u64s kr_load_pieces(const uint8_t *from, size_t pitch) {
    __m256i low = _mm256_loadu2_m128i((const void *)(from + pitch), (const void *)from);
    __m256i high =
        _mm256_loadu2_m128i((const void *)(from + 3 * pitch), (const void *)(from + 2 * pitch));
    return (kr_u64s)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

KR_INLINE kr_u64s kr_zip_low(kr_u64s a, kr_u64s b) {
    return (kr_u64s)_mm512_unpacklo_epi8((__m512i)a, (__m512i)b);
}

KR_INLINE kr_u64s kr_zip_high(kr_u64s a, kr_u64s b) {
    return (kr_u64s)_mm512_unpackhi_epi8((__m512i)a, (__m512i)b);
}

KR_INLINE uint64_t kr_nonzero_lanes(kr_u64s vector) {
    return _mm512_test_epi64_mask((__m512i)vector, (__m512i)vector);
}

KR_INLINE kr_u64s kr_lanes_before(kr_u64s vector, kr_u64s previous) {
    return (kr_u64s)_mm512_alignr_epi64((__m512i)vector, (__m512i)previous, 7);
}

KR_INLINE kr_u64s kr_min_bytes(kr_u64s a, kr_u64s b) {
    return (kr_u64s)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

KR_INLINE kr_tally kr_add_both_distances(kr_tally tally, kr_u64s from, kr_u64s a, kr_u64s b) {
    return tally + kr_add_distances(kr_add_distances((kr_tally){0}, from, a), from, b);
}
