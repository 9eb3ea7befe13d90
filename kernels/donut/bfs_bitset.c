// As bfs-array, but a visited cell takes one bit.
#include "kernels/donut/bfs.h"

kr_status kr_donut_bfs_bitset(const kr_context *context, const kr_grid *grid, uint64_t *regions) {
    return kr_donut_search((kr_search_style){KR_QUEUE_ARRAY, KR_VISITED_BITS}, context, *grid,
                           regions);
}
