// A gate of two fake sides on a fake clock, on a machine whose noise the test chooses.
#pragma once

#include "bench/engine/gate/internal.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 8, MOST_ROWS = 500, CASES = 4 };

// Spreads are standard deviations of a logarithm.
struct noise {
    double slice;   // from one slice to the next
    double drift;   // the step of a random walk in the machine's speed, for each slice
    double process; // a bias that a row keeps for the life of a process
    double wild;    // the share of processes in which a row is slower by `wild_factor`
    double wild_factor;
    double interrupted; // the share of slices that wait 3 ms for the CPU
    bool hides_waits;   // as a hypervisor may
};

struct fake_side {
    struct contestant contestant;
    struct catalog catalog;
    double extra_share[4]; // of row 0's time, at each place in a cache line
    double pass_ns[MOST_ROWS], bias[MOST_ROWS];
    uint64_t answers[CASES];
    enum row_status status; // of row 0, from attempt `turns_bad` on
    bool out_of_memory;
    size_t turns_bad, racy; // `racy` is the attempt of row 0 that gives other answers, or 0
    size_t misread;         // the attempt of row 0 whose time is nearly all taken for a wait, or 0
    size_t every,
        calls;     // each `every`th call of row 0 in a process does that many calls' work more
    size_t one_in; // the same for one process in so many, by chance
    size_t opens, turns[MOST_ROWS], biased_in[MOST_ROWS];
    bool is_open;
};

static struct {
    double now, speed, spare_gaussian;
    unsigned short random[3];
    struct noise noise;
    struct fake_side sides[SIDE_COUNT];
    struct workload_request workload;
    struct selection selection;
    struct gate_request request;
    char names[MOST_ROWS][8];
    struct catalog_item variants[MOST_ROWS];
    struct gate_row rows[MOST_ROWS];
    size_t count;
} world;

static double fake_now(void) {
    return world.now;
}

// Box and Muller's method gives two at a time.
static double gaussian(void) {
    double value = world.spare_gaussian;
    world.spare_gaussian = NAN;
    if (isnan(value)) {
        double radius = sqrt(-2 * log(1 - erand48(world.random)));
        double angle = 2 * M_PI * erand48(world.random);
        value = radius * cos(angle);
        world.spare_gaussian = radius * sin(angle);
    }
    return value;
}

static double fake_bias(struct fake_side *side, size_t row) {
    if (!side->is_open) {
        side->is_open = true;
        side->opens++;
        side->calls = 0;
        world.now += 0.006;
    }
    if (side->biased_in[row] != side->opens) {
        side->biased_in[row] = side->opens;
        side->bias[row] = exp(world.noise.process * gaussian()) *
                          (erand48(world.random) < world.noise.wild ? world.noise.wild_factor : 1);
    }
    return side->bias[row];
}

static size_t fake_row(const struct task *task) {
    return strtoul(task->entry.variant, NULL, 10);
}

static bool fake_sample(struct contestant *self, const struct task *task, uint64_t passes,
                        struct attempt *attempt, struct failure *failure) {
    (void)failure;
    static const uint64_t zeros[CASES] = {0};
    struct fake_side *side = (struct fake_side *)self;
    size_t row = fake_row(task), turn = ++side->turns[row];
    world.speed = 0.99 * world.speed + world.noise.drift * gaussian();
    double bias = fake_bias(side, row) * (1 + (row == 0) * side->extra_share[task->placement % 4]);
    size_t work = passes;
    if (row == 0 && side->every > 0) {
        work += ((side->calls + passes) / side->every - side->calls / side->every) * side->every;
        side->calls += passes;
    }
    if (row == 0 && erand48(world.random) * (double)side->one_in < (side->one_in > 0)) {
        work *= 1 + side->one_in;
    }
    double wait_ns = erand48(world.random) < world.noise.interrupted ? 3e6 : 0;
    double total_ns = wait_ns + (double)work * side->pass_ns[row] * bias *
                                    exp(world.speed + world.noise.slice * gaussian());
    double limit_ns = task->limits.seconds * 1e9 * (double)passes;
    world.now += fmin(total_ns, limit_ns) * 1e-9 + 1e-4;
    *attempt = attempt_blank();
    attempt->status = row == 0 && turn >= side->turns_bad ? side->status : ROW_OK;
    attempt->status = total_ns > limit_ns ? ROW_TIMEOUT : attempt->status;
    attempt->out_of_memory = attempt->status != ROW_OK && side->out_of_memory;
    snprintf(attempt->detail, sizeof attempt->detail, "it went badly");
    attempt->wall_ns = total_ns / (double)passes;
    attempt->wait_ns = world.noise.hides_waits ? 0 : wait_ns / (double)passes;
    if (row == 0 && turn == side->misread) {
        attempt->wait_ns = 0.9999 * attempt->wall_ns;
    }
    attempt->counts.instructions = (int64_t)(side->pass_ns[row] * bias);
    attempt->answer_hash =
        answers_digest(row == 0 ? side->answers : zeros, CASES) + (row == 0 && turn == side->racy);
    return true;
}

static bool fake_answers(struct contestant *self, const struct task *task, struct answers *answers,
                         struct attempt *attempt, struct failure *failure) {
    for (size_t i = 0; i < CASES; i++) {
        *(uint64_t *)answers_at(answers, i) =
            fake_row(task) == 0 ? ((struct fake_side *)self)->answers[i] : 0;
    }
    return fake_sample(self, task, 1, attempt, failure);
}

static bool fake_count(struct contestant *self, const struct task *task, struct attempt *attempt,
                       struct failure *failure) {
    bool ok = fake_sample(self, task, 1, attempt, failure);
    ((struct fake_side *)self)->is_open = false; // a count has a process of its own
    return ok;
}

static void fake_close(struct contestant *self) {
    ((struct fake_side *)self)->is_open = false;
}

// Sets up a quick gate of identical sides, whose rows are named "0", "1" and so on.
static void fake_begin(uint64_t seed, struct noise noise, double threshold_percent, size_t rows) {
    static const struct contestant_type type = {
        .answers = fake_answers, .sample = fake_sample, .count = fake_count, .close = fake_close};
    static struct batch batch;
    static struct workload workload;
    struct failure failure = {0};
    if (batch.cases == 0) {
        const struct case_view cases[CASES] = {{0}};
        assert_true(batch_from_cases(problem_find("stones"), cases, CASES, &batch, &failure));
        workload = (struct workload){batch.problem, .recipe.shape = "random"};
    }
    world.workload = (struct workload_request){.seed = seed};
    world.selection = (struct selection){.min_time_seconds = NAN, .budget_seconds = NAN};
    world.request = (struct gate_request){.common = {&world.workload, &world.selection, {0}, NULL},
                                          .quick = true,
                                          .threshold_percent = threshold_percent};
    world.now = world.speed = 0;
    world.spare_gaussian = NAN;
    world.random[0] = world.random[2] = (unsigned short)seed;
    world.random[1] = 0x5eed;
    world.noise = noise;
    world.count = rows;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        world.sides[side] =
            (struct fake_side){.contestant = {&type, .catalog = &world.sides[side].catalog}};
    }
    for (size_t row = 0; row < rows; row++) {
        snprintf(world.names[row], sizeof world.names[row], "%u", (unsigned)row % 1000);
        world.variants[row] = (struct catalog_item){.name = world.names[row], .method = ""};
        struct row_state sides[SIDE_COUNT];
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            world.sides[side].pass_ns[row] = row % 2 == 0 ? 1e6 : 2e4;
            sides[side] = row_create(&world.sides[side].contestant, &world.variants[row],
                                     (struct limits){10, 0, NULL});
        }
        world.rows[row] = gate_row_create(&workload, sides);
        world.rows[row].batch = &batch;
    }
}

// Makes row 0 one whose pass is a run of a command.
static inline void fake_commands(double run_ns) {
    static const struct contestant_type type = {.answers = fake_answers,
                                                .sample = fake_sample,
                                                .close = fake_close,
                                                .starts_each_pass = true};
    world.request.quick = false;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        world.sides[side].contestant.type = &type;
        world.sides[side].pass_ns[0] = run_ns;
    }
}

// Leaves the results in the rows' changes, and returns the exit code.
static enum outcome fake_play(double budget_seconds) {
    struct failure failure = {0};
    world.selection.budget_seconds = budget_seconds;
    struct schedule schedule = {&world.request, .now = fake_now};
    schedule_count(&schedule, world.rows, world.count);
    assert_true(schedule_run(&schedule, world.rows, world.count, &failure));
    assert_false(world.sides[SIDE_BASE].is_open || world.sides[SIDE_HEAD].is_open);
    struct comparison comparison = {.threshold_percent = world.request.threshold_percent};
    for (size_t row = 0; row < world.count; row++) {
        comparison_add(&comparison, &world.rows[row].change);
        costs_free(&world.rows[row]);
    }
    enum outcome outcome = comparison_outcome(&comparison, NULL, 0);
    comparison_free(&comparison);
    return outcome;
}
