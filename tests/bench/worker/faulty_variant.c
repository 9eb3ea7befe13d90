// Linked into a copy of bench, in place of surface's `edges`. FAULT says how it goes wrong, on
// grids whose first height is 7.
#include "kernels/surface/surface.h"

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
kr_grid_kernel __real_kr_surface_edges, __wrap_kr_surface_edges;

kr_status __wrap_kr_surface_edges(const kr_context *context, const kr_grid *grid,
                                  uint64_t *answer) {
    const char *fault = getenv("FAULT");
    uint64_t area = 0;
    kr_status status = __real_kr_surface_edges(context, grid, &area);
    if (fault == NULL || grid->cells[0] != 7) {
        *answer = area;
        return status;
    }
    if (strcmp(fault, "crash") == 0) {
        abort();
    }
    bool is_timed = context->state == NULL; // only the counting allocator has a state
    if (!is_timed || strcmp(fault, "idle") != 0) {
        *answer = area + (is_timed || strcmp(fault, "always") == 0);
    }
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)
