#include "kernels/isa.h"

#include <string.h>

static const char *const names[KR_ISA_COUNT] = {"portable", "avx2", "avx512", "neon"};

const char *kr_isa_name(kr_isa isa) {
    return names[isa];
}

bool kr_isa_from_name(const char *name, kr_isa *isa) {
    for (kr_isa each = 0; each < KR_ISA_COUNT; each++) {
        if (strcmp(name, names[each]) == 0) {
            *isa = each;
            return true;
        }
    }
    return false;
}

#if defined(__x86_64__)
// The compiler's runtime also checks that the OS saves the wide registers.
static bool has_avx2(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}
#endif

bool kr_isa_supported(kr_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case KR_ISA_AVX2:
        return has_avx2();
    case KR_ISA_AVX512:
        return has_avx512();
#elif defined(__aarch64__)
    case KR_ISA_NEON: // part of every 64-bit Arm CPU
#endif
    case KR_ISA_PORTABLE:
        return true;
    default:
        return false;
    }
}

kr_isa kr_isa_best(void) {
    kr_isa isa = KR_ISA_COUNT - 1;
    while (!kr_isa_supported(isa)) {
        isa--;
    }
    return isa;
}
