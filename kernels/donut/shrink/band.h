// Shrinks and peels a band in strips of one vector's width, each of which stays in the first-level
// cache from its first pass to its last.
#pragma once

#include "kernels/donut/shrink/pass.h"
#include "kernels/donut/shrink/peel.h"
#include "kernels/donut/shrink/small.h"
#include "kernels/donut/shrink/sweep.h"

// Whether the rows, which are `pitch` words apart, are all `row` in the given lanes.
KR_INLINE bool kr_rows_repeat(const uint64_t *rows, size_t pitch, size_t count, kr_u64s row,
                              kr_u64s lanes) {
    if (rows[0] != row[0] || rows[(count - 1) * pitch] != row[0]) {
        return false;
    }
    kr_u64s changes = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        changes |= kr_load(rows + i * pitch) ^ row;
    }
    return kr_or_lanes(changes & lanes) == 0;
}

// Whether a narrow band, and the rows that its steps saw last, are all one row.
KR_INLINE bool kr_narrow_band_repeats(const kr_sweep *sweep, size_t rows) {
    const size_t words = sweep->layout.words, row_bytes = words * sizeof(uint64_t);
    const uint64_t *seen = sweep->pipelines, *band = sweep->packed;
    return seen[0] == band[0] && seen[words - 1] == band[words - 1] &&
           memcmp(seen, seen + words, (2 * KR_STEPS - 1) * row_bytes) == 0 &&
           memcmp(band, band + words, (rows - 1) * row_bytes) == 0;
}

// As kr_finish_strip, for shrunk rows of one or two words that have room for one more before them.
KR_INLINE kr_u64s kr_finish_narrow_band(const kr_sweep *sweep, uint64_t *band, size_t rows) {
    const size_t words = sweep->layout.words;
    uint64_t *top = band - words;
    for (size_t word = 0; word < words; word++) {
        top[word] = sweep->held[word] << KR_STEPS;
        sweep->held[word] = top[rows * words + word] >> KR_STEPS;
    }
    if (sweep->started && kr_is_worth_peeling(rows, sweep->layout.cols) &&
        memcmp(band, band + words, (rows - 1) * words * sizeof *band) != 0) {
        size_t parts = kr_peeling_parts(words, rows);
        while (rows % parts != 0) {
            parts /= 2;
        }
        return kr_peel_parts(&sweep->layout, top, parts, rows / parts, sweep->peeled);
    }
    for (size_t at = 0; at < rows * words; at += KR_LANES) {
        kr_store(sweep->peeled + at, kr_load(top + at) >> KR_STEPS);
    }
    return (kr_u64s){0};
}

// Where a vector holds several rows, the steps are small.h's. Each takes the band after the last
// two rows that it saw, and moves it up by those two. Returns how many regions vanished in each
// lane.
KR_INLINE kr_u64s kr_shrink_narrow_band(const kr_sweep *sweep, size_t rows) {
    const kr_layout layout = sweep->layout;
    const size_t words = layout.words;
    const size_t two_rows = 2 * words;
    uint64_t *band = sweep->packed;
    kr_u64s vanished = {0};
    for (size_t step = 0; step < KR_STEPS; step++) {
        uint64_t *seen = sweep->pipelines + step * two_rows;
        band -= two_rows;
        memcpy(band, seen, two_rows * sizeof *band);
        memcpy(seen, band + rows * words, two_rows * sizeof *band);
        if (memcmp(band, band + words, (rows + 1) * words * sizeof *band) != 0) {
            vanished += kr_step_words(&layout, band, rows);
        }
    }
    return vanished + kr_finish_narrow_band(sweep, band, rows);
}

// Stores the strip's first `rows` rows, peeled if that may pay, and holds the last for the next
// band. Returns how many regions vanished in each lane.
KR_INLINE kr_u64s kr_finish_strip(const kr_sweep *sweep, size_t word, kr_u64s *strip, size_t rows,
                                  uintptr_t *ahead) {
    const size_t words = sweep->layout.words;
    const kr_u64s lanes = kr_first_lanes(words - word);
    uint64_t *to = sweep->peeled + word;
    strip[0] = kr_load(sweep->held + word) << KR_STEPS;
    kr_store(sweep->held + word, strip[rows] >> KR_STEPS);
    if (!sweep->started) {
        return (kr_u64s){0}; // only the held row is wanted from the first band
    }
    if (kr_is_worth_peeling(rows, sweep->layout.cols) &&
        !kr_rows_repeat((const uint64_t *)(strip + 1), KR_LANES, rows, strip[1], lanes)) {
        return kr_peel_strip(strip, rows, KR_STEPS, kr_load(sweep->layout.owned + word) & lanes, to,
                             words, ahead);
    }
    for (size_t row = 0; row < rows; row++) {
        kr_prefetch_next(ahead, KR_FETCH_PACE);
        kr_store(to + row * words, strip[row] >> KR_STEPS);
    }
    return (kr_u64s){0};
}

// Rows that are all alike neither shrink nor peel. Returns how many regions vanished in each lane.
KR_INLINE kr_u64s kr_shrink_strip(const kr_sweep *sweep, size_t word, size_t rows,
                                  uintptr_t *ahead) {
    enum { ALL_STAGES = KR_PASSES * KR_STAGES };
    const size_t words = sweep->layout.words;
    const kr_u64s lanes = kr_first_lanes(words - word);
    const kr_u64s counted = (kr_load(sweep->layout.owned + word) & lanes) << KR_STEPS;
    const uint64_t *from = sweep->packed + word;
    uint64_t *stages = sweep->pipelines + ALL_STAGES * word;
    kr_u64s strip[1 + KR_MOST_BAND_ROWS];
    kr_u64s vanished = {0};
    if (!sweep->started) {
        // The pipelines may start with anything, and with this a band of one repeated row is
        // skipped.
        for (size_t stage = 0; stage < ALL_STAGES; stage++) {
            kr_store(stages + stage * KR_LANES, kr_load(from));
        }
        kr_store(sweep->held + word, kr_load(from) >> KR_STEPS);
    }
    const bool narrow = words <= (KR_LANES > 2 ? KR_SMALL_WORDS : 1);
    if (narrow ? kr_narrow_band_repeats(sweep, rows)
               : kr_rows_repeat(stages, KR_LANES, ALL_STAGES, kr_load(from), lanes) &&
                     kr_rows_repeat(from, words, rows, kr_load(from), lanes)) {
        const kr_u64s held = kr_load(sweep->held + word);
        for (size_t row = 0; row < rows; row++) {
            kr_prefetch_next(ahead, KR_FETCH_PACE);
            kr_store(sweep->peeled + row * words + word, held);
        }
        return vanished;
    }
    if (narrow) {
        return kr_shrink_narrow_band(sweep, rows);
    }
    for (size_t pass = 0, pitch = words; pass < KR_PASSES; pass++, pitch = KR_LANES) {
        vanished += kr_shrink_pass(from, pitch, strip + 1, rows, counted,
                                   (kr_u64s *)stages + pass * KR_STAGES, ahead);
        from = (const uint64_t *)(strip + 1);
    }
    return vanished + kr_finish_strip(sweep, word, strip, rows, ahead);
}

// A row's last vector spills into the next row, so the strips go from right to left, and the first
// overwrites what was spilt. Returns how many regions vanished.
static inline uint64_t kr_shrink_band(kr_sweep *sweep, size_t rows) {
    uintptr_t ahead = sweep->unfetched;
    kr_u64s vanished = {0};
    for (size_t strip = (sweep->layout.words + KR_LANES - 1) / KR_LANES; strip-- > 0;) {
        vanished += kr_shrink_strip(sweep, strip * KR_LANES, rows, &ahead);
    }
    sweep->unfetched = ahead;
    return kr_sum_lanes(vanished);
}
