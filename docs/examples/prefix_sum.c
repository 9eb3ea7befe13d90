// A problem of your own: the running sums of n 32-bit numbers.
//
//     bench --problem prefix_sum.c
//     bench check --problem prefix_sum.c
#include <kernelrace_problem.h>

static kr_sizes sizes(const kr_recipe *recipe) {
    size_t bytes = recipe->n * sizeof(uint32_t);
    return (kr_sizes){.input = bytes, .output = bytes, .items = recipe->n};
}

static void generate(const kr_recipe *recipe, void *input) {
    uint32_t *numbers = input;
    for (uint64_t i = 0; i < recipe->n; i++) {
        numbers[i] = (uint32_t)kr_random(recipe->seed, i);
    }
}

static kr_status plain(const kr_case *c) {
    const uint32_t *numbers = c->input;
    uint32_t *sums = c->output, sum = 0;
    for (uint64_t i = 0; i < c->n; i++) {
        sums[i] = sum += numbers[i];
    }
    return KR_OK;
}

// Sums four numbers in two steps, by adding the vector to itself moved up by one and by two.
static kr_status vector(const kr_case *c) {
    typedef uint32_t four __attribute__((vector_size(16)));
    const uint32_t *numbers = c->input;
    uint32_t *sums = c->output;
    four before = {0};
    uint64_t i = 0;
    for (; i + 4 <= c->n; i += 4) {
        four part = *(const four *)(numbers + i);
        part += (four){0, part[0], part[1], part[2]};
        part += (four){0, 0, part[0], part[1]};
        *(four *)(sums + i) = before + part;
        before += part[3];
    }
    for (uint32_t sum = before[0]; i < c->n; i++) {
        sums[i] = sum += numbers[i];
    }
    return KR_OK;
}

const kr_problem kr_user_problem = {
    .version = KR_PROBLEM_VERSION,
    .name = "prefix-sum",
    .item_name = "number",
    .default_n = 1000,
    .sizes = sizes,
    .generate = generate,
    .variants = (const kr_solver[]){{"plain", plain}, {"vector", vector}, {0}},
};
