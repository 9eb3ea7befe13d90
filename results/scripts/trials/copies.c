// Four variants that are the same code, at four addresses: a small interpreter, which is the kind
// of code whose speed depends most on where it lies.
#include <kernelrace_problem.h>

static kr_sizes sizes(const kr_recipe *recipe) {
    return (kr_sizes){recipe->n, sizeof(uint64_t), recipe->n};
}

static void generate(const kr_recipe *recipe, void *input) {
    for (uint64_t i = 0; i < recipe->n; i++) {
        ((uint8_t *)input)[i] = (uint8_t)(kr_random(recipe->seed, i % 61) % 5);
    }
}

// Each starts from a variable of its own, so that the compiler cannot fold them into one.
#define COPY(name)                                                                                 \
    static volatile uint64_t name##_start = 1;                                                     \
    static kr_status name(const kr_case *problem) {                                                \
        const uint8_t *program = problem->input;                                                   \
        uint64_t value = name##_start;                                                             \
        for (uint64_t i = 0; i < problem->n; i++) {                                                \
            switch (program[i]) {                                                                  \
            case 0:                                                                                \
                value += i;                                                                        \
                break;                                                                             \
            case 1:                                                                                \
                value ^= value >> 7;                                                               \
                break;                                                                             \
            case 2:                                                                                \
                value *= 5;                                                                        \
                break;                                                                             \
            case 3:                                                                                \
                value -= 11;                                                                       \
                break;                                                                             \
            default:                                                                               \
                value = ~value;                                                                    \
            }                                                                                      \
        }                                                                                          \
        *(uint64_t *)problem->output = value;                                                      \
        return KR_OK;                                                                              \
    }

COPY(a)
COPY(b)
COPY(c)
COPY(d)

const kr_problem kr_user_problem = {
    .version = KR_PROBLEM_VERSION,
    .name = "interpret",
    .item_name = "step",
    .default_n = 1 << 18,
    .sizes = sizes,
    .generate = generate,
    .variants = (const kr_solver[]){{"a", a}, {"b", b}, {"c", c}, {"d", d}, {0}},
};
