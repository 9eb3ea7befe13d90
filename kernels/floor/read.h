// Reads memory as fast as one thread can.
#pragma once

#include "kernels/floor/floor.h"
#include "kernels/vector/vector.h"

// Returns a word whose bytes together have every bit that the input has.
KR_INLINE uint64_t kr_read_vectors(const uint8_t *bytes, size_t size) {
    enum { STEP = 4 * KR_VECTOR_BYTES };
    uint64_t seen_singly = 0;
    size_t at = 0;
    for (; at < size && (uintptr_t)(bytes + at) % KR_VECTOR_BYTES != 0; at++) {
        seen_singly |= bytes[at];
    }
    kr_u64s seen = {0};
    for (; size - at >= STEP; at += STEP) {
        const uint8_t *next = bytes + at;
        seen |= kr_load(next) | kr_load(next + KR_VECTOR_BYTES) |
                kr_load(next + 2 * KR_VECTOR_BYTES) | kr_load(next + 3 * KR_VECTOR_BYTES);
    }
    for (; at < size; at++) {
        seen_singly |= bytes[at];
    }
    return kr_or_lanes(seen) | seen_singly;
}
