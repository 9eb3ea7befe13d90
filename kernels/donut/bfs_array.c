// As bfs-deque, but the queue is one array with room for every cell.
#include "kernels/donut/bfs.h"

kr_status kr_donut_bfs_array(const kr_context *context, const kr_grid *grid, uint64_t *regions) {
    return kr_donut_search((kr_search_style){KR_QUEUE_ARRAY, KR_VISITED_BYTES}, context, *grid,
                           regions);
}
