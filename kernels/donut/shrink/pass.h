// Two of step.h's steps down a strip, as a pipeline in registers: a row goes in, and the row two
// above it comes out, shrunk twice. Stage i holds the latest row that has been shrunk i times.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/donut/shrink/step.h"
#include "kernels/prefetch.h"

// Shrinks `row`, and puts the result in the place of the row below it. Returns the isolated cells.
KR_INLINE kr_u64s kr_step_row(kr_row_view row, kr_row_view *below, kr_row_view shrunk_above) {
    *below = kr_view(kr_shrunk(row, *below));
    return kr_isolated(row, *below, shrunk_above);
}

// Takes one or two rows through a stage, and leaves in their places the shrunk forms of the rows
// before them.
KR_INLINE void kr_advance_stage(kr_row_view *stage, kr_row_view *next, size_t rows,
                                kr_u64s isolated[2]) {
    const kr_row_view upper = *stage;
    const kr_row_view lower = next[0];
    *stage = next[rows - 1];
    isolated[0] = kr_step_row(upper, &next[0], stage[1]);
    isolated[1] = rows == 2 ? kr_step_row(lower, &next[1], next[0]) : (kr_u64s){0};
}

typedef struct {
    kr_row_view stages[KR_STAGES];
    kr_u64s uncounted; // isolated cells
    kr_u64s vanished;  // a number in each lane
} kr_pipeline;

// The second step works one row higher. One mask holds the isolated cells of its rows in both
// steps, so those of the first step's lower row wait for the next call.
KR_INLINE void kr_advance_pipeline(kr_pipeline *pipeline, const uint64_t *from, size_t pitch,
                                   kr_u64s *to, size_t rows, kr_u64s counted) {
    kr_row_view next[2] = {kr_view(kr_load(from)), kr_view(kr_load(from + (rows - 1) * pitch))};
    kr_u64s first[2], second[2];
    kr_advance_stage(&pipeline->stages[0], next, rows, first);
    kr_u64s isolated = pipeline->uncounted | first[0];
    pipeline->uncounted = first[1];
    kr_advance_stage(&pipeline->stages[1], next, rows, second);
    pipeline->stages[2] = next[rows - 1];
    to[0] = next[0].cells;
    to[rows - 1] = next[rows - 1].cells;
    pipeline->vanished += kr_popcounts((isolated | second[0] | second[1]) & counted);
}

// The rows of `from` are `pitch` words apart, and may be `strip` itself. `saved` keeps the stages
// from one band to the next. Returns how many regions vanished in each lane.
KR_INLINE kr_u64s kr_shrink_pass(const uint64_t *from, size_t pitch, kr_u64s *strip, size_t rows,
                                 kr_u64s counted, kr_u64s *saved, uintptr_t *ahead) {
    kr_pipeline pipeline = {.stages = {kr_view(saved[0]), kr_view(saved[1]), kr_view(saved[2])}};
    for (const kr_u64s *end = strip + rows / 2 * 2; strip < end; strip += 2, from += 2 * pitch) {
        kr_prefetch_next(ahead, KR_FETCH_PACE);
        kr_advance_pipeline(&pipeline, from, pitch, strip, 2, counted);
    }
    if (rows % 2 != 0) {
        kr_advance_pipeline(&pipeline, from, pitch, strip, 1, counted);
    }
    for (size_t i = 0; i < KR_STAGES; i++) {
        saved[i] = pipeline.stages[i].cells;
    }
    return pipeline.vanished + kr_popcounts(pipeline.uncounted & counted);
}
