// Takes a gate's rows from verification to their verdicts. In each round, the rows that are due get
// a fresh pair of processes.
#pragma once

#include "bench/engine/gate/gate.h"
#include "bench/engine/gate/gate_row.h"
#include "bench/engine/measure.h"

struct scheduler;

// How the sides are run. Each function takes rows of one round, and leaves no process behind.
struct pairing {
    // Runs each side that a row has once, and compares their answers.
    bool (*verify)(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                   struct failure *failure);
    // Adds one pair to each row's evidence.
    bool (*measure)(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                    struct failure *failure);
};

// For sides that can take turns within their processes, and for Google Benchmark programs.
extern const struct pairing pairing_in_turns, pairing_of_gbench;
// Takes the place of a pairing's `measure` where the metric is not time.
bool measure_other_metric(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                          struct failure *failure);

struct scheduler {
    const struct gate_request *request;
    const struct pairing *pairing;
    struct contestant *estimator; // if set, it tells which variants would pass a limit
    struct verdict_rule rule;
    double (*now)(void); // in seconds
    double started, seconds;
    double deadline;   // for all work: the end of an explicit budget, or else INFINITY
    double share_ends; // when the present rows have had their share of the budget
    size_t rows_done, rows_in_all, rows_now, round;
    bool pairs_interfere;     // so that only one may run at a time
    unsigned short random[3]; // for nrand48
};

// `rows` are all of the gate's. The budget counts from `started`.
struct scheduler scheduler_create(const struct gate_request *request, const struct gate_row *rows,
                                  size_t count, double (*now)(void), double started);
// For some of those rows, in their order. After a failure they hold what was found until then.
bool scheduler_run(struct scheduler *scheduler, struct gate_row *rows, size_t count,
                   struct failure *failure);

// The rest is for the pairings.

// Whether the row's turn has still come, now that others have had theirs. It shows the progress.
bool scheduler_admits(const struct scheduler *scheduler, const struct gate_row *row);
// No step may start after this.
double scheduler_deadline(const struct scheduler *scheduler);
bool scheduler_is_late(const struct scheduler *scheduler);
// The gate's rule, with any threshold of the row's own.
struct verdict_rule scheduler_rule(const struct scheduler *scheduler, const struct gate_row *row);
// Whether its median lies above the threshold.
bool scheduler_suspects(const struct scheduler *scheduler, const struct gate_row *row);
// Whatever favours the side that goes first must favour each side as often.
enum side scheduler_draw_side(struct scheduler *scheduler);
