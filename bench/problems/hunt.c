// What every kind of case hunts and minimizes with.
#include "bench/problems/kind.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

uint64_t hunt_length(const struct hunt *hunt, enum hunt_stream stream) {
    return stream == HUNT_OPENING      ? OPENING_CASES
           : stream == HUNT_EXHAUSTIVE ? hunt->problem->kind->hunt->exhaustive_length(hunt)
                                       : UINT64_MAX;
}

size_t hunt_at_once(const struct hunt *hunt, enum hunt_stream stream) {
    return hunt->problem->kind->hunt->at_once[stream];
}

bool hunt_batch(const struct hunt *hunt, struct hunt_range range, struct batch *batch,
                struct failure *failure) {
    case_maker *make = hunt->problem->kind->hunt->makers[range.stream];
    struct case_view *views = xcalloc(range.count, sizeof *views);
    for (size_t i = 0; i < range.count; i++) {
        views[i] = make(hunt, range.first + i * range.step).view;
    }
    bool made = batch_from_cases(hunt->problem, views, range.count, batch, failure);
    for (size_t i = 0; i < range.count; i++) {
        free((void *)views[i].cells);
    }
    free(views);
    return made;
}

bool hunt_affords(const struct batch *batch, size_t index, const kr_variant *variant, int threads,
                  uint64_t memory_bytes) {
    kr_extent extent = case_extent(batch, index);
    double memory = variant->memory(extent, threads);
    // A search takes as long as its table is large, and is worth it up to twice the judge's piles.
    extent.stones = MIN(extent.stones, 2 * 3 * batch->problem->judge.max_value);
    return memory <= (double)memory_bytes && memory <= variant->memory(extent, threads);
}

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
    return clamp(size, low, high);
}

void dice_shape(struct dice *dice, const struct problem *problem, struct recipe *recipe) {
    // Half of the cases get the default shape, which has the most variety.
    struct gen_shape shape =
        problem->shapes->items[dice_roll(dice, 2) ? 0 : dice_roll(dice, problem->shapes->count)];
    recipe->shape = shape.name;
    recipe->density = shape.has_density ? (double)(1 + dice_roll(dice, 19)) / 20 : NAN;
}

bool minimizer_try(struct minimizer *minimizer, struct owned_case candidate) {
    AUTO(batch) batch = {0};
    bool is_made =
        !minimizer->stopped &&
        batch_from_cases(minimizer->hunt->problem, &candidate.view, 1, &batch, minimizer->failure);
    enum trial_result result =
        is_made ? minimizer->trial.run(minimizer->trial.state, &batch) : TRIAL_STOP;
    minimizer->stopped = result == TRIAL_STOP;
    if (result != TRIAL_FAILS) {
        free(candidate.cells);
        return false;
    }
    free(minimizer->best.cells);
    minimizer->best = candidate;
    return true;
}

bool minimize_case(const struct hunt *hunt, const struct case_view *failing, struct trial trial,
                   struct failure *failure) {
    struct minimizer minimizer = {.hunt = hunt, .trial = trial, .failure = failure};
    hunt->problem->kind->hunt->minimize(&minimizer, failing);
    free(minimizer.best.cells);
    return failure->outcome == OUTCOME_DONE;
}
