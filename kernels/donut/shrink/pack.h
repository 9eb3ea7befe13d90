// Bytes to bits, in the layout of layout.h.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/variant.h"
#include "kernels/vector/vector.h"

// A row narrower than a word repeats within it.
KR_INLINE uint64_t *kr_pack_narrow_row(kr_layout layout, uint64_t land, uint64_t repeat,
                                       uint64_t *packed) {
    *packed++ = land * repeat;
    if (layout.words == 2) {
        *packed++ = land >> layout.span | land * repeat << (layout.cols - layout.span);
    }
    return packed;
}

KR_INLINE void kr_pack_narrow(kr_layout layout, kr_grid band, uint64_t *packed) {
    uint64_t repeat = 1;
    for (size_t filled = layout.cols; filled < 64; filled *= 2) {
        repeat |= repeat << filled;
    }
    const size_t end = band.rows * band.stride;
    size_t at = 0;
    // Rows without gaps are read 64 cells at a time, which may be several of them.
    const bool gapless = band.stride == band.cols;
    for (; gapless && band.cols > 32 && at + 64 <= end; at += band.cols) {
        const uint64_t land = kr_bits_below(kr_zero_bits(band.cells + at), (unsigned)band.cols);
        packed = kr_pack_narrow_row(layout, land, repeat, packed);
    }
    while (gapless && at + 64 <= end) {
        uint64_t land = kr_zero_bits(band.cells + at);
        for (const size_t last = at + 64 - band.cols; at <= last; at += band.cols) {
            packed = kr_pack_narrow_row(layout, kr_bits_below(land, (unsigned)band.cols), repeat,
                                        packed);
            land >>= band.cols;
        }
    }
    for (; at < end; at += band.stride) {
        packed = kr_pack_narrow_row(layout, kr_first_zero_bits(band.cells + at, band.cols), repeat,
                                    packed);
    }
}

KR_INLINE void kr_pack_wide(kr_layout layout, kr_grid band, uint64_t *packed) {
    const size_t last = layout.cols - 64;
    for (size_t index = 0; index < band.rows; index++) {
        const uint8_t *row = band.cells + index * band.stride;
        const uint64_t *first = packed;
        size_t col = 0;
#pragma GCC unroll 4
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
