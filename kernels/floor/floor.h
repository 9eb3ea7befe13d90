#pragma once

#include "kernels/variant.h"

typedef uint64_t kr_reader(const uint8_t *bytes, size_t size);
kr_reader kr_read_portable, kr_read_avx2, kr_read_avx512, kr_read_neon;
