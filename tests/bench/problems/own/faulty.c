// A problem that counts to n, with the fault that FAULT names in its own code or fields.
#include <kernelrace_problem.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NONE,
    SIZES_CRASH,
    SIZES_WRAP,
    SIZES_HUGE,
    NO_OUTPUT,
    GENERATOR_CRASHES,
    GENERATOR_HANGS,
    GENERATOR_OVERRUNS,
    GENERATOR_DRIFTS,
    GENERATOR_SEEDS_ITSELF,
    REFERENCE_CRASHES,
    REFERENCE_HANGS,
    REFERENCE_REFUSES,
    MATCHES_CRASHES,
    MATCHES_HANGS,
    NEWER,
    NO_NAME,
    BUILT_IN_NAME,
    PATH_NAME,
    NO_GENERATOR,
    SAME_NAMES,
    NO_SOLVE,
    SLOWER,
    WRONG,
    RENAMED,
    OTHER_CASES
};

#ifndef FAULT
#define FAULT NONE
#endif

static const int fault = FAULT;

static void misbehave(int crash, int hang, uint64_t n) {
    if (fault == crash && n >= 3) {
        abort();
    }
    while (fault == hang) {
        pause();
    }
}

static kr_sizes sizes(const kr_recipe *recipe) {
    misbehave(SIZES_CRASH, -1, recipe->n);
    size_t input = fault == SIZES_WRAP ? 0 - recipe->n : fault == SIZES_HUGE ? (size_t)1 << 45 : 1;
    input = fault == GENERATOR_SEEDS_ITSELF ? sizeof(pid_t) : input;
    return (kr_sizes){input, fault == NO_OUTPUT ? 0 : sizeof(uint64_t), recipe->n};
}

static void generate(const kr_recipe *recipe, void *input) {
    static uint8_t calls;
    misbehave(GENERATOR_CRASHES, GENERATOR_HANGS, recipe->n);
    uint8_t value = fault == GENERATOR_DRIFTS
                        ? calls++
                        : (uint8_t)kr_random(recipe->seed, fault == OTHER_CASES);
    memset(input, value, fault == GENERATOR_OVERRUNS ? 2 : 1);
    if (fault == GENERATOR_SEEDS_ITSELF) {
        *(pid_t *)input = getpid();
    }
}

static kr_status count(const kr_case *c, int times) {
    for (int i = 0; i < times; i++) {
        volatile uint64_t *total = c->output;
        for (*total = *(const uint8_t *)c->input; *total < *(const uint8_t *)c->input + c->n;) {
            ++*total;
        }
    }
    return KR_OK;
}

static kr_status first(const kr_case *c) {
    misbehave(REFERENCE_CRASHES, REFERENCE_HANGS, c->n);
    return fault == REFERENCE_REFUSES ? KR_BAD_ARGUMENT : count(c, 1);
}

static kr_status second(const kr_case *c) {
    count(c, fault == SLOWER ? 100 : 1);
    *(uint64_t *)c->output += fault == WRONG || fault == MATCHES_CRASHES || fault == MATCHES_HANGS;
    return KR_OK;
}

static bool matches(const kr_case *expected, const void *output) {
    (void)output;
    misbehave(MATCHES_CRASHES, MATCHES_HANGS, expected->n);
    return false;
}

const kr_problem kr_user_problem = {
    .version = KR_PROBLEM_VERSION + (FAULT == NEWER),
    .name = FAULT == NO_NAME         ? NULL
            : FAULT == BUILT_IN_NAME ? "donut"
            : FAULT == PATH_NAME     ? "../up"
            : FAULT == RENAMED       ? "other"
                                     : "count",
    .item_name = "step",
    .default_n = 100,
    .sizes = sizes,
    .generate = FAULT == NO_GENERATOR ? NULL : generate,
    .variants = (const kr_solver[]){{"first", first},
                                    {FAULT == SAME_NAMES ? "first"
                                     : FAULT == RENAMED  ? "tile[4]"
                                                         : "second",
                                     FAULT == NO_SOLVE ? NULL : second},
                                    {0}},
    .matches = FAULT == MATCHES_CRASHES || FAULT == MATCHES_HANGS ? matches : NULL,
};
