#include "bench/problems/internal.h"

#include <math.h>
#include <xxhash.h>

uint64_t hunt_random(uint64_t seed, uint64_t place) {
    // Not as XXH3's own seed, which it mixes with the input too weakly for near seeds to differ.
    const uint64_t key[] = {seed, place};
    return XXH3_64bits(key, sizeof key);
}

uint64_t dice_roll(struct dice *dice, uint64_t faces) {
    return hunt_random(dice->seed, dice->rolls++) % faces;
}

// Every number of bits is as likely, so most cases are small and quick. One size in four lies
// beside a power of two, where words and vectors end, and some are the largest.
uint64_t dice_size(struct dice *dice, uint64_t low, uint64_t high) {
    uint64_t bits = 64 - (uint64_t)__builtin_clzll(high);
    uint64_t power = (uint64_t)1 << dice_roll(dice, bits);
    uint64_t size =
        dice_roll(dice, 4) == 0 ? power - 1 + dice_roll(dice, 3) : power + dice_roll(dice, power);
    return size < low ? low : size > high ? high : size;
}

void dice_shape(struct dice *dice, const struct problem *problem, struct recipe *recipe) {
    // Half of the cases get the default shape, which has the most variety.
    struct gen_shape shape =
        shape_at(problem, dice_roll(dice, 2) ? 0 : dice_roll(dice, shape_count(problem)));
    recipe->shape = shape.name;
    recipe->density = shape.has_density ? (double)(1 + dice_roll(dice, 19)) / 20 : NAN;
}
