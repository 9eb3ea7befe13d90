// Reads memory as fast as one thread can.
#pragma once

#include "kernels/floor/floor.h"
#include "kernels/prefetch.h"
#include "kernels/vector/vector.h"

// Memory delivers several streams faster than one. The best counts were 16 on Ice Lake, with
// AVX-512, and 8 on Zen 3, without.
enum { KR_READ_STREAMS = KR_VECTOR_BYTES == 64 ? 16 : 8 };

KR_INLINE kr_u64s kr_read_line(const uint8_t *line) {
    kr_u64s seen = {0};
    for (size_t at = 0; at < KR_CACHE_LINE; at += KR_VECTOR_BYTES) {
        seen |= kr_load(line + at);
    }
    return seen;
}

// Returns a word whose bytes together have every bit that the input has.
KR_INLINE uint64_t kr_read_vectors(const uint8_t *bytes, size_t size) {
    if (size < KR_CACHE_LINE) {
        uint64_t seen = 0;
        for (size_t at = 0; at < size; at++) {
            seen |= bytes[at];
        }
        return seen;
    }
    // The first and the last line are read unaligned, and the lines between them aligned.
    const uint8_t *last = bytes + size - KR_CACHE_LINE;
    kr_u64s seen = kr_read_line(bytes) | kr_read_line(last);
    size_t at = -(uintptr_t)bytes % KR_CACHE_LINE;
    size_t lines = (size - at) / KR_CACHE_LINE / KR_READ_STREAMS;
    // An odd length keeps the streams in different cache sets.
    size_t stream_bytes = lines == 0 ? 0 : ((lines - 1) | 1) * KR_CACHE_LINE;
    for (size_t end = at + stream_bytes; at < end; at += KR_CACHE_LINE) {
#pragma GCC unroll 16
        for (size_t stream = 0; stream < KR_READ_STREAMS; stream++) {
            seen |= kr_read_line(bytes + at + stream * stream_bytes);
        }
    }
    for (at += (KR_READ_STREAMS - 1) * stream_bytes; bytes + at < last; at += KR_CACHE_LINE) {
        seen |= kr_read_line(bytes + at);
    }
    return kr_or_lanes(seen);
}
