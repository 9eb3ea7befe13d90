#define KR_VECTOR_NEON
#include "kernels/floor/read.h"

uint64_t kr_read_neon(const uint8_t *bytes, size_t size) {
    return kr_read_vectors(bytes, size);
}
