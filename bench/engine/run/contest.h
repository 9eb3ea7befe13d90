// One batch and all that race on it: first verified, then measured, then reported.
#pragma once

#include "bench/engine/plan.h"

// Of a contest, verifying takes about this share: it is one pass of each racer, among some eight.
#define VERIFY_SHARE 0.125

enum role {
    ROLE_BUILT_IN,
    ROLE_PEER,
    ROLE_GUEST,
    ROLE_YARDSTICK,  // `bench solve`, beside a guest's command
    ROLE_READ_FLOOR, // has no answers and no row
};

// A row in the making. Whoever enters it sets the first group, and leaves the rest {0}.
struct racer {
    enum role role;
    const char *name;
    struct entry entry;
    const kr_variant *variant;     // of a built-in
    const struct guest *guest;     // of a guest
    struct contestant *contestant; // open, and borrowed
    struct contestant *counter;    // if set, it takes the samples instead

    enum row_status status; // only ok and unverified go on
    char detail[640];
    bool has_answered;
    uint64_t answer_hash;
    int64_t memory_bytes, instructions;
    double pass_ns; // the latest measure
    uint64_t passes;
    double *wall_ns, *cpu_ns; // each with room for `wanted`
    size_t taken, wanted;
};

// Whoever holds it sets the first group, and leaves the rest {0}.
struct contest {
    const struct workload *workload;
    const struct read_options *reading;
    const struct batch *batch;
    const size_t *case_indices; // where the batch's cases stand in the workload, or NULL
    const struct selection *selection;
    struct contestant *built_ins; // runs the witnesses that were not selected
    const struct observer *observer;
    double share_before, share; // of the whole run, for progress

    struct racer *racers;
    size_t count, capacity;
    const kr_variant *witness; // whose answers are expected; NULL if none could give any
    uint64_t *expected, *given;
};

bool contest_enter(struct contest *contest, const struct racer *racer, struct failure *failure);
// Makes one pass of each racer, and gives it a status. In verify.c.
bool contest_verify(struct contest *contest, struct failure *failure);
// Takes the samples. In rounds.c.
bool contest_measure(struct contest *contest, struct failure *failure);
// Adds the finished rows, also after a failure. `common` has the columns that they share. In
// rows.c.
bool contest_report(const struct contest *contest, const struct row *common, struct report *report,
                    struct failure *failure);
void contest_free(struct contest *contest);

// The rest is for those three files.

// `share` is of this contest.
void contest_progress(const struct contest *contest, double share, const char *verb,
                      const struct racer *racer);
struct limits contest_limits(const struct contest *contest, const struct racer *racer);

bool racer_is_running(const struct racer *racer);
void racer_retire(struct racer *racer, enum row_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Whether the attempt succeeded. If not, the racer retires with the reason.
bool racer_survives(const struct contest *contest, struct racer *racer,
                    const struct attempt *attempt);
// Whether `given` is as expected. If not, the racer retires as wrong, naming the first such case.
bool racer_agrees(const struct contest *contest, struct racer *racer, const char *when);
// Tells the observer why a racer is wrong, and the command that shows it again.
void racer_announce_wrong(const struct contest *contest, const struct racer *racer);
