// Several of step.h's steps over a band, as a pipeline in registers: a row goes in, and the row
// KR_STEPS_PER_PASS above it comes out, shrunk that many times. Stage i holds the latest row that
// has been shrunk i times.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/donut/shrink/step.h"
#include "kernels/prefetch.h"

#include <stdbool.h>

// Takes the next row, and leaves in its place the shrunk form of the row before it. Returns that
// row's isolated cells.
KR_INLINE kr_u64s kr_advance_stage(kr_row_view *stage, kr_row_view *next) {
    kr_row_view row = *stage;
    *stage = *next;
    *next = kr_shrunk(row, *next);
    return kr_isolated(row, *next, stage[1]);
}

// The second step works one row higher. A step never fills the cell above an isolated one, so the
// two cannot find a cell in the same column, and one mask holds both.
KR_INLINE kr_u64s kr_two_steps(kr_row_view *stages, kr_row_view *next) {
    kr_u64s first = kr_advance_stage(&stages[0], next);
    return first | kr_advance_stage(&stages[1], next);
}

// Adds two masks to one bit of each column's count, and returns the carries.
KR_INLINE kr_u64s kr_carry_save(kr_u64s *bits, kr_u64s first, kr_u64s second) {
    kr_u64s carries = kr_majority(*bits, first, second);
    *bits ^= first ^ second;
    return carries;
}

// One vector's width of a band, from top to bottom. Returns how many regions vanished in each lane.
KR_INLINE kr_u64s kr_shrink_strip(const uint64_t *from, uint64_t *to, size_t rows, size_t words,
                                  kr_u64s counted, uint64_t *saved, uintptr_t *ahead) {
    kr_row_view stages[KR_STAGES];
#pragma GCC unroll 7
    for (size_t i = 0; i < KR_STAGES; i++) {
        stages[i] = kr_view(kr_load(saved + i * KR_LANES));
    }
    kr_u64s ones = {0};
    kr_u64s twos = {0};
    kr_u64s fours = {0}; // a number in each lane, where the other two have a bit for each column
    for (size_t at = 0; at < rows * words; at += words) {
        kr_prefetch_next(ahead, (KR_LANES + 3) / 4);
        kr_row_view next = kr_view(kr_load(from + at));
        kr_u64s early = kr_two_steps(stages, &next);
        kr_u64s carries = kr_carry_save(&ones, early, kr_two_steps(stages + 2, &next));
        kr_u64s late = kr_two_steps(stages + 4, &next);
        stages[KR_STEPS_PER_PASS] = next;
        kr_store(to + at, next.cells);
        fours += kr_popcounts(kr_carry_save(&twos, carries, ones & late) & counted);
        ones ^= late;
    }
#pragma GCC unroll 7
    for (size_t i = 0; i < KR_STAGES; i++) {
        kr_store(saved + i * KR_LANES, stages[i].cells);
    }
    return 4 * fours + 2 * kr_popcounts(twos & counted) + kr_popcounts(ones & counted);
}

// Rows that are all alike do not change, and sparse land soon leaves only such rows. `lanes` are
// those that lie within the row.
KR_INLINE bool kr_strip_is_still(const uint64_t *from, size_t rows, size_t words, kr_u64s lanes,
                                 const uint64_t *saved) {
    if (from[0] != saved[0]) {
        return false;
    }
    const kr_u64s first = kr_load(from);
    kr_u64s changes = {0};
    for (size_t i = 0; i < KR_STAGES; i++) {
        changes |= kr_load(saved + i * KR_LANES) ^ first;
    }
    for (size_t at = words; at < rows * words; at += words) {
        changes |= kr_load(from + at) ^ first;
    }
    return kr_or_lanes(changes & lanes) == 0;
}

// A row's last vector spills into the next row, so the strips go from right to left, and the first
// overwrites what was spilt.
static inline uint64_t kr_shrink_pass(const kr_layout *layout, const uint64_t *from, uint64_t *to,
                                      size_t rows, uint64_t *pipeline, uintptr_t *unfetched) {
    const size_t words = layout->words;
    uintptr_t ahead = *unfetched;
    kr_u64s vanished = {0};
    for (size_t strip = (words + KR_LANES - 1) / KR_LANES; strip-- > 0;) {
        size_t word = strip * KR_LANES;
        uint64_t *saved = pipeline + KR_STAGES * word;
        kr_u64s lanes = kr_first_lanes(words - word);
        if (kr_strip_is_still(from + word, rows, words, lanes, saved)) {
            kr_u64s cells = kr_load(from + word);
            for (size_t at = word; at < rows * words; at += words) {
                kr_prefetch_next(&ahead, (KR_LANES + 3) / 4);
                kr_store(to + at, cells);
            }
        } else {
            kr_u64s counted = (kr_load(layout->owned + word) >> 1) & lanes;
            vanished +=
                kr_shrink_strip(from + word, to + word, rows, words, counted, saved, &ahead);
        }
    }
    *unfetched = ahead;
    return kr_sum_lanes(vanished);
}
