// The recipes of a hunt through a user's problem, and the search for the smallest n that fails.
//
// Every case is the first of its workload, so that its options and seed alone replay it.
#include "bench/problems/buffer/buffers.h"

#include <math.h>
#include <sys/param.h>

enum {
    // Past several blocks of the widest vectors, so that every length of a tail occurs.
    EXHAUSTIVE_SIZES = 300,
    // Short enough to type, and far below the largest that --seed takes.
    SEEDS = 1000000000,
    // Up to this many sizes, each gets other seeds and shapes too before a larger one is tried.
    THOROUGH_SIZES = 32,
    OTHER_INPUTS = 8,
    // A failure that needs a larger n is narrowed by halving alone.
    SCANNED_SIZES = 4096,
};

// What the user has not narrowed the hunt to is taken from `recipe`.
static struct owned_case make(const struct hunt *hunt, struct recipe recipe) {
    const struct recipe *only = hunt->bounds->only;
    recipe.n = clamp(recipe.n, hunt->bounds->min_side, hunt->bounds->max_side);
    if (only != NULL && only->input != NULL) {
        // Any other m, shape or density might need more than the file has.
        recipe = (struct recipe){
            only->shape,         recipe.n, only->m, .seed = recipe.seed, .density = only->density,
            .input = only->input};
    } else if (only != NULL) {
        recipe.m = only->m != 0 ? only->m : recipe.m;
        recipe.shape = only->shape != NULL ? only->shape : recipe.shape;
        recipe.density = !isnan(only->density) ? only->density : recipe.density;
    }
    return (struct owned_case){.view.recipe = recipe};
}

static struct recipe plain_recipe(const struct hunt *hunt, uint64_t n, uint64_t shape,
                                  uint64_t seed) {
    const struct problem *problem = hunt->problem;
    return (struct recipe){problem->shapes->items[shape % problem->shapes->count].name, n,
                           .seed = seed, .density = NAN};
}

// The first has the hunt's own seed, which is how a case is replayed.
static struct owned_case opening_case(const struct hunt *hunt, uint64_t index) {
    const uint64_t sizes[OPENING_CASES] = {
        1, 2, 3, 7, 16, 33, 64, 257, hunt->problem->default_n, hunt->bounds->max_side};
    uint64_t seed = index == 0 ? hunt->seed : hunt_random(hunt->seed, index) % SEEDS;
    return make(hunt, plain_recipe(hunt, sizes[index], index, seed));
}

static uint64_t exhaustive_length(const struct hunt *hunt) {
    uint64_t sizes = hunt->bounds->max_side - hunt->bounds->min_side + 1;
    return clamp(sizes, 1, EXHAUSTIVE_SIZES) * hunt->problem->shapes->count;
}

// Every small n, in every shape.
static struct owned_case exhaustive_case(const struct hunt *hunt, uint64_t index) {
    uint64_t n = hunt->bounds->min_side + index / hunt->problem->shapes->count;
    return make(hunt, plain_recipe(hunt, n, index, hunt_random(~hunt->seed, index) % SEEDS));
}

// A problem need not use m or the density, so each is left alone in half of the cases.
static struct owned_case mixed_case(const struct hunt *hunt, uint64_t index) {
    const struct bounds *bounds = hunt->bounds;
    struct dice dice = {hunt_random(hunt->seed, index), 0};
    struct recipe recipe = {.seed = dice_roll(&dice, SEEDS)};
    recipe.n = dice_size(&dice, bounds->min_side, bounds->max_side);
    recipe.m = dice_roll(&dice, 2) ? dice_size(&dice, 1, bounds->max_side) : 0;
    dice_shape(&dice, hunt->problem, &recipe);
    recipe.density = dice_roll(&dice, 2) ? recipe.density : NAN;
    return make(hunt, recipe);
}

static bool try_recipe(struct minimizer *minimizer, struct recipe recipe) {
    return minimizer_try(minimizer, make(minimizer->hunt, recipe));
}

static bool try_n(struct minimizer *minimizer, uint64_t n) {
    struct recipe recipe = minimizer->best.view.recipe;
    recipe.n = n;
    return try_recipe(minimizer, recipe);
}

// A fault may show on only some inputs of a size.
static bool try_other_inputs(struct minimizer *minimizer, uint64_t n) {
    const struct hunt *hunt = minimizer->hunt;
    bool fails = false;
    for (uint64_t i = 0, shapes = hunt->problem->shapes->count;
         !fails && i < MAX(shapes, OTHER_INPUTS); i++) {
        struct recipe recipe = plain_recipe(hunt, n, i, 1 + i / shapes);
        recipe.m = minimizer->best.view.recipe.m;
        recipe.density = minimizer->best.view.recipe.density;
        fails = try_recipe(minimizer, recipe);
    }
    return fails;
}

// Leaves out m and the density where the failure does not need them, or else lowers m.
static void simplify(struct minimizer *minimizer) {
    const struct recipe *best = &minimizer->best.view.recipe;
    struct recipe plainer = *best;
    plainer.density = NAN;
    if (!isnan(best->density)) {
        try_recipe(minimizer, plainer);
    }
    plainer = *best;
    for (plainer.m = 0;
         plainer.m < clamp(best->m, 0, EXHAUSTIVE_SIZES) && !try_recipe(minimizer, plainer);) {
        plainer.m++;
    }
}

static void minimize(struct minimizer *minimizer, const struct case_view *failing) {
    const struct recipe *best = &minimizer->best.view.recipe;
    minimizer->best.view.recipe = failing->recipe;
    simplify(minimizer);
    uint64_t least = minimizer->hunt->bounds->min_side;
    // Halving soon finds where a fault of large sizes begins, and the scan any fault below that.
    for (uint64_t low = least; low < best->n && !minimizer->stopped;) {
        uint64_t middle = low + (best->n - low) / 2;
        low = try_n(minimizer, middle) ? low : middle + 1;
    }
    for (uint64_t n = least; n < best->n && n < least + SCANNED_SIZES && !minimizer->stopped; n++) {
        if (!try_n(minimizer, n) && n < least + THOROUGH_SIZES) {
            try_other_inputs(minimizer, n);
        }
    }
    simplify(minimizer);
}

const struct hunt_source buffers_hunt = {
    .makers = {opening_case, exhaustive_case, mixed_case},
    .exhaustive_length = exhaustive_length,
    .at_once = {[HUNT_OPENING] = 1, [HUNT_EXHAUSTIVE] = 32, [HUNT_MIXED] = 32},
    .minimize = minimize,
};
