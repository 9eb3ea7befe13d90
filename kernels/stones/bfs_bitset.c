// As bfs-array, but a visited state takes one bit.
#include "kernels/stones/bfs.h"

kr_status kr_stones_bfs_bitset(const kr_context *context, const kr_triples *triples,
                               uint8_t *possible) {
    return kr_stones_search((kr_search_style){KR_QUEUE_ARRAY, KR_VISITED_BITS}, context, triples,
                            possible);
}
