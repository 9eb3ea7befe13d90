// One row of a gate: a variant or a benchmark in the base, and in the head.
#pragma once

#include "bench/engine/gate/gate.h"
#include "bench/engine/measure/measure.h"

enum side { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

// It must not move once it is measured, since the change's detail may lie in it.
struct gate_row {
    struct change change;
    struct row_state sides[SIDE_COUNT]; // without a contestant where a side lacks the row
    const struct workload *workload;    // NULL where the sides bring their own input
    const struct batch *batch;          // while it is in memory
    char detail[800];
    bool base_must_work;
    char difference[200]; // between the outputs of its commands, or ""
};

// Inconclusive, or new or missing if a side has no contestant.
struct gate_row gate_row_create(const struct workload *workload,
                                const struct row_state sides[SIDE_COUNT]);
// Sets the row's columns from its workload and its batch, if it has them. The hash is borrowed.
void gate_row_describe(struct gate_row *row, const char *input_hash);

bool gate_row_has(const struct gate_row *row, enum side side);
// Whether more measuring could give it a verdict.
bool gate_row_is_open(const struct gate_row *row);
bool gate_row_uses_threads(const struct gate_row *row);

// Whether it has ended because the base never worked, though the head does.
bool gate_row_base_failed(const struct gate_row *row);

// Runs each side that the row has once, and compares their answers. `estimator`, unless NULL, tells
// which variants would pass a limit.
bool gate_row_first_run(const struct gate_request *request, struct contestant *estimator,
                        struct gate_row *row, struct failure *failure);
// Ends the row without a verdict if a side has failed, with the status that this means.
void gate_row_settle(struct gate_row *row, enum metric metric);

// Starts with the members up to `started` set.
struct schedule {
    const struct gate_request *request;
    struct contestant *estimator;
    double (*now)(void); // in seconds
    double started;      // when the budget began
    size_t rows, open_rows, rows_done;
};

void schedule_count(struct schedule *schedule, const struct gate_row *rows, size_t count);
// Whether --budget has been spent.
bool schedule_is_over(const struct schedule *schedule);
// Takes the next of the counted rows to their verdicts, within their share of the budget. After a
// failure they hold what was found until then.
bool schedule_run(struct schedule *schedule, struct gate_row *rows, size_t count,
                  struct failure *failure);
