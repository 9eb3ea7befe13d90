// Linked into a copy of bench, in place of surface's `edges`, which it makes far slower than any
// load on the machine could.
#include "kernels/surface/surface.h"

enum { SLOWDOWN = 200 };

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
kr_grid_kernel __real_kr_surface_edges, __wrap_kr_surface_edges;

kr_status __wrap_kr_surface_edges(const kr_context *context, const kr_grid *grid,
                                  uint64_t *answer) {
    kr_status status = KR_OK;
    for (int i = 0; i < SLOWDOWN; i++) {
        status = __real_kr_surface_edges(context, grid, answer);
    }
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)
