// Bit slicing (E. Biham, "A fast new DES implementation in software", 1997). A slice is a vector
// with one bit for each grid of a block, so one logic instruction works on the same cell of them
// all. Grid i has bit i / KR_VECTOR_BYTES of byte i % KR_VECTOR_BYTES.
#pragma once

#include "kernels/bits.h"
#include "kernels/variant.h"
#include "kernels/vector/vector.h"

#include <stdbool.h>

typedef kr_u64s kr_slice;

enum { KR_BLOCK_GRIDS = 8 * KR_VECTOR_BYTES };

// Zeros stand for whatever lies beyond `size`.
KR_INLINE kr_u64s kr_load_within(const uint8_t *bytes, size_t at, size_t size) {
    if (at + KR_VECTOR_BYTES <= size) {
        return kr_load(bytes + at);
    }
    return at < size ? kr_load_first(bytes + at, size - at) : (kr_u64s){0};
}

// Lays the eighths of a block over each other, as the bits of bytes that say where the land is.
KR_INLINE void kr_overlay_eighths(const uint8_t *cells, size_t size, bool whole, size_t pitch,
                                  kr_u64s *overlaid) {
    for (size_t i = 0; i < pitch; i++) {
        kr_u8s bits = {0};
#pragma GCC unroll 8
        for (size_t eighth = 8; eighth-- > 0;) {
            size_t at = (eighth * pitch + i) * KR_VECTOR_BYTES;
            kr_u64s loaded = whole ? kr_load(cells + at) : kr_load_within(cells, at, size);
            bits += bits - (kr_u8s)((kr_u8s)loaded == 0);
        }
        overlaid[i] = (kr_u64s)bits;
    }
}

// Turns 16 columns of a matrix of KR_VECTOR_BYTES rows into a vector each. A zip rotates the bits
// of a byte's index by one place, so four of them exchange its row and its column.
KR_INLINE void kr_transpose_bytes(const uint8_t *matrix, size_t pitch, kr_u64s columns[16]) {
    kr_u64s rows[16];
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; i++) {
        rows[i] = kr_load_pieces(matrix + i * pitch, 16 * pitch);
    }
#pragma GCC unroll 4
    for (size_t round = 0; round < 4; round++) {
        kr_u64s zipped[16];
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            zipped[2 * i] = kr_zip_low(rows[i], rows[i + 8]);
            zipped[2 * i + 1] = kr_zip_high(rows[i], rows[i + 8]);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++) {
            (round < 3 ? rows : columns)[i] = zipped[i];
        }
    }
}

// Writes a slice for each cell, and up to 15 more. `scratch` has room for pitch + 1 vectors.
KR_INLINE void kr_slice_land(kr_grids block, kr_slice *land, kr_u64s *scratch) {
    const size_t cells = block.rows * block.cols;
    const size_t size = (block.count - 1) * block.pitch + cells;
    if (size >= KR_BLOCK_GRIDS * block.pitch) {
        kr_overlay_eighths(block.cells, size, true, block.pitch, scratch);
    } else {
        kr_overlay_eighths(block.cells, size, false, block.pitch, scratch);
    }
    scratch[block.pitch] = (kr_u64s){0};
    for (size_t cell = 0; cell < cells; cell += 16) {
        kr_transpose_bytes((const uint8_t *)scratch + cell, block.pitch, land + cell);
    }
}

KR_INLINE void kr_clear_slices(kr_slice *slices, size_t count) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        slices[i] = (kr_slice){0};
    }
}

// Adds to each grid's number how many of the slices have its bit. A number is a slice for each
// binary digit, the lowest first. Uses the slices up, and one more after them.
KR_INLINE void kr_add_slices(kr_slice *number, size_t digits, kr_slice *slices, size_t count) {
    for (size_t digit = 0; digit < digits; digit++) {
        kr_slice sum = number[digit];
        slices[count] = (kr_slice){0};
        count = (count + 1) / 2;
        for (size_t i = 0; i < count; i++) {
            slices[i] = kr_carry_save(&sum, slices[2 * i], slices[2 * i + 1]);
        }
        number[digit] = sum;
    }
}

// Turns eight digits into a byte for each grid, in the grids' order. That transposes 8 x 8 bits in
// every byte's place, by exchanging the corners of ever smaller squares.
KR_INLINE void kr_unslice(kr_slice digits[8]) {
    uint64_t corner = KR_EACH_BYTE * 0x0F;
#pragma GCC unroll 3
    for (size_t side = 4; side > 0; side /= 2, corner ^= corner << side) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            if ((i & side) == 0) {
                kr_u64s differs = ((digits[i] >> side) ^ digits[i + side]) & corner;
                digits[i] ^= differs << side;
                digits[i + side] ^= differs;
            }
        }
    }
}

KR_INLINE void kr_store_counts(const kr_u64s bytes[8], size_t grids, uint64_t *answers) {
    for (size_t i = 0; i < grids; i++) {
        answers[i] = ((const uint8_t *)bytes)[i];
    }
}

KR_INLINE void kr_add_counts(const kr_u64s bytes[8], uint64_t weight, size_t grids,
                             uint64_t *answers) {
    for (size_t i = 0; i < grids; i++) {
        answers[i] += weight * ((const uint8_t *)bytes)[i];
    }
}
