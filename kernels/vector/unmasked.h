// What the instruction sets without masked loads and three-input logic do instead.
#pragma once

#include "kernels/bits.h"
#include "kernels/vector/types.h"

enum { KR_THREE_INPUT_LOGIC = 0 };

KR_INLINE kr_u64s kr_load_first(const uint8_t *from, size_t count) {
    kr_u64s vector = {0};
    memcpy(&vector, from, count);
    return vector;
}

KR_INLINE kr_u64s kr_load_with_left(const uint8_t *from, kr_u64s previous, kr_u64s *left) {
    (void)previous;
    *left = kr_load(from - 1);
    return kr_load(from);
}

KR_INLINE uint64_t kr_first_zero_bits(const uint8_t *bytes, size_t count) {
    return kr_plain_zero_bits(bytes, count);
}

KR_INLINE kr_u64s kr_majority(kr_u64s a, kr_u64s b, kr_u64s c) {
    return (a & (b ^ c)) | (b & c);
}

KR_INLINE kr_u64s kr_only_first(kr_u64s a, kr_u64s b, kr_u64s c) {
    return a & ~(b | c);
}

KR_INLINE kr_u64s kr_all_three(kr_u64s a, kr_u64s b, kr_u64s c) {
    return a & (b & c);
}
