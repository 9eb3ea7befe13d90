// The variant `simd-batch`. Small grids of one size share masks that say which stacks have a
// neighbour, so a grid is a few whole vectors, with no rows and no special cases.
//
// A walk across the solid goes down as far as it goes up. So the area is twice the sum of the tops
// and of the rises from the left and from above, and only two of the four walls need care.
#pragma once

#include "kernels/surface/flat.h"

// A grid's sums must not need emptying.
enum { KR_MOST_MASKED_CELLS = KR_SUMMED_VECTORS * KR_VECTOR_BYTES };

typedef struct {
    kr_u64s inside_last; // the stacks of the last vector that belong to the grid
    uint8_t has_left[KR_MOST_MASKED_CELLS];
    uint8_t has_above[KR_MOST_MASKED_CELLS];
} kr_stack_masks;

KR_INLINE void kr_fill_stack_masks(kr_stack_masks *masks, size_t cells, size_t cols, size_t span) {
    masks->inside_last = ~kr_keep_last_bytes(span - cells);
    memset(masks->has_left, 0xFF, span);
    for (size_t first = 0; first < cells; first += cols) {
        masks->has_left[first] = 0;
    }
    memset(masks->has_above, 0, cols);
    memset(masks->has_above + cols, 0xFF, span - cols);
}

// Where a walk through a grid has got to.
typedef struct {
    const uint8_t *stacks;
    size_t cols, at;
    kr_u64s previous;
    kr_surface_sums sums; // whose steps are only the rises
} kr_masked_walk;

KR_INLINE void kr_add_rises(kr_masked_walk *walk, const kr_stack_masks *masks, kr_u64s inside,
                            kr_u64s has_above) {
    const uint8_t *stacks = walk->stacks + walk->at;
    kr_prefetch_soon((uintptr_t)stacks + 80 * KR_CACHE_LINE);
    kr_u64s left, here = kr_load_with_left(stacks, walk->previous, &left) & inside;
    kr_surface_add(&walk->sums, here,
                   kr_min_bytes(here, left & kr_load(masks->has_left + walk->at)),
                   kr_min_bytes(here, kr_load(stacks - walk->cols) & has_above));
    walk->previous = here;
    walk->at += KR_VECTOR_BYTES;
}

// Reads `span` bytes, and a row before them. Most vectors lie between the first row and the last
// vector, and need only one of the masks.
KR_INLINE uint64_t kr_masked_area(const uint8_t *stacks, size_t cols, size_t span,
                                  const kr_stack_masks *masks) {
    const kr_u64s all = ~(kr_u64s){0};
    const size_t last = span - KR_VECTOR_BYTES;
    kr_masked_walk walk = {.stacks = stacks, .cols = cols};
    while (walk.at < (cols < last ? cols : last)) {
        kr_add_rises(&walk, masks, all, kr_load(masks->has_above + walk.at));
    }
#pragma GCC unroll 4
    while (walk.at < last) {
        kr_add_rises(&walk, masks, all, all);
    }
    kr_add_rises(&walk, masks, masks->inside_last, kr_load(masks->has_above + last));
    kr_tally tops = kr_add_distances((kr_tally){0}, (kr_u64s)walk.sums.tops, (kr_u64s){0});
    return 2 * kr_sum_lanes(kr_tally_lanes(walk.sums.steps) + kr_tally_lanes(tops));
}

// The first grid and the last few have too little around them to read, and go to `alone`. The
// larger the grids, the less each gains, and the more of them it takes to pay for the masks.
KR_INLINE kr_status kr_surface_batch(kr_grid_kernel *alone, const kr_context *context,
                                     kr_grids grids, uint64_t *areas) {
    if (grids.rows > KR_MOST_MASKED_CELLS / grids.cols ||
        grids.count < 4 + grids.rows * grids.cols / 2048) {
        return kr_one_by_one(alone, context, &grids, areas);
    }
    const size_t cells = grids.rows * grids.cols;
    const size_t span = (cells + KR_VECTOR_BYTES - 1) / KR_VECTOR_BYTES * KR_VECTOR_BYTES;
    const size_t size = (grids.count - 1) * grids.pitch + cells;
    kr_stack_masks masks;
    kr_fill_stack_masks(&masks, cells, grids.cols, span);
    size_t done = 1;
    for (size_t at = grids.pitch; at + span <= size; at += grids.pitch) {
        const uint8_t *stacks = grids.cells + at;
        // With a constant span, the smallest grids have no loops.
        areas[done++] = span == KR_VECTOR_BYTES
                            ? kr_masked_area(stacks, grids.cols, KR_VECTOR_BYTES, &masks)
                            : kr_masked_area(stacks, grids.cols, span, &masks);
    }
    kr_grid first = kr_grid_at(&grids, 0);
    kr_status status = alone(context, &first, areas);
    for (; done < grids.count && status == KR_OK; done++) {
        kr_grid grid = kr_grid_at(&grids, done);
        status = alone(context, &grid, areas + done);
    }
    return status;
}
