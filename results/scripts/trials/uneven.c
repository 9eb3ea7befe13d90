// Each EVERYth call of its variant `uneven` does EVERY calls' work more,
// which is twice the work in all.
#include <kernelrace_problem.h>

#ifndef EVERY
#define EVERY 0
#endif

enum { STEPS = 1000000 };

static volatile int every = EVERY;

static kr_sizes sizes(const kr_recipe *recipe) {
    return (kr_sizes){recipe->n, sizeof(uint64_t), recipe->n};
}

static void generate(const kr_recipe *recipe, void *input) {
    for (uint64_t i = 0; i < recipe->n; i++) {
        ((uint8_t *)input)[i] = (uint8_t)kr_random(recipe->seed, i);
    }
}

__attribute__((noinline)) static kr_status even(const kr_case *problem) {
    const uint8_t *bytes = problem->input;
    uint64_t hash = 1;
    for (uint64_t i = 0; i < STEPS && i < problem->n; i++) {
        hash = (hash ^ hash >> 29 ^ bytes[i]) * 0x9E3779B97F4A7C15U;
    }
    *(volatile uint64_t *)problem->output = hash;
    return KR_OK;
}

static kr_status uneven(const kr_case *problem) {
    static long calls;
    for (int more = every > 0 && ++calls % every == 0 ? every : 0; more > 0; more--) {
        even(problem);
    }
    return even(problem);
}

const kr_problem kr_user_problem = {
    .version = KR_PROBLEM_VERSION,
    .name = "hash",
    .item_name = "byte",
    .default_n = 1 << 21,
    .sizes = sizes,
    .generate = generate,
    .variants = (const kr_solver[]){{"even", even}, {"uneven", uneven}, {0}},
};
