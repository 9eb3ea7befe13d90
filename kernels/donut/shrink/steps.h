// Shrinking (S. Levialdi, "On shrinking binary picture patterns", CACM, 1972). One step sets every
// cell at once to
//
//     majority(cell, right, below) AND (cell OR below-right)
//
// No region splits or merges, and one vanishes only from a single isolated cell, so counting those
// keeps the total. A few steps leave only the large regions, with smooth coasts.
//
// The steps of a pass form a pipeline in registers: a row goes in, and the row KR_STEPS_PER_PASS
// above it comes out, shrunk that many times.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/prefetch.h"
#include "kernels/vector/vector.h"

// A vector of a row's words, and the same moved so that each bit holds its right neighbour.
typedef struct {
    kr_u64s cells, right;
} kr_row_view;

typedef struct {
    kr_row_view row;
    kr_u64s lonely; // bit i: cell i + 1 of `row` is land, with none to its left or above
} kr_stage;

// Takes the next row, and leaves in its place the shrunk form of the row before it. Returns that
// row's isolated cells, each one bit below its own.
KR_INLINE kr_u64s kr_shrink_step(kr_stage *stage, kr_row_view *next) {
    kr_row_view row = stage->row;
    kr_row_view below = *next;
    next->cells = kr_majority(row.cells, row.right, below.cells) & (row.cells | below.right);
    next->right = next->cells >> 1;
    // Land with nothing below it survives only if it has land to its right.
    kr_u64s isolated = kr_only_first(stage->lonely, below.right, next->right);
    stage->lonely = kr_only_first(below.right, below.cells, row.right);
    stage->row = below;
    return isolated;
}

// The second step works one row higher. A step never fills the cell above an isolated one, so the
// two cannot find a cell in the same column, and one mask holds both.
KR_INLINE kr_u64s kr_two_steps(kr_stage *stages, kr_row_view *next) {
    kr_u64s first = kr_shrink_step(&stages[0], next);
    return first | kr_shrink_step(&stages[1], next);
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
    kr_stage stages[KR_STEPS_PER_PASS];
#pragma GCC unroll 6
    for (size_t i = 0; i < KR_STEPS_PER_PASS; i++) {
        kr_u64s cells = kr_load(saved + 2 * i * KR_LANES);
        stages[i] = (kr_stage){{cells, cells >> 1}, kr_load(saved + (2 * i + 1) * KR_LANES)};
    }
    kr_u64s ones = {0};
    kr_u64s twos = {0};
    kr_u64s fours = {0}; // a number in each lane, where the other two have a bit for each column
    for (size_t at = 0; at < rows * words; at += words) {
        kr_prefetch_next(ahead, (KR_LANES + 3) / 4);
        kr_u64s cells = kr_load(from + at);
        kr_row_view next = {cells, cells >> 1};
        kr_u64s early = kr_two_steps(stages, &next);
        kr_u64s carries = kr_carry_save(&ones, early, kr_two_steps(stages + 2, &next));
        kr_u64s late = kr_two_steps(stages + 4, &next);
        kr_store(to + at, next.cells);
        fours += kr_popcounts(kr_carry_save(&twos, carries, ones & late) & counted);
        ones ^= late;
    }
#pragma GCC unroll 6
    for (size_t i = 0; i < KR_STEPS_PER_PASS; i++) {
        kr_store(saved + 2 * i * KR_LANES, stages[i].row.cells);
        kr_store(saved + (2 * i + 1) * KR_LANES, stages[i].lonely);
    }
    return 4 * fours + 2 * kr_popcounts(twos & counted) + kr_popcounts(ones & counted);
}

// A row's last vector spills into the next row, so the strips go from right to left, and the first
// overwrites what was spilt.
static inline uint64_t kr_shrink_pass(const kr_layout *layout, const uint64_t *from, uint64_t *to,
                                      size_t rows, uint64_t *pipeline, uintptr_t *unfetched) {
    uintptr_t ahead = *unfetched;
    kr_u64s vanished = {0};
    for (size_t strip = (layout->words + KR_LANES - 1) / KR_LANES; strip-- > 0;) {
        size_t word = strip * KR_LANES;
        kr_u64s counted =
            (kr_load(layout->owned + word) >> 1) & kr_first_lanes(layout->words - word);
        vanished += kr_shrink_strip(from + word, to + word, rows, layout->words, counted,
                                    pipeline + 2 * KR_STEPS_PER_PASS * word, &ahead);
    }
    *unfetched = ahead;
    return kr_sum_lanes(vanished);
}
