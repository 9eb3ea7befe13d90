// How a row of land is packed into words.
//
// Word j holds the 64 cells from column j * span on, wrapping round the row. So neighbouring words
// overlap, and no operation needs to carry a bit from one word to another: a shrink step reads to
// the left and spoils one more bit at the bottom. After the last step the spoilt bits are shifted
// out, which only turns the torus, and bits 0 to span hold.
//
// Border v lies between the cells in bits v - 1 and v. A word owns borders 1 to span, or fewer at
// the end of a row. The seam runs through the middle of column 0.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    // Each further pass of two steps costs about as much as it saves in following coasts.
    KR_PASSES = 3,
    KR_STEPS = 2 * KR_PASSES,
    KR_SPAN = 63 - KR_STEPS,
    KR_STAGES = 3, // the rows that a pass keeps
    KR_MOST_BAND_ROWS = 128,
    KR_MOST_LANES = 8, // every array of words may be read, and scratch written, this far beyond
};

// The cache lines of the next band that an inner loop fetches each time round, so that all the
// stages together about cover it.
#define KR_FETCH_PACE ((KR_LANES + 3) / 4)

typedef struct {
    size_t cols, words, span, spoilt;
    // A mask for each word of a row, repeating past its end.
    uint64_t *owned; // the word's borders
    uint64_t *seam;  // bit 0 in the first word, and the bit above the last border in the last
} kr_layout;

static inline size_t kr_row_words(size_t cols) {
    return (cols + KR_SPAN - 1) / KR_SPAN;
}

// Each mask has room for `words` + KR_MOST_LANES.
void kr_layout_fill_masks(const kr_layout *layout);

// The borders between land and forest in a packed row.
size_t kr_layout_run_ends(const kr_layout *layout, const uint64_t *row);

// A row that repeats the one above changes no count. Drops those among `count` rows, but for the
// first `kept`, of which there is at least one. Returns how many rows are left.
size_t kr_drop_repeated_rows(size_t words, uint64_t *rows, size_t kept, size_t count);
