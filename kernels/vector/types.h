// Vector types, and the operations that are the same in every instruction set.
#pragma once

#include "kernels/inline.h"

#include <stdint.h>
#include <string.h>

#if defined(KR_VECTOR_AVX512)
#define KR_VECTOR_BYTES 64
#elif defined(KR_VECTOR_AVX2)
#define KR_VECTOR_BYTES 32
#else
#define KR_VECTOR_BYTES 16
#endif

typedef uint8_t kr_u8s __attribute__((vector_size(KR_VECTOR_BYTES)));
typedef uint32_t kr_u32s __attribute__((vector_size(KR_VECTOR_BYTES)));
typedef uint64_t kr_u64s __attribute__((vector_size(KR_VECTOR_BYTES)));

enum {
    KR_LANES = KR_VECTOR_BYTES / sizeof(uint64_t),
    // A 16-bit lane holds 128 times two distances of 255. The wider vectors have wider lanes.
    KR_TALLY_ADDS = KR_VECTOR_BYTES == 16 ? 128 : 508,
};

KR_INLINE kr_u64s kr_load(const void *from) {
    kr_u64s vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

KR_INLINE void kr_store(void *to, kr_u64s vector) {
    memcpy(to, &vector, sizeof vector);
}

// All ones in the first `count` lanes.
KR_INLINE kr_u64s kr_first_lanes(size_t count) {
    static const uint64_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return (kr_u64s)(kr_load(indices) < count);
}

// In pairs, since gcc would take each lane out on its own.
KR_INLINE uint64_t kr_sum_lanes(kr_u64s vector) {
    typedef uint64_t pair __attribute__((vector_size(16)));
    pair sum = {0};
    for (int lane = 0; lane < KR_LANES; lane += 2) {
        sum += (pair){vector[lane], vector[lane + 1]};
    }
    return sum[0] + sum[1];
}

KR_INLINE uint64_t kr_or_lanes(kr_u64s vector) {
    uint64_t bits = 0;
    for (int lane = 0; lane < KR_LANES; lane++) {
        bits |= vector[lane];
    }
    return bits;
}
