// The instruction sets that kernels are written for, and which of them this CPU runs.
#pragma once

#include <stdbool.h>

typedef enum { KR_ISA_PORTABLE, KR_ISA_AVX2, KR_ISA_AVX512, KR_ISA_NEON, KR_ISA_COUNT } kr_isa;

// Initialises an array indexed by kr_isa, without what this architecture cannot compile.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments may be braced initialisers
#if defined(__x86_64__)
#define KR_BY_ISA(portable, avx2, avx512, neon)                                                    \
    { portable, avx2, avx512 }
#elif defined(__aarch64__)
#define KR_BY_ISA(portable, avx2, avx512, neon)                                                    \
    { portable, [KR_ISA_NEON] = neon }
#else
#define KR_BY_ISA(portable, avx2, avx512, neon)                                                    \
    { portable }
#endif
// NOLINTEND(bugprone-macro-parentheses)

const char *kr_isa_name(kr_isa isa);
bool kr_isa_from_name(const char *name, kr_isa *isa);
bool kr_isa_supported(kr_isa isa);
kr_isa kr_isa_best(void);
