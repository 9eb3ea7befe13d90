// The reference: a linked-list queue, and a byte for each visited state.
#include "kernels/stones/bfs.h"

kr_status kr_stones_bfs_list(const kr_context *context, const kr_triples *triples,
                             uint8_t *possible) {
    return kr_stones_search((kr_search_style){KR_QUEUE_LIST, KR_VISITED_BYTES}, context, triples,
                            possible);
}
