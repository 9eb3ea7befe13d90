// As bfs-deque, but the queue is one array with room for every state.
#include "kernels/stones/bfs.h"

kr_status kr_stones_bfs_array(const kr_context *context, const kr_triples *triples,
                              uint8_t *possible) {
    return kr_stones_search((kr_search_style){KR_QUEUE_ARRAY, KR_VISITED_BYTES}, context, triples,
                            possible);
}
