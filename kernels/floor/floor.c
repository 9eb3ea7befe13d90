#include "kernels/floor/floor.h"

uint8_t kr_read_floor(const void *bytes, size_t size) {
    static kr_reader *const readers[KR_ISA_COUNT] =
        KR_BY_ISA(kr_read_portable, kr_read_avx2, kr_read_avx512, kr_read_neon);
    uint64_t seen = readers[kr_isa_best()](bytes, size);
    seen |= seen >> 32;
    seen |= seen >> 16;
    return (uint8_t)(seen | seen >> 8);
}
