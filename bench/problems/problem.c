// The three built-in problems.
#include "bench/base/memory.h"
#include "bench/problems/kind.h"
#include "gen/generator.h"

#include <string.h>

static const struct problem donut = {
    .name = "donut",
    .source = "donut",
    .summary = "count the regions of land on a grid that wraps at its edges",
    .item_name = "cell",
    .plugin_symbol = "kr_user_donut",
    .variants = &kr_donut_variants,
    .shapes = &gen_donut_shapes,
    .kind = &grid_kind,
    .has_text = true,
    .has_m = true,
    .has_header = true,
    .has_density = true,
    .has_land = true,
    .default_n = 1000,
    .default_density = 0.5,
    .accepted = {.min_side = 1, .max_side = KR_MAX_SIDE, .min_value = 0, .max_value = 1},
    .judge = {.min_side = 2, .max_side = 1000, .min_value = 0, .max_value = 1},
    .answer_size = sizeof(uint64_t),
};

static const struct problem surface = {
    .name = "surface",
    .source = "surface",
    .summary = "find the surface area of stacks of unit cubes",
    .item_name = "cell",
    .plugin_symbol = "kr_user_surface",
    .variants = &kr_surface_variants,
    .shapes = &gen_surface_shapes,
    .kind = &grid_kind,
    .has_text = true,
    .has_m = true,
    .has_header = true,
    .default_n = 1000,
    .accepted = {.min_side = 1, .max_side = KR_MAX_SIDE, .min_value = 0, .max_value = UINT8_MAX},
    .judge = {.min_side = 1, .max_side = 100, .min_value = 1, .max_value = 100},
    .answer_size = sizeof(uint64_t),
};

static const struct problem stones = {
    .name = "stones",
    .source = "stones",
    .summary = "decide whether three piles of stones can be made equal",
    .item_name = "triple",
    .plugin_symbol = "kr_user_stones",
    .variants = &kr_stones_variants,
    .shapes = &gen_stones_shapes,
    .kind = &triple_kind,
    .has_text = true,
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

size_t shape_count(const struct problem *problem) {
    return problem->shapes->count;
}

struct shape shape_at(const struct problem *problem, size_t index) {
    const struct gen_shape *shape = &problem->shapes->shapes[index];
    return (struct shape){shape->name, shape->summary, shape->has_density};
}
