// The variant `simd-batch`. Small grids of one size share masks that say which stacks have a
// neighbour, so a grid is a few whole vectors, with no rows and no special cases.
//
// A walk across the solid goes down as far as it goes up. So the area is twice the sum of the tops
// and of the rises from the left and from above, and only two of the four walls need care.
#pragma once

#include "kernels/bits.h"
#include "kernels/surface/surface.h"
#include "kernels/vector/vector.h"

// A grid's sums must not need emptying, and its masks stay in the first-level cache.
enum { KR_MOST_MASKED_CELLS = KR_VECTOR_BYTES == 16 ? 1024 : 4096 };
_Static_assert(KR_MOST_MASKED_CELLS / KR_VECTOR_BYTES <= KR_TALLY_ADDS / 2, "one tally a grid");

typedef struct {
    _Alignas(KR_VECTOR_BYTES) uint8_t inside[KR_MOST_MASKED_CELLS];
    uint8_t has_left[KR_MOST_MASKED_CELLS];
    uint8_t has_above[KR_MOST_MASKED_CELLS];
} kr_stack_masks;

KR_INLINE void kr_fill_stack_masks(kr_stack_masks *masks, size_t cells, size_t cols, size_t span) {
    memset(masks->inside, 0xFF, cells);
    memset(masks->inside + cells, 0, span - cells);
    memset(masks->has_left, 0xFF, span);
    for (size_t first = 0; first < cells; first += cols) {
        masks->has_left[first] = 0;
    }
    memset(masks->has_above, 0, cols);
    memset(masks->has_above + cols, 0xFF, span - cols);
}

// Reads `span` bytes, and a row before them.
KR_INLINE uint64_t kr_masked_area(const uint8_t *stacks, size_t cols, size_t span,
                                  const kr_stack_masks *masks) {
    kr_tally rises = {0};
    kr_u8s tops = {0};
    for (size_t at = 0; at < span; at += KR_VECTOR_BYTES) {
        kr_u64s here = kr_load(stacks + at) & kr_load(masks->inside + at);
        kr_u64s left = kr_load(stacks + at - 1) & kr_load(masks->has_left + at);
        kr_u64s above = kr_load(stacks + at - cols) & kr_load(masks->has_above + at);
        rises =
            kr_add_both_distances(rises, here, kr_min_bytes(here, left), kr_min_bytes(here, above));
        tops += (kr_u8s)kr_min_bytes(here, (kr_u64s){0} + KR_EACH_BYTE);
    }
    kr_tally all_tops = kr_add_distances((kr_tally){0}, (kr_u64s)tops, (kr_u64s){0});
    return 2 * kr_sum_lanes(kr_tally_lanes(rises) + kr_tally_lanes(all_tops));
}

// The first grid and the last few have too little around them to read, and go to `alone`.
KR_INLINE kr_status kr_surface_batch(kr_grid_kernel *alone, const kr_context *context,
                                     kr_grids grids, uint64_t *areas) {
    if (grids.count < 4 || grids.rows > KR_MOST_MASKED_CELLS / grids.cols) {
        return kr_one_by_one(alone, context, &grids, areas);
    }
    const size_t cells = grids.rows * grids.cols;
    const size_t span = (cells + KR_VECTOR_BYTES - 1) / KR_VECTOR_BYTES * KR_VECTOR_BYTES;
    const size_t size = (grids.count - 1) * grids.pitch + cells;
    kr_stack_masks masks;
    kr_fill_stack_masks(&masks, cells, grids.cols, span);
    size_t done = 1;
    for (size_t at = grids.pitch; at + span <= size; at += grids.pitch) {
        areas[done++] = kr_masked_area(grids.cells + at, grids.cols, span, &masks);
    }
    kr_grid first = kr_grid_at(&grids, 0);
    kr_status status = alone(context, &first, areas);
    for (; done < grids.count && status == KR_OK; done++) {
        kr_grid grid = kr_grid_at(&grids, done);
        status = alone(context, &grid, areas + done);
    }
    return status;
}
