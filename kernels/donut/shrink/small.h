// Shrinks and peels a whole grid of short rows, or of few. A pass would fill few lanes or spend
// much of its time starting up, so here the steps take the words of all rows as one run.
#pragma once

#include "kernels/donut/shrink/peel.h"
#include "kernels/donut/shrink/step.h"
#include "kernels/donut/shrink/sweep.h"

// In place, which moves the torus up a row. Returns the isolated cells that `counted` names.
KR_INLINE kr_u64s kr_step_rows(uint64_t *rows, size_t words, kr_u64s counted) {
    kr_row_view above = kr_view(kr_load(rows));
    kr_row_view row = kr_view(kr_load(rows + words));
    kr_row_view shrunk = kr_view(kr_shrunk(row, kr_view(kr_load(rows + 2 * words))));
    kr_store(rows, shrunk.cells);
    return kr_popcounts(kr_isolated(row, shrunk, above) & counted);
}

// One step of `count` rows that have two more after them. Spoils up to a vector of what follows.
KR_INLINE kr_u64s kr_step_words(const kr_layout *layout, uint64_t *rows, size_t count) {
    const size_t words = layout->words;
    const size_t last = (count * words - 1) / KR_LANES * KR_LANES;
    const size_t advance = words <= KR_SMALL_WORDS ? 0 : KR_LANES % words;
    kr_u64s counted = kr_load(layout->owned) << layout->spoilt;
    kr_u64s vanished = {0};
    for (size_t at = 0, phase = 0; at < last; at += KR_LANES) {
        vanished += kr_step_rows(rows + at, words, counted);
        if (advance != 0) {
            phase += advance;
            phase -= phase >= words ? words : 0;
            counted = kr_load(layout->owned + phase) << layout->spoilt;
        }
    }
    return vanished +
           kr_step_rows(rows + last, words, counted & kr_first_lanes(count * words - last));
}

// Repeats the first `words` words at `end`, and spoils up to a vector after those.
KR_INLINE void kr_repeat_first_words(const uint64_t *rows, uint64_t *end, size_t words) {
    for (size_t at = 0; at < words; at += KR_LANES) {
        kr_store(end + at, kr_load(rows + at));
    }
}

// Takes KR_STEPS steps, and returns how many regions vanished. Uses two rows and a vector after the
// rows, and leaves the first row there again.
static inline uint64_t kr_shrink_small(const kr_layout *layout, uint64_t *rows, size_t count) {
    const kr_layout copy = *layout; // which the stores cannot change
    uint64_t *end = rows + count * copy.words;
    kr_u64s vanished = {0};
    for (size_t step = 0; step < KR_STEPS; step++) {
        kr_repeat_first_words(rows, end, 2 * copy.words);
        vanished += kr_step_words(&copy, rows, count);
    }
    kr_repeat_first_words(rows, end, copy.words);
    return kr_sum_lanes(vanished);
}

// Copies one or two words, and spoils the word after a single one.
KR_INLINE void kr_copy_small_row(uint64_t *to, const uint64_t *from) {
    memcpy(to, from, sizeof(uint64_t[KR_SMALL_WORDS]));
}

// In peeling, each row waits for the one before. So the rows are cut into this many parts, which
// are peeled side by side in a vector's lanes.
KR_INLINE size_t kr_peeling_parts(size_t words, size_t rows) {
    enum { LEAST_PART_ROWS = 12 };
    size_t parts = 1;
    while (2 * parts * words <= KR_LANES && 2 * parts * LEAST_PART_ROWS <= rows) {
        parts *= 2;
    }
    return parts;
}

// Peels `parts` times `height` rows that have one more after them, and stores them without their
// spoilt bits. The first row of each part stays as it is. `to` may be `rows`.
static inline kr_u64s kr_peel_parts(const kr_layout *layout, const uint64_t *rows, size_t parts,
                                    size_t height, uint64_t *to) {
    const size_t words = layout->words;
    kr_u64s strip[KR_SMALL_ROWS + 2];
    for (size_t row = 0; row <= height; row++) {
        strip[row] = kr_load(rows + row * words);
        for (size_t part = 1; part < parts; part++) {
            kr_copy_small_row((uint64_t *)(strip + row) + part * words,
                              rows + (part * height + row) * words);
        }
    }
    const kr_u64s owned = kr_load(layout->owned) & kr_first_lanes(parts * words);
    strip[0] >>= layout->spoilt;
    kr_u64s vanished =
        kr_peel_strip(strip + 1, height - 1, layout->spoilt, owned, (uint64_t *)(strip + 1),
                      KR_LANES, &(uintptr_t){(uintptr_t)rows});
    for (size_t part = 0; part < parts; part++) {
        for (size_t row = 0; row < height; row++, to += words) {
            kr_copy_small_row(to, (const uint64_t *)(strip + row) + part * words);
        }
    }
    return vanished;
}

// The same for a low grid, in one part. A row's last vector spills into the next row, so the
// strips go from right to left.
KR_INLINE kr_u64s kr_peel_long_rows(const kr_layout *layout, const uint64_t *rows, size_t count,
                                    uint64_t *to) {
    const size_t words = layout->words;
    kr_u64s vanished = {0}, strip[KR_LOW_ROWS];
    for (size_t word = (words + KR_LANES - 1) / KR_LANES * KR_LANES; word > 0;) {
        word -= KR_LANES;
        kr_store(to + word, kr_load(rows + word) >> layout->spoilt);
        for (size_t row = 0; row < count; row++) {
            strip[row] = kr_load(rows + (row + 1) * words + word);
        }
        vanished += kr_peel_strip(strip, count - 1, layout->spoilt,
                                  kr_load(layout->owned + word) & kr_first_lanes(words - word),
                                  to + words + word, words, &(uintptr_t){(uintptr_t)rows});
    }
    return vanished;
}

// Takes what kr_shrink_small leaves, and puts the first row unpeeled before and after the rest.
// Copies of that row fill up the last part, and add to `*count`.
static inline uint64_t kr_peel_small(const kr_layout *layout, uint64_t *rows, size_t *count,
                                     uint64_t *to) {
    const size_t words = layout->words;
    kr_u64s vanished;
    if (words > KR_SMALL_WORDS) {
        vanished = kr_peel_long_rows(layout, rows, *count, to);
    } else {
        const size_t parts = kr_peeling_parts(words, *count), height = (*count + parts - 1) / parts;
        for (size_t word = (*count + 1) * words; word < (parts * height + 1) * words; word++) {
            rows[word] = rows[word - words];
        }
        *count = parts * height;
        vanished = kr_peel_parts(layout, rows, parts, height, to);
    }
    kr_repeat_first_words(to, to + *count * words, words);
    return kr_sum_lanes(vanished);
}
