// The three built-in problems, and what any problem tells of itself.
#include "bench/problems/kind.h"
#include "bench/problems/text/task.h"

#include <math.h>
#include <string.h>

// What the three have in common.
#define BUILT_IN(word)                                                                             \
    .name = (word), .source = (word), .plugin_symbol = "kr_user_" word,                            \
    .plugin_header = "kernelrace.h", .has_kernels = true, .has_text = true,                        \
    .output_limit = 1 << 20

static const struct problem donut = {
    BUILT_IN("donut"),
    .summary = "count the regions of land on a grid that wraps at its edges",
    .item_name = "cell",
    .variants = &kr_donut_variants,
    .shapes = &gen_donut_shapes,
    .kind = &grid_kind,
    .has_m = true,
    .has_density = true,
    .has_land = true,
    .default_n = 1000,
    .default_density = 0.5,
    .accepted = {.min_side = 1, .max_side = KR_MAX_SIDE, .min_value = 0, .max_value = 1},
    .judge = {.min_side = 2, .max_side = 1000, .min_value = 0, .max_value = 1},
    .answer_size = sizeof(uint64_t),
};

static const struct problem surface = {
    BUILT_IN("surface"),
    .summary = "find the surface area of stacks of unit cubes",
    .item_name = "cell",
    .variants = &kr_surface_variants,
    .shapes = &gen_surface_shapes,
    .kind = &grid_kind,
    .has_m = true,
    .default_n = 1000,
    .accepted = {.min_side = 1, .max_side = KR_MAX_SIDE, .min_value = 0, .max_value = UINT8_MAX},
    .judge = {.min_side = 1, .max_side = 100, .min_value = 1, .max_value = 100},
    .answer_size = sizeof(uint64_t),
};

static const struct problem stones = {
    BUILT_IN("stones"),
    .summary = "decide whether three piles of stones can be made equal",
    .item_name = "triple",
    .variants = &kr_stones_variants,
    .shapes = &gen_stones_shapes,
    .kind = &triple_kind,
    .default_n = 500,
    .accepted = {.min_value = 0, .max_value = KR_MAX_PILE},
    .judge = {.min_value = 1, .max_value = 500},
    .answer_size = sizeof(uint8_t),
};

const struct problem *const problems[] = {&donut, &surface, &stones};
const size_t problem_count = COUNT_OF(problems);

const struct problem *problem_find(const char *name) {
    for (size_t i = 0; i < problem_count; i++) {
        if (strcmp(problems[i]->name, name) == 0) {
            return problems[i];
        }
    }
    return NULL;
}

const kr_variant *problem_variant(const struct problem *problem, const char *name) {
    return problem != NULL && problem_is_built_in(problem)
               ? kr_variant_find(problem->variants, name)
               : NULL;
}

const char *problem_reference(const struct problem *problem) {
    return problem_is_built_in(problem) ? problem->variants->variants[0].name : problem->reference;
}

void problem_append_options(const struct problem *problem, bool makes_cases, struct buffer *out) {
    if (task_of(problem) == NULL) {
        escape_option(out, "--problem", problem->source);
        return;
    }
    const struct task_programs *asked = &task_of(problem)->asked;
    escape_option(out, "--gen", makes_cases ? asked->generator : NULL);
    escape_option(out, "--ref", makes_cases ? asked->reference : NULL);
    escape_option(out, "--checker", asked->checker);
    if (!isnan(asked->tolerance)) {
        buffer_printf(out, " --tolerance %.15g", asked->tolerance);
    }
}
