// The instruction sets that kernels are written for, and which of them this CPU runs.
#pragma once

#include <stdbool.h>

typedef enum { KR_ISA_PORTABLE, KR_ISA_AVX2, KR_ISA_AVX512, KR_ISA_NEON, KR_ISA_COUNT } kr_isa;

const char *kr_isa_name(kr_isa isa);
bool kr_isa_from_name(const char *name, kr_isa *isa);
bool kr_isa_supported(kr_isa isa);
kr_isa kr_isa_best(void);
