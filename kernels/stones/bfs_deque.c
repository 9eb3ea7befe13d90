// As bfs-list, but the queue is a growable deque.
#include "kernels/stones/bfs.h"

kr_status kr_stones_bfs_deque(const kr_context *context, const kr_triples *triples,
                              uint8_t *possible) {
    return kr_stones_search((kr_search_style){KR_QUEUE_DEQUE, KR_VISITED_BYTES}, context, triples,
                            possible);
}
