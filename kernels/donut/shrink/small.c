// A grid so small that setting up a sweep would cost more than counting it: the same stages, on the
// whole grid at once.
#include "kernels/donut/shrink/sweep.h"

#include <string.h>

enum { MOST_ROWS = 256, SPAN = 63 - KR_STEPS_PER_PASS, SLACK = KR_MOST_LANES + 1 };

bool kr_is_small_grid(size_t rows, size_t cols) {
    return rows <= MOST_ROWS && cols <= SPAN;
}

// A tiny grid often shrinks away altogether. It may try for about as long as following its coasts
// would take, and while its rows are unspoilt.
static size_t most_passes(const kr_grid *grid) {
    enum { ROWS_IN_THAT_TIME = 80 };
    size_t affordable = 1 + ROWS_IN_THAT_TIME / grid->rows;
    size_t unspoilt = (63 - grid->cols) / KR_STEPS_PER_PASS;
    return affordable < unspoilt ? affordable : unspoilt;
}

// `rows` has its first row again at the end.
static kr_status follow_coasts(const kr_sweep_code *code, const kr_context *context,
                               const kr_layout *layout, const uint64_t *rows, size_t count,
                               uint64_t *regions) {
    size_t bytes = kr_coast_memory(layout->cols);
    void *memory = kr_allocate(context, 1, bytes);
    if (memory == NULL) {
        return KR_NO_MEMORY;
    }
    kr_coast coast;
    kr_coast_start(&coast, memory, layout->cols, kr_layout_run_ends(layout, rows), rows[0] & 1);
    code->trace(layout, rows + 1, count, &coast, &(uintptr_t){(uintptr_t)rows});
    *regions = kr_coast_regions(&(kr_coast *){&coast}, 1);
    kr_release(context, memory, 1, bytes);
    return KR_OK;
}

kr_status kr_small_grid_regions(const kr_sweep_code *code, const kr_context *context,
                                const kr_grid *grid, uint64_t *regions) {
    uint64_t owned[1 + KR_MOST_LANES];
    uint64_t seam[1 + KR_MOST_LANES];
    const kr_layout layout = {grid->cols, 1, SPAN, owned, seam};
    kr_layout_fill_masks(&layout);

    _Alignas(64) uint64_t rows[MOST_ROWS + SLACK];
    const size_t count = grid->rows;
    memset(rows + count, 0, SLACK * sizeof *rows);
    code->pack(&layout, grid, rows);
    uint64_t vanished = 0;
    bool rows_are_alike = false;
    for (size_t passes = most_passes(grid); passes > 0 && !rows_are_alike; passes--) {
        vanished += code->shrink_small(rows, count, owned[0]);
        rows[count] = rows[0];
        rows_are_alike = memcmp(rows, rows + 1, count * sizeof *rows) == 0;
    }

    uint64_t left = 0;
    if (rows_are_alike) {
        // Each run is a region, and so is a whole row of land.
        size_t ends = kr_layout_run_ends(&layout, rows);
        left = ends == 0 ? rows[0] & 1 : ends / 2;
    } else if (follow_coasts(code, context, &layout, rows, count, &left) != KR_OK) {
        return KR_NO_MEMORY;
    }
    *regions = vanished + left;
    return KR_OK;
}
