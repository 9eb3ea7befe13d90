// The reference: a growable deque, and a byte for each visited cell.
#include "kernels/donut/bfs.h"

kr_status kr_donut_bfs_deque(const kr_context *context, const kr_grid *grid, uint64_t *regions) {
    return kr_donut_search((kr_search_style){KR_QUEUE_DEQUE, KR_VISITED_BYTES}, context, *grid,
                           regions);
}
