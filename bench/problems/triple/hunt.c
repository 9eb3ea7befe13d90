// The triples of a hunt.
#include "bench/problems/triple/triple.h"

enum { PILE_VALUES = 40 };

// Each aims at a common kind of mistake.
static struct owned_case opening_case(const struct hunt *hunt, uint64_t index) {
    const struct bounds *bounds = hunt->bounds;
    uint32_t low = (uint32_t)bounds->min_value, high = (uint32_t)bounds->max_value;
    uint32_t unit = high / 33, solvable_sum = 3;
    while (solvable_sum <= high + 1) {
        solvable_sum *= 2;
    }
    const uint32_t triples[OPENING_CASES][3] = {
        {low, low, low},
        {low, low, low + 1},
        {low, low + 1, low + 2},
        {3, 3, 6}, // the sum has its factor 3 only because every pile does
        {7, 1, 4}, // unsorted, and several moves from equal
        {high, low, low},
        {high, high, high},
        {high - 1, high, high - 2},        // a search that finds nothing, through the largest piles
        {33 * unit, 31 * unit, 32 * unit}, // solvable, with nearly the largest sum
        {1, solvable_sum - high - 1, high}, // solvable, in the most moves
    };
    return (struct owned_case){
        .view.piles = {triples[index][0], triples[index][1], triples[index][2]}};
}

static uint64_t exhaustive_length(const struct hunt *hunt) {
    (void)hunt;
    return PILE_VALUES * PILE_VALUES * PILE_VALUES;
}

// Every small triple, by its largest pile. Those whose largest is `top` stones above the least come
// in three groups, according to which pile is the first of that size.
static struct owned_case exhaustive_case(const struct hunt *hunt, uint64_t index) {
    uint32_t low = (uint32_t)hunt->bounds->min_value, top = 0;
    while ((top + 1) * (top + 1) * (top + 1) <= index) {
        top++;
    }
    uint32_t rest = (uint32_t)index - top * top * top, side = top + 1;
    if (top > 0 && rest < top * top) {
        return (struct owned_case){.view.piles = {low + rest / top, low + rest % top, low + top}};
    }
    rest -= top * top;
    if (rest < top * side) {
        return (struct owned_case){.view.piles = {low + rest / side, low + top, low + rest % side}};
    }
    rest -= top * side;
    return (struct owned_case){.view.piles = {low + top, low + rest / side, low + rest % side}};
}

static struct owned_case mixed_case(const struct hunt *hunt, uint64_t index) {
    const struct bounds *bounds = hunt->bounds;
    struct dice dice = {hunt_random(hunt->seed, index), 0};
    // A shape may take turns among three kinds of triple.
    struct recipe recipe = {.batch = 3, .seed = dice_roll(&dice, UINT64_MAX)};
    recipe.n = dice_size(&dice, 3, bounds->max_value);
    dice_shape(&dice, hunt->problem, &recipe);
    struct generator generator = recipe_generator(hunt->problem, &recipe);
    struct owned_case triple = {0};
    uint32_t *piles = triple.view.piles;
    triple_fill(&generator, dice_roll(&dice, recipe.batch), piles);
    for (int i = 0; i < 3; i++) {
        piles[i] = (uint32_t)clamp(piles[i], bounds->min_value, bounds->max_value);
    }
    return triple;
}

const struct hunt_source triple_hunt = {
    .makers = {opening_case, exhaustive_case, mixed_case},
    .exhaustive_length = exhaustive_length,
    .at_once = {[HUNT_OPENING] = 1, [HUNT_EXHAUSTIVE] = 1000, [HUNT_MIXED] = 100},
};
