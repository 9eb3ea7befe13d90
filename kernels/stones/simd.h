// The closed form without division, a vector of triples at a time.
//
// Write the sum as odd * power, with power a power of two. Positive piles can be made equal exactly
// when 3 divides odd, odd / 3 divides a and b, and odd does not divide both.
//
// An odd number has an inverse modulo 2^32, and multiplying a multiple by it gives the quotient.
// So for a pile below the sum, odd divides it exactly when pile * inverse < power, and odd / 3
// does exactly when 3 * pile * inverse < 3 * power.
#pragma once

#include "kernels/stones/stones.h"
#include "kernels/vector/vector.h"

enum { KR_TRIPLES_AT_ONCE = sizeof(kr_u32s) / sizeof(uint32_t) };

// The exponent of a power of two is in its float.
KR_INLINE kr_u32s kr_exponents(kr_u32s powers) {
    typedef int32_t ints __attribute__((vector_size(sizeof(kr_u32s))));
    typedef float floats __attribute__((vector_size(sizeof(kr_u32s))));
    kr_u32s bits = (kr_u32s) __builtin_convertvector((ints)powers, floats);
    return ((bits >> 23) - 127) & 31;
}

// Newton's iteration: (3 * odd) ^ 2 is right in 5 bits, and each step doubles that.
KR_INLINE kr_u32s kr_inverses(kr_u32s odd) {
    kr_u32s inverse = (odd * 3) ^ 2;
    kr_u32s error = 1 - odd * inverse;
    inverse *= 1 + error;
    error *= error;
    inverse *= 1 + error;
    error *= error;
    return inverse * (1 + error);
}

// Returns each triple's largest pile.
KR_INLINE kr_u32s kr_stones_vector(const uint32_t *first, const uint32_t *second,
                                   const uint32_t *third, uint8_t *possible) {
    kr_u32s a = (kr_u32s)kr_load(first);
    kr_u32s b = (kr_u32s)kr_load(second);
    kr_u32s c = (kr_u32s)kr_load(third);
    kr_u32s sum = a + b + c;
    kr_u32s power = sum & -sum;
    kr_u32s inverse = kr_inverses(sum >> kr_exponents(power));
    kr_u32s a_quotient = a * inverse;
    kr_u32s b_quotient = b * inverse;

    kr_u32s evens_out =
        (kr_u32s)((sum * 0xAAAAAAABU <= UINT32_MAX / 3) &
                  (kr_max(a_quotient * 3, b_quotient * 3) < power * 3) &
                  (kr_max(a_quotient, b_quotient) >= power) & (kr_min(kr_min(a, b), c) != 0));
    kr_store_flags(possible, evens_out | (kr_u32s)(sum == 0));
    return kr_max(kr_max(a, b), c);
}

KR_INLINE kr_status kr_stones_simd(kr_triples triples, uint8_t *possible) {
    kr_u32s largest = {0};
    size_t done = 0;
    for (; triples.count - done >= KR_TRIPLES_AT_ONCE; done += KR_TRIPLES_AT_ONCE) {
        largest = kr_max(largest, kr_stones_vector(triples.a + done, triples.b + done,
                                                   triples.c + done, possible + done));
    }
    size_t rest = triples.count - done;
    if (rest > 0) {
        uint32_t piles[3][KR_TRIPLES_AT_ONCE] = {{0}};
        uint8_t flags[KR_TRIPLES_AT_ONCE];
        memcpy(piles[0], triples.a + done, rest * sizeof(uint32_t));
        memcpy(piles[1], triples.b + done, rest * sizeof(uint32_t));
        memcpy(piles[2], triples.c + done, rest * sizeof(uint32_t));
        largest = kr_max(largest, kr_stones_vector(piles[0], piles[1], piles[2], flags));
        memcpy(possible + done, flags, rest);
    }
    return kr_or_lanes((kr_u64s)(largest > KR_MAX_PILE)) == 0 ? KR_OK : KR_BAD_ARGUMENT;
}
