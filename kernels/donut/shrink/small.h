// step.h's steps over a whole grid whose rows are one word each. A pass would fill one lane and
// spend most of its time starting up, so here each lane takes a row.
#pragma once

#include "kernels/donut/shrink/layout.h"
#include "kernels/donut/shrink/step.h"

// In place, which moves the torus up a row. Returns the isolated cells that `counted` names.
KR_INLINE kr_u64s kr_step_rows(uint64_t *rows, kr_u64s counted) {
    kr_row_view above = kr_view(kr_load(rows));
    kr_row_view row = kr_view(kr_load(rows + 1));
    kr_row_view shrunk = kr_shrunk(row, kr_view(kr_load(rows + 2)));
    kr_store(rows, shrunk.cells);
    return kr_popcounts(kr_isolated(row, shrunk, above) & counted);
}

// Takes KR_STEPS_PER_PASS steps, and returns how many regions vanished. Uses KR_MOST_LANES + 1
// words after the rows.
static inline uint64_t kr_shrink_small(uint64_t *rows, size_t count, uint64_t owned) {
    const size_t last = (count - 1) / KR_LANES * KR_LANES;
    const kr_u64s counted = (kr_u64s){0} + (owned >> 1);
    const kr_u64s last_counted = counted & kr_first_lanes(count - last);
    kr_u64s vanished = {0};
    for (size_t step = 0; step < KR_STEPS_PER_PASS; step++) {
        rows[count] = rows[0];
        rows[count + 1] = rows[1];
        for (size_t at = 0; at < last; at += KR_LANES) {
            vanished += kr_step_rows(rows + at, counted);
        }
        vanished += kr_step_rows(rows + last, last_counted);
    }
    return kr_sum_lanes(vanished);
}
