// Bytes to bits, in the layout of layout.h.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/variant.h"
#include "kernels/vector/vector.h"

// A row narrower than a word repeats within it.
KR_INLINE void kr_pack_narrow(kr_layout layout, kr_grid band, uint64_t *packed) {
    uint64_t repeat = 1;
    for (size_t filled = layout.cols; filled < 64; filled *= 2) {
        repeat |= repeat << filled;
    }
    for (size_t index = 0; index < band.rows; index++) {
        uint64_t land = kr_first_zero_bits(band.cells + index * band.stride, layout.cols);
        *packed++ = land * repeat;
        if (layout.words == 2) {
            *packed++ = land >> layout.span | land * repeat << (layout.cols - layout.span);
        }
    }
}

KR_INLINE void kr_pack_wide(kr_layout layout, kr_grid band, uint64_t *packed) {
    const size_t last = layout.cols - 64;
    for (size_t index = 0; index < band.rows; index++) {
        const uint8_t *row = band.cells + index * band.stride;
        const uint64_t *first = packed;
        size_t col = 0;
        for (; col <= last; col += layout.span) {
            *packed++ = kr_zero_bits(row + col);
        }
        uint64_t tail = kr_zero_bits(row + last);
        for (; col < layout.cols; col += layout.span) {
            *packed++ = tail >> (col - last) | *first << (layout.cols - col);
        }
    }
}

static inline void kr_pack(const kr_layout *layout, const kr_grid *band, uint64_t *packed) {
    if (layout->cols < 64) {
        kr_pack_narrow(*layout, *band, packed);
    } else {
        kr_pack_wide(*layout, *band, packed);
    }
}
