// Bit tricks in plain C.
#pragma once

#include "kernels/inline.h"

#include <stdint.h>
#include <string.h>

#define KR_EACH_BYTE UINT64_C(0x0101010101010101)

KR_INLINE size_t kr_popcount(uint64_t bits) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    // The builtin would be a library call here.
    bits -= (bits >> 1) & (KR_EACH_BYTE * 0x55);
    bits = (bits & (KR_EACH_BYTE * 0x33)) + ((bits >> 2) & (KR_EACH_BYTE * 0x33));
    return (((bits + (bits >> 4)) & (KR_EACH_BYTE * 0x0F)) * KR_EACH_BYTE) >> 56;
#else
    return (size_t)__builtin_popcountll(bits);
#endif
}

// The index of the lowest set bit, and any value up to 64 if there is none.
KR_INLINE size_t kr_lowest_bit(uint64_t bits) {
#if defined(__BMI__)
    return __builtin_ia32_tzcnt_u64(bits);
#else
    return (size_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
#endif
}

// `count` is less than 64.
KR_INLINE uint64_t kr_bits_below(uint64_t bits, unsigned count) {
#if defined(__BMI2__)
    return __builtin_ia32_bzhi_di(bits, count);
#else
    return bits & ((UINT64_C(1) << count) - 1);
#endif
}

// Bit i says whether byte i of 8 is 0.
KR_INLINE uint64_t kr_eight_zero_bits(const uint8_t *bytes) {
    const uint64_t low_bits = KR_EACH_BYTE * 0x7F;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    uint64_t top_if_zero = ~(((word & low_bits) + low_bits) | word | low_bits);
    // Bit 8i + 7 times bit 7(7 - i) lands on bit 56 + i, and no two products meet.
    return (top_if_zero * UINT64_C(0x0002040810204081)) >> 56;
}

// Bit i says whether byte i of `count`, at most 64, is 0.
KR_INLINE uint64_t kr_plain_zero_bits(const uint8_t *bytes, size_t count) {
    uint64_t bits = 0;
    if (count < 8) {
        for (size_t i = 0; i < count; i++) {
            bits |= (uint64_t)(bytes[i] == 0) << i;
        }
        return bits;
    }
    for (size_t i = 0; i + 8 < count; i += 8) {
        bits |= kr_eight_zero_bits(bytes + i) << i;
    }
    return bits | kr_eight_zero_bits(bytes + count - 8) << (count - 8);
}
