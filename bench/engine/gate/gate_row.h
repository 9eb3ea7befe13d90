// One row of a gate: a variant or a benchmark in the base, and in the head.
#pragma once

#include "bench/engine/row_state.h"
#include "bench/results/evidence.h"

enum side { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

// It must not move once it is measured, since the change's detail may lie in it.
struct gate_row {
    struct change change;
    struct row_state sides[SIDE_COUNT]; // without a contestant where a side lacks the row
    const struct workload *workload;    // NULL where the sides bring their own input
    const struct batch *batch;          // while it is in memory
    bool is_verified;
    struct evidence evidence;
    char detail[800];
    double wall_ns, wait_ns; // sums, which tell how much of the time its sides waited for a CPU

    // What is known of a row of commands.
    bool base_must_work;
    char difference[200]; // between their outputs, or ""

    // What is known of a Google Benchmark program's row.
    bool runs_apart;                 // it waits, times itself, or fails while the other side runs
    bool met_interference;           // its process failed only while another pair ran
    bool sleeps, was_watched;        // within its timed loop; to find that out
    double seconds, warm_up_seconds; // that a process spends on it; that it needs before timing
    double least_seconds;            // of a loop in which its first iteration is only a small part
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

// Holds the head to the limits as the base has met them. Call it after the base's first pass.
void gate_row_hold_head(struct gate_row *row);
// Ends the row without a verdict if a side has retired, with the status that this means.
void gate_row_settle(struct gate_row *row);
// Whether it has ended because the base fails where the head works.
bool gate_row_base_failed(const struct gate_row *row);
