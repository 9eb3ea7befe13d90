#include "kernels/floor/read.h"

uint64_t kr_read_portable(const uint8_t *bytes, size_t size) {
    return kr_read_vectors(bytes, size);
}
