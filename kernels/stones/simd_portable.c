#include "kernels/stones/simd.h"

kr_status kr_stones_simd_portable(const kr_context *context, const kr_triples *triples,
                                  uint8_t *possible) {
    (void)context;
    return kr_stones_simd(*triples, possible);
}
