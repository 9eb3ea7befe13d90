// A match of two fake sides on a fake clock, on a machine whose noise the test chooses.
#pragma once

#include "bench/engine/gate/referee.h"
#include "bench/engine/gate/settings.h"

#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS = 8, CASES = 4 };

// Spreads are standard deviations of a logarithm.
struct noise {
    double slice;       // from one slice to the next
    double drift;       // the step of a random walk in the machine's speed, for each slice
    double process;     // a bias that a row keeps for the life of a process
    double wild;        // the share of processes in which a row is 30% slower
    double interrupted; // the share of slices that lose 3 ms
};

struct fake_side {
    struct contestant contestant;
    double pass_ns[ROWS], bias[ROWS];
    uint64_t answers[CASES];
    enum row_status status; // of row 0, from attempt `turns_bad` on
    size_t turns_bad, racy; // `racy` is the attempt of row 0 that gives other answers, or 0
    size_t opens, turns[ROWS];
    bool is_open;
};

static struct {
    double now, speed;
    unsigned short random[3];
    struct noise noise;
    struct fake_side sides[SIDE_COUNT];
    struct match match;
    struct duel duels[ROWS];
} world;

static double fake_now(void) {
    return world.now;
}

static double gaussian(void) {
    return sqrt(-2 * log(1 - erand48(world.random))) * cos(2 * M_PI * erand48(world.random));
}

static bool fake_open(struct contestant *self, struct failure *failure) {
    (void)failure;
    struct fake_side *side = (struct fake_side *)self;
    assert_false(side->is_open);
    side->is_open = true;
    side->opens++;
    for (size_t row = 0; row < ROWS; row++) {
        side->bias[row] = exp(world.noise.process * gaussian()) *
                          (erand48(world.random) < world.noise.wild ? 1.3 : 1);
    }
    world.now += 0.006;
    return true;
}

static bool fake_load(struct contestant *self, const struct batch *batch, struct failure *failure) {
    (void)batch;
    (void)failure;
    return ((struct fake_side *)self)->is_open;
}

static bool fake_sample(struct contestant *self, const struct entry *entry,
                        const struct limits *limits, uint64_t passes, struct attempt *attempt,
                        struct failure *failure) {
    (void)limits;
    (void)failure;
    struct fake_side *side = (struct fake_side *)self;
    size_t row = (size_t)(entry->variant[0] - '0');
    size_t turn = ++side->turns[row];
    world.speed = 0.99 * world.speed + world.noise.drift * gaussian();
    double total_ns = (double)passes * side->pass_ns[row] * side->bias[row] *
                          exp(world.speed + world.noise.slice * gaussian()) +
                      (erand48(world.random) < world.noise.interrupted ? 3e6 : 0);
    world.now += total_ns * 1e-9 + 1e-4;
    *attempt =
        (struct attempt){.status = row == 0 && turn >= side->turns_bad ? side->status : ROW_OK,
                         .detail = "it went badly",
                         .wall_ns = total_ns / (double)passes,
                         .instructions = (int64_t)side->pass_ns[row],
                         .answer_hash = row == 0 && turn == side->racy};
    return side->is_open;
}

static bool fake_answers(struct contestant *self, const struct entry *entry,
                         const struct limits *limits, uint64_t *answers, struct attempt *attempt,
                         struct failure *failure) {
    for (size_t i = 0; i < CASES; i++) {
        answers[i] = entry->variant[0] == '0' ? ((struct fake_side *)self)->answers[i] : 0;
    }
    return fake_sample(self, entry, limits, 1, attempt, failure);
}

static void fake_close(struct contestant *self) {
    ((struct fake_side *)self)->is_open = false;
}

// Sets up a quick gate of identical sides, whose rows are named "0" to "7".
static void fake_begin(uint64_t seed, struct noise noise, double threshold_percent) {
    static const struct contestant_type type = {.open = fake_open,
                                                .load = fake_load,
                                                .answers = fake_answers,
                                                .sample = fake_sample,
                                                .close = fake_close};
    static const struct batch batch = {.cases = CASES};
    static const char *const names[ROWS] = {"0", "1", "2", "3", "4", "5", "6", "7"};
    struct selection selection = {.min_time_seconds = NAN, .time_limit_seconds = 10};
    struct gate_request request = {.workload = &(struct workload_request){.seed = seed},
                                   .selection = &selection,
                                   .quick = true,
                                   .threshold_percent = threshold_percent};
    world.now = world.speed = 0;
    world.random[0] = world.random[2] = (unsigned short)seed;
    world.random[1] = 0x5eed;
    world.noise = noise;
    world.match = gate_match(&request, ROWS);
    world.match.now = fake_now;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        world.sides[side] = (struct fake_side){.contestant.type = &type};
        world.match.sides[side] = &world.sides[side].contestant;
    }
    for (size_t row = 0; row < ROWS; row++) {
        world.sides[SIDE_BASE].pass_ns[row] = world.sides[SIDE_HEAD].pass_ns[row] =
            row % 2 == 0 ? 1e6 : 2e4;
        world.duels[row] = duel_create(row_blank(), (struct entry){names[row], "portable", 1});
        world.duels[row].batch = &batch;
    }
}

// Leaves the results in the duels' changes.
static void fake_play(struct budget budget) {
    struct failure failure = {0};
    assert_true(referee_duels(&world.match, world.duels, ROWS, budget, &failure));
    assert_false(world.sides[SIDE_BASE].is_open || world.sides[SIDE_HEAD].is_open);
    for (size_t row = 0; row < ROWS; row++) {
        duel_free(&world.duels[row]);
    }
}
