#include "kernels/donut/shrink/layout.h"

#include "kernels/bits.h"

#include <string.h>

void kr_layout_fill_masks(const kr_layout *layout) {
    size_t last = layout->words - 1;
    size_t last_span = layout->cols - last * layout->span;
    for (size_t word = 0; word < last; word++) {
        layout->owned[word] = (UINT64_C(2) << layout->span) - 2;
        layout->seam[word] = 0;
    }
    layout->owned[last] = (UINT64_C(2) << last_span) - 2;
    layout->seam[last] = UINT64_C(2) << last_span;
    layout->seam[0] |= 1;
    for (size_t i = 0, word = 0; i < KR_MOST_LANES; i++, word = word == last ? 0 : word + 1) {
        layout->owned[layout->words + i] = layout->owned[word];
        layout->seam[layout->words + i] = layout->seam[word];
    }
}

size_t kr_layout_run_ends(const kr_layout *layout, const uint64_t *row) {
    size_t ends = 0;
    for (size_t word = 0; word < layout->words; word++) {
        ends += kr_popcount((row[word] ^ row[word] << 1) & layout->owned[word]);
    }
    return ends;
}

size_t kr_drop_repeated_rows(size_t words, uint64_t *rows, size_t kept, size_t count) {
    uint64_t *last = rows + (kept - 1) * words;
    for (const uint64_t *row = last + words; row < rows + count * words; row += words) {
        if (*row != *last || memcmp(row, last, words * sizeof *row) != 0) {
            last += words;
            kept++;
            if (last != row) {
                memcpy(last, row, words * sizeof *row);
            }
        }
    }
    return kept;
}
