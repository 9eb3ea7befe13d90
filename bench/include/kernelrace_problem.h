/* A problem of your own for kernelrace: `bench --problem mine.c` races, checks and gates the
 * variants of a C or C++ file that defines kr_user_problem. See own-problem.md in the manual. */
#ifndef KERNELRACE_PROBLEM_H
#define KERNELRACE_PROBLEM_H

#include <kernelrace.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KR_PROBLEM_VERSION 1

/* What one case is made from. n and m are at least 1, and m equals n unless it is asked for. The
 * density is from 0 to 1, and 0.5 unless it is asked for. The seed differs from case to case. */
typedef struct {
    uint64_t n, m;
    double density;
    const char *shape;
    uint64_t seed;
} kr_recipe;

/* The bytes of a case's two buffers, and how many items it counts as in a throughput. */
typedef struct {
    size_t input, output;
    uint64_t items;
} kr_sizes;

/* Both buffers are aligned to 64 bytes. The input is read-only. The output does not start as
 * zeros, and may hold an earlier pass's result. */
typedef struct {
    uint64_t n, m;
    const void *input;
    size_t input_size;
    void *output;
    size_t output_size;
} kr_case;

/* `solve` returns KR_OK. With --threads, it is called for several cases at once. */
typedef struct {
    const char *name;
    kr_status (*solve)(const kr_case *);
} kr_solver;

typedef struct {
    uint32_t version;             /* KR_PROBLEM_VERSION */
    const char *name, *item_name; /* such as "scan" and "element" */
    uint64_t default_n;
    const char *const *shapes; /* optional; the first is the default; ends with NULL */
    /* These two must depend on the recipe alone. `input` starts as zeros. With --input,
     * slices of that file replace `generate`, which may then be NULL. */
    kr_sizes (*sizes)(const kr_recipe *);
    void (*generate)(const kr_recipe *, void *input);
    const kr_solver *variants; /* the first is the reference; ends with {0} */
    /* Optional: whether `output` is close enough to the reference's, which is expected->output.
     * Equal bytes always match, and by default nothing else does. */
    bool (*matches)(const kr_case *expected, const void *output);
} kr_problem;

/* A problem's file defines the first, and a plugin for it the second. Declared here so that the
 * compiler checks their types and C++ gives them C names. */
KR_API extern const kr_problem kr_user_problem;
KR_API kr_status kr_user_solve(const kr_case *);

/* The random number at `index` among those of `seed`, the same on every machine. It is two rounds
 * of SplitMix64 (Steele, Lea and Flood, OOPSLA 2014): the first keeps near seeds apart. */
static inline uint64_t kr_random(uint64_t seed, uint64_t index) {
    uint64_t bits = seed;
    for (int round = 0; round < 2; round++) {
        bits += UINT64_C(0x9E3779B97F4A7C15) * (round == 0 ? 1 : index + 1);
        bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
        bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
        bits ^= bits >> 31;
    }
    return bits;
}

#ifdef __cplusplus
}
#endif

#endif
