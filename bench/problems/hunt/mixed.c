// Every shape at mixed sizes.
#include "bench/problems/hunt/specimen.h"

#include <math.h>

enum { LARGEST_SIDE = 1100 };

struct dice {
    uint64_t seed, rolls;
};

static uint64_t roll(struct dice *dice, uint64_t faces) {
    return specimen_random(dice->seed, dice->rolls++) % faces;
}

// Every number of bits is as likely, so most cases are small and quick. One size in four lies
// beside a power of two, where words and vectors end, and some are the largest.
static uint64_t roll_size(struct dice *dice, uint64_t low, uint64_t high) {
    uint64_t bits = 64 - (uint64_t)__builtin_clzll(high);
    uint64_t power = (uint64_t)1 << roll(dice, bits);
    uint64_t size = roll(dice, 4) == 0 ? power - 1 + roll(dice, 3) : power + roll(dice, power);
    return size < low ? low : size > high ? high : size;
}

static struct recipe roll_recipe(const struct hunt *hunt, struct dice *dice) {
    const struct bounds *bounds = hunt->bounds;
    struct recipe recipe = {.batch = 1, .seed = roll(dice, UINT64_MAX), .density = NAN};
    if (hunt->problem->is_grid) {
        uint64_t most = bounds->max_side < LARGEST_SIDE ? bounds->max_side : LARGEST_SIDE;
        recipe.n = roll_size(dice, bounds->min_side, most);
        recipe.m = roll_size(dice, bounds->min_side, most);
    } else {
        recipe.n = roll_size(dice, 3, bounds->max_value);
        recipe.batch = 3; // a shape may take turns among kinds of triple
    }
    // Half of the cases get the default shape, which has the most variety.
    struct shape shape =
        shape_at(hunt->problem, roll(dice, 2) ? 0 : roll(dice, shape_count(hunt->problem)));
    recipe.shape = shape.name;
    if (shape.has_density) {
        recipe.density = (double)(1 + roll(dice, 19)) / 20;
    }
    return recipe;
}

bool mixed_case(const struct hunt *hunt, uint64_t index, struct specimen *specimen,
                struct failure *failure) {
    *specimen = (struct specimen){0};
    struct dice dice = {specimen_random(hunt->seed, index), 0};
    struct recipe wanted = roll_recipe(hunt, &dice), complete[MAX_RECIPES];
    size_t recipes;
    struct batch batch;
    if (!recipe_complete(hunt->problem, &wanted, complete, &recipes, failure) ||
        !batch_generate(hunt->problem, &complete[0], UINT64_MAX, &batch, failure)) {
        return false;
    }
    struct case_view view = batch_case(&batch, roll(&dice, batch.cases));
    bool copied = specimen_copy(&view, hunt->bounds, specimen, failure);
    batch_free(&batch);
    if (copied && hunt->problem->is_grid && roll(&dice, 8) == 0) { // no shape has every value
        specimen_paint(specimen, PATTERN_NOISE, hunt->bounds, wanted.seed);
    }
    return copied;
}
