// One batch and the rows that race on it: first verified, then measured, then reported.
#pragma once

#include "bench/engine/run/run.h"
#include "bench/engine/verify.h"

// Some of a batch's cases.
struct case_choice {
    const struct batch *batch;
    const size_t *indices;
    size_t count;
};

// Starts with the members above the blank line set.
struct race_state {
    const struct request *request;
    const struct workload *workload;
    const struct batch *batch; // NULL for commands, which bring their own input
    // For programs: the workload's cases that they may be verified on. `batch` holds the first.
    struct case_choice whole;
    struct contestant *build;
    double (*now)(void);
    double deadline;
    double share_before, share; // of the whole run
    struct row_list rows;       // race_measure adds the read floors

    struct verifier verifier;
    double busy_share; // of the time in which rows waited for a CPU, if that is notable
};

// Makes one pass of each row, and gives it a status. In verification.c.
bool race_verify(struct race_state *race, struct failure *failure);
// A race of commands has these in place of race_verify. In commands.c.
// Adds a contestant for each command and each combination of the parameters that it uses.
bool commands_prepare(struct run *run, struct failure *failure);
// Lists the rows, and runs each once, untimed.
bool commands_start(const struct run *run, struct race_state *race, struct failure *failure);
// Compares each row's output, in all its runs, with the first row's.
void commands_compare(const struct run *run, struct race_state *race);

// Takes the samples, or the counts. In sampling.c.
bool race_measure(struct race_state *race, struct failure *failure);
// Adds the finished rows, also after a failure. `common` has the columns that they share. In
// reporting.c.
void race_report(const struct race_state *race, const struct row *common, struct report *report);
// Frees the rows, and keeps the other members that the race started with.
void race_free(struct race_state *race);

// `share` is of this race.
void race_progress(const struct race_state *race, double share, const char *verb, const char *name);
// Tells the observer something about the workload.
void race_note(const struct race_state *race, const char *remark);
// Puts the failing case into the detail of a row that has just failed. If it is wrong, the
// observer gets the command that shows it again.
void race_explain_failure(const struct race_state *race, const struct verifier *verifier,
                          struct row_state *row);
