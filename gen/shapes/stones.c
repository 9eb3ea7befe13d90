// The triples. Almost no uniform triple is solvable, so solvable ones are built from their form:
// d * (x, y, z) with d odd, x + y + z = 3 * 2^k, and x, y and z not all multiples of 3.
#include "gen/shapes/shapes.h"

// The random numbers of one triple, drawn in order.
struct draws {
    const struct gen_case *triple;
    union random_block block;
    size_t taken;
};

// Both ends are included.
static uint64_t between(struct draws *draws, uint64_t low, uint64_t high) {
    const size_t words = RANDOM_BLOCK_BYTES / 8;
    if (draws->taken % words == 0) {
        draws->block = random_at(draws->triple, RANDOM_CELLS, 0, draws->taken / words);
    }
    uint64_t word = draws->block.words[draws->taken++ % words], choices = high - low + 1;
    return low + (choices > 1 ? word % choices : 0);
}

static uint64_t odd_up_to(struct draws *draws, uint64_t high) {
    return 2 * between(draws, 0, (high - 1) / 2) + 1;
}

// Every exponent that fits is equally likely.
static uint64_t power_of_two(struct draws *draws, uint64_t least_exponent, uint64_t high) {
    return (uint64_t)1 << between(draws, least_exponent, (uint64_t)(63 - __builtin_clzll(high)));
}

// Splits `units` of `unit` stones each into three piles, none empty or too large.
static void split(struct draws *draws, uint64_t units, uint64_t unit, uint32_t piles[3]) {
    uint64_t most = draws->triple->max_pile / unit, first = between(draws, 0, 2);
    for (uint64_t others = 3; others-- > 0;) {
        uint64_t least = units > others * most ? units - others * most : 1;
        uint64_t share = between(draws, least, MIN(most, units - others));
        piles[(first + others) % 3] = (uint32_t)(share * unit);
        units -= share;
    }
}

// Returns d.
static uint64_t make_solvable(struct draws *draws, uint32_t piles[3]) {
    uint64_t power = power_of_two(draws, 0, draws->triple->max_pile);
    uint64_t odd = odd_up_to(draws, draws->triple->max_pile / power);
    do {
        split(draws, 3 * power, odd, piles);
    } while (piles[0] % (3 * odd) == 0 && piles[1] % (3 * odd) == 0);
    return odd;
}

// Like (3, 3, 6): the solvable form, except that x, y and z are all multiples of 3.
static void make_multiples_of_three(struct draws *draws, uint32_t piles[3]) {
    uint64_t third = draws->triple->max_pile / 3;
    uint64_t power = power_of_two(draws, 2, 3 * third);
    uint64_t odd = odd_up_to(draws, third / ((power + 2) / 3));
    split(draws, power, 3 * odd, piles);
}

// A solvable triple with one stone moved, so that the sum still fits but d no longer divides the
// piles. Where that cannot make it unsolvable, a stone is taken or added instead.
static void make_off_by_one(struct draws *draws, uint32_t piles[3]) {
    uint64_t odd = make_solvable(draws, piles), from = between(draws, 0, 2), to = (from + 1) % 3;
    if (odd > 1 && piles[to] < draws->triple->max_pile) {
        piles[from]--;
        piles[to]++;
    } else if (piles[from] > 1) {
        piles[from]--;
    } else if (draws->triple->max_pile > 1) {
        piles[from]++;
    }
}

static void near_miss(const struct gen_case *triple, uint32_t piles[3]) {
    struct draws draws = {.triple = triple};
    if (triple->max_pile >= 6 && between(&draws, 0, 1) == 0) {
        make_multiples_of_three(&draws, piles);
    } else {
        make_off_by_one(&draws, piles);
    }
}

static void solvable(const struct gen_case *triple, uint32_t piles[3]) {
    struct draws draws = {.triple = triple};
    make_solvable(&draws, piles);
}

static void uniform(const struct gen_case *triple, uint32_t piles[3]) {
    struct draws draws = {.triple = triple};
    for (size_t i = 0; i < 3; i++) {
        piles[i] = (uint32_t)between(&draws, 1, triple->max_pile);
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
