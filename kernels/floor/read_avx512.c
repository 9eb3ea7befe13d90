#define KR_VECTOR_AVX512
#include "kernels/floor/read.h"

uint64_t kr_read_avx512(const uint8_t *bytes, size_t size) {
    return kr_read_vectors(bytes, size);
}
