// Shrinks and peels a band in strips of one vector's width, each of which stays in the first-level
// cache from its first pass to its last.
#pragma once

#include "kernels/donut/shrink/pass.h"
#include "kernels/donut/shrink/peel.h"
#include "kernels/donut/shrink/small.h"
#include "kernels/donut/shrink/sweep.h"

// Whether the rows are all one row in the given lanes, as they are where all land has vanished.
KR_INLINE bool kr_rows_repeat(const kr_u64s *rows, size_t count, kr_u64s lanes) {
    if (rows[0][0] != rows[count - 1][0]) {
        return false;
    }
    kr_u64s changes = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        changes |= rows[i] ^ rows[0];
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

// Holds the strip's last row for the next band. Returns whether peeling the others may pay, and
// stores them if not.
KR_INLINE bool kr_finish_strip(const kr_sweep *sweep, size_t word, kr_u64s *strip, size_t rows,
                               uintptr_t *ahead) {
    const size_t words = sweep->layout.words;
    uint64_t *to = sweep->peeled + word;
    strip[0] = kr_load(sweep->held + word) << KR_STEPS;
    kr_store(sweep->held + word, strip[rows] >> KR_STEPS);
    if (!sweep->started) {
        return false; // only the held row is wanted from the first band
    }
    if (kr_is_worth_peeling(rows, sweep->layout.cols) &&
        !kr_rows_repeat(strip + 1, rows, kr_first_lanes(words - word))) {
        return true;
    }
    for (size_t row = 0; row < rows; row++) {
        kr_prefetch_next(ahead, KR_FETCH_PACE);
        kr_store(to + row * words, strip[row] >> KR_STEPS);
    }
    return false;
}

// Adds to `vanished`, and returns whether `strip` has rows that are yet to be peeled.
KR_INLINE bool kr_shrink_strip(const kr_sweep *sweep, size_t word, kr_u64s *strip, size_t rows,
                               kr_u64s *vanished, uintptr_t *ahead) {
    enum { ALL_STAGES = KR_PASSES * KR_STAGES };
    const size_t words = sweep->layout.words;
    const kr_u64s lanes = kr_first_lanes(words - word);
    const kr_u64s counted = (kr_load(sweep->layout.owned + word) & lanes) << KR_STEPS;
    const uint64_t *from = sweep->packed + word;
    uint64_t *stages = sweep->pipelines + ALL_STAGES * word;
    if (!sweep->filled) {
        // As if the first row had been repeated, which changes no count.
        for (size_t stage = 0; stage < ALL_STAGES; stage++) {
            kr_store(stages + stage * KR_LANES, kr_load(from));
        }
        kr_store(sweep->held + word, kr_load(from) >> KR_STEPS);
    }
    const bool narrow = words <= (KR_LANES > 2 ? KR_SMALL_WORDS : 1);
    if (narrow && kr_narrow_band_repeats(sweep, rows)) {
        const kr_u64s held = kr_load(sweep->held + word);
        for (size_t row = 0; row < rows; row++) {
            kr_prefetch_next(ahead, KR_FETCH_PACE);
            kr_store(sweep->peeled + row * words + word, held);
        }
        return false;
    }
    if (narrow) {
        *vanished += kr_shrink_narrow_band(sweep, rows);
        return false;
    }
    for (size_t pass = 0, pitch = words; pass < KR_PASSES; pass++, pitch = KR_LANES) {
        *vanished += kr_shrink_pass(from, pitch, strip + 1, rows, counted,
                                    (kr_u64s *)stages + pass * KR_STAGES, ahead);
        from = (const uint64_t *)(strip + 1);
    }
    return kr_finish_strip(sweep, word, strip, rows, ahead);
}

// Only drops the bits that the steps would have spoilt.
KR_INLINE void kr_skip_steps(const kr_sweep *sweep, size_t rows) {
    const uint64_t *from = sweep->packed, *end = from + rows * sweep->layout.words;
    for (uint64_t *to = sweep->peeled; from < end; from += KR_LANES, to += KR_LANES) {
        kr_store(to, kr_load(from) >> KR_STEPS);
    }
}

// A row's last vector spills into the next row, so the strips go from right to left, and the first
// overwrites what was spilt. So a strip that spills does not wait for another to be peeled with.
// Returns how many regions vanished.
static inline uint64_t kr_shrink_band(kr_sweep *sweep, size_t rows) {
    if (sweep->skipping) {
        kr_skip_steps(sweep, rows);
        return 0;
    }
    uintptr_t ahead = sweep->unfetched;
    kr_u64s vanished = {0};
    const size_t words = sweep->layout.words;
    kr_u64s buffers[KR_STRIPS_AT_ONCE][1 + KR_MOST_BAND_ROWS];
    kr_strip strips[KR_STRIPS_AT_ONCE];
    size_t waiting = 0;
    for (size_t word = (words + KR_LANES - 1) / KR_LANES * KR_LANES; word > 0;) {
        word -= KR_LANES;
        if (kr_shrink_strip(sweep, word, buffers[waiting], rows, &vanished, &ahead)) {
            strips[waiting] =
                (kr_strip){kr_load(sweep->layout.owned + word) & kr_first_lanes(words - word),
                           buffers[waiting], sweep->peeled + word};
            waiting++;
        }
        if (waiting == KR_STRIPS_AT_ONCE) {
            vanished += kr_peel_strips(strips, KR_STRIPS_AT_ONCE, rows, KR_STEPS, words, &ahead);
            waiting = 0;
        } else if (waiting == 1 && (word == 0 || word + KR_LANES > words)) {
            vanished += kr_peel_strips(strips, 1, rows, KR_STEPS, words, &ahead);
            waiting = 0;
        }
    }
    sweep->unfetched = ahead;
    return kr_sum_lanes(vanished);
}
