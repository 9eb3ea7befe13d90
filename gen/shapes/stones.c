// The triples. Almost no uniform triple is solvable, so solvable ones are built from their form:
// d * (x, y, z) with d odd, x + y + z = 3 * 2^k, and x, y and z not all multiples of 3.
#include "gen/shapes/random.h"

struct dice {
    const struct gen_case *triple;
    union random_block block;
    size_t thrown;
};

// Both ends are included.
static uint64_t between(struct dice *dice, uint64_t low, uint64_t high) {
    const size_t words = RANDOM_BLOCK_BYTES / 8;
    if (dice->thrown % words == 0) {
        dice->block = random_at(dice->triple, RANDOM_CELLS, 0, dice->thrown / words);
    }
    uint64_t word = dice->block.words[dice->thrown++ % words], choices = high - low + 1;
    return low + (choices > 1 ? word % choices : 0);
}

static uint64_t odd_up_to(struct dice *dice, uint64_t high) {
    return 2 * between(dice, 0, (high - 1) / 2) + 1;
}

// Every exponent that fits is equally likely.
static uint64_t power_of_two(struct dice *dice, uint64_t least_exponent, uint64_t high) {
    return (uint64_t)1 << between(dice, least_exponent, (uint64_t)(63 - __builtin_clzll(high)));
}

// Deals `units` of `unit` stones each into three piles, none empty or too large.
static void deal(struct dice *dice, uint64_t units, uint64_t unit, uint32_t piles[3]) {
    uint64_t most = dice->triple->max_pile / unit, first = between(dice, 0, 2);
    for (uint64_t others = 3; others-- > 0;) {
        uint64_t least = units > others * most ? units - others * most : 1;
        uint64_t taken = between(dice, least, smaller(most, units - others));
        piles[(first + others) % 3] = (uint32_t)(taken * unit);
        units -= taken;
    }
}

// Returns d.
static uint64_t plant_solvable(struct dice *dice, uint32_t piles[3]) {
    uint64_t power = power_of_two(dice, 0, dice->triple->max_pile);
    uint64_t odd = odd_up_to(dice, dice->triple->max_pile / power);
    do {
        deal(dice, 3 * power, odd, piles);
    } while (piles[0] % (3 * odd) == 0 && piles[1] % (3 * odd) == 0);
    return odd;
}

// Like (3, 3, 6): the solvable form, except that x, y and z are all multiples of 3.
static void plant_tripled(struct dice *dice, uint32_t piles[3]) {
    uint64_t third = dice->triple->max_pile / 3;
    uint64_t power = power_of_two(dice, 2, 3 * third);
    uint64_t odd = odd_up_to(dice, third / ((power + 2) / 3));
    deal(dice, power, 3 * odd, piles);
}

// A solvable triple with one stone moved, so that the sum still fits but d no longer divides the
// piles. Where that cannot spoil it, a stone is taken or added instead.
static void plant_spoiled(struct dice *dice, uint32_t piles[3]) {
    uint64_t odd = plant_solvable(dice, piles), from = between(dice, 0, 2), to = (from + 1) % 3;
    if (odd > 1 && piles[to] < dice->triple->max_pile) {
        piles[from]--;
        piles[to]++;
    } else if (piles[from] > 1) {
        piles[from]--;
    } else if (dice->triple->max_pile > 1) {
        piles[from]++;
    }
}

static void near_miss(const struct gen_case *triple, uint32_t piles[3]) {
    struct dice dice = {.triple = triple};
    if (triple->max_pile >= 6 && between(&dice, 0, 1) == 0) {
        plant_tripled(&dice, piles);
    } else {
        plant_spoiled(&dice, piles);
    }
}

static void solvable(const struct gen_case *triple, uint32_t piles[3]) {
    struct dice dice = {.triple = triple};
    plant_solvable(&dice, piles);
}

static void uniform(const struct gen_case *triple, uint32_t piles[3]) {
    struct dice dice = {.triple = triple};
    for (size_t i = 0; i < 3; i++) {
        piles[i] = (uint32_t)between(&dice, 1, triple->max_pile);
    }
}

// Every three cases hold one of each kind, so that a small batch has them all, in a random order,
// so that a branch predictor cannot foresee the answers.
static void mixed(const struct gen_case *triple, uint32_t piles[3]) {
    static void (*const kinds[3])(const struct gen_case *, uint32_t *) = {solvable, near_miss,
                                                                          uniform};
    struct gen_case group = {.seed = triple->seed, .index = triple->index / 3};
    union random_block order = random_at(&group, RANDOM_LAYOUT, 0, 0);
    uint64_t start = order.words[0] % 3, step = 1 + order.words[1] % 2;
    kinds[(start + triple->index % 3 * step) % 3](triple, piles);
}

static const struct gen_shape shapes[] = {
    {"random", "a third solvable, a third near misses, a third uniform", .triple = mixed},
    {"uniform", "independent piles from 1 to --n; almost never solvable", .triple = uniform},
    {"solvable", "only triples that can be made equal", .triple = solvable},
};

const struct gen_shapes gen_stones_shapes = {shapes, sizeof shapes / sizeof shapes[0]};
