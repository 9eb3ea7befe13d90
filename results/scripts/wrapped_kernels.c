// The library's kernels as a user's problem, for own-problem.sh: donut if DONUT is defined, and
// otherwise surface. The cells are drawn as those of the default shapes are.
#include <kernelrace_problem.h>

#ifdef DONUT
#define KERNEL kr_donut_count
#define CELL(bits) ((bits) >> 63)
#else
#define KERNEL kr_surface_area
#define CELL(bits) (1 + (bits) % 100)
#endif

static kr_sizes sizes(const kr_recipe *recipe) {
    return (kr_sizes){recipe->n * recipe->m, sizeof(uint64_t), recipe->n * recipe->m};
}

static void generate(const kr_recipe *recipe, void *input) {
    for (uint64_t i = 0; i < recipe->n * recipe->m; i++) {
        ((uint8_t *)input)[i] = (uint8_t)CELL(kr_random(recipe->seed, i));
    }
}

static kr_status library(const kr_case *c) {
    return KERNEL(c->input, c->n, c->m, c->m, c->output);
}

// Right for a donut of one cell, and as near to no work as a variant can be.
static kr_status one_cell(const kr_case *c) {
    *(uint64_t *)c->output = *(const uint8_t *)c->input == 0;
    return KR_OK;
}

const kr_problem kr_user_problem = {
    .version = KR_PROBLEM_VERSION,
    .name = "wrapped",
    .item_name = "cell",
    .default_n = 1000,
    .sizes = sizes,
    .generate = generate,
    .variants = (const kr_solver[]){{"library", library}, {"one-cell", one_cell}, {0}},
};
