// The triples of a hunt, and how one that fails is made small.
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

// Small enough to work through by hand.
enum { SMALL_PILE = 20, SMALL_TRIPLES = 6 * 6 * 6 };

static bool try_piles(struct minimizer *minimizer, const int64_t piles[3]) {
    struct owned_case triple = {0};
    for (int i = 0; i < 3; i++) {
        if (piles[i] < (int64_t)minimizer->hunt->bounds->min_value ||
            piles[i] > (int64_t)minimizer->hunt->bounds->max_value) {
            return false;
        }
        triple.view.piles[i] = (uint32_t)piles[i];
    }
    return minimizer_try(minimizer, triple);
}

static bool try_divided(struct minimizer *minimizer, uint32_t divisor) {
    const uint32_t *piles = minimizer->best.view.piles;
    return largest_pile(minimizer->best.view.piles) > 0 &&
           try_piles(minimizer,
                     (const int64_t[]){piles[0] / divisor, piles[1] / divisor, piles[2] / divisor});
}

static bool divide_by_common_primes(struct minimizer *minimizer) {
    uint32_t common = 0;
    for (int i = 0; i < 3; i++) {
        for (uint32_t other = minimizer->best.view.piles[i]; other != 0;) {
            uint32_t remainder = common % other;
            common = other;
            other = remainder;
        }
    }
    bool divided = false;
    for (uint32_t prime = 2; prime * prime <= common; prime++) {
        for (; common % prime == 0; common /= prime) {
            divided |= try_divided(minimizer, prime);
        }
    }
    return (common > 1 && try_divided(minimizer, common)) || divided;
}

// A move on two odd piles makes both even, and if the third is too, all can be halved.
static bool move_and_halve(struct minimizer *minimizer) {
    const uint32_t *piles = minimizer->best.view.piles;
    for (int small = 0; small < 3; small++) {
        for (int large = 0; large < 3; large++) {
            int64_t next[3] = {piles[0], piles[1], piles[2]};
            next[large] -= piles[small];
            next[small] += piles[small];
            if (piles[small] < piles[large] && (next[0] | next[1] | next[2]) % 2 == 0 &&
                try_piles(minimizer, (const int64_t[]){next[0] / 2, next[1] / 2, next[2] / 2})) {
                return true;
            }
        }
    }
    return false;
}

// Takes ever fewer stones (... 12, 6, 3, 1), first from all the piles and then from each alone.
static bool take_away(struct minimizer *minimizer) {
    static const int64_t choices[][3] = {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const uint32_t *piles = minimizer->best.view.piles;
    bool taken = false;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        for (int64_t amount = INT64_C(3) << 29; amount > 0; amount /= 2) {
            taken |= try_piles(minimizer, (const int64_t[]){piles[0] - choices[i][0] * amount,
                                                            piles[1] - choices[i][1] * amount,
                                                            piles[2] - choices[i][2] * amount});
        }
    }
    return taken;
}

// Every move takes stones away. Most keep what decides the answer: the piles' ratios, the states
// that the game can reach, or the sum's remainder by 3.
static void minimize(struct minimizer *minimizer, const struct case_view *failing) {
    minimizer->best.view = *failing;
    while (divide_by_common_primes(minimizer) || move_and_halve(minimizer) ||
           try_divided(minimizer, 2) || take_away(minimizer)) {
    }
    // A small triple may fail too, though no move leads to it.
    for (uint64_t i = 0; i < SMALL_TRIPLES && largest_pile(minimizer->best.view.piles) > SMALL_PILE;
         i++) {
        minimizer_try(minimizer, exhaustive_case(minimizer->hunt, i));
    }
}

const struct hunt_source triple_hunt = {
    .makers = {opening_case, exhaustive_case, mixed_case},
    .exhaustive_length = exhaustive_length,
    .at_once = {[HUNT_OPENING] = 1, [HUNT_EXHAUSTIVE] = 1000, [HUNT_MIXED] = 100},
    .minimize = minimize,
};
