// The stages of a gate: its sides, its rows, their measuring, and the notes on what was found.
#pragma once

#include "bench/contestants/set.h"
#include "bench/engine/gate/gate.h"
#include "bench/engine/measure/measure.h"
#include "bench/engine/plan.h"
#include "bench/os/files.h"
#include "bench/os/trace.h"

#include <time.h>

struct sides;

// One row of a gate: a variant or a benchmark in the base, and in the head. It must not move once
// it is measured, since the change's detail may lie in it.
struct gate_row {
    struct change change;
    struct row_state sides[SIDE_COUNT]; // without a contestant where a side lacks the row
    const struct workload *workload;    // NULL where the sides bring their own input
    const struct batch *batch;          // while it is in memory
    char detail[800];
    bool base_must_work;
    char difference[200]; // between the outputs of its commands, or ""
    // Once both sides have worked: a change for each cost that is judged. `change` mirrors the
    // first.
    struct change *costs;
    struct judgement *judgements; // of the costs that both sides have
    size_t cost_count, judgement_count;
    struct figures figures;
    struct arena *names;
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
// which variants would pass a limit. With `sides`, runs that bring their own input are traced.
bool gate_row_first_run(const struct gate_request *request, struct sides *sides,
                        struct contestant *estimator, struct gate_row *row,
                        struct failure *failure);
// Ends the row without a verdict if a side has failed, with the status that this means.
void gate_row_settle(const struct gate_request *request, struct gate_row *row);

void costs_list(const struct gate_request *request, struct gate_row *row);
void costs_take_result(const struct gate_row *row, const struct judgement *judgement,
                       enum metric metric, struct change *change);
// The row's change in one of its costs. It borrows from the row.
struct change costs_change(const struct gate_row *row, size_t index);
// Also frees the samples.
void costs_free(struct gate_row *row);

// Starts with the members up to `sides` set.
struct schedule {
    const struct gate_request *request;
    struct contestant *estimator;
    double (*now)(void); // in seconds
    double started;      // when the budget began
    struct sides *sides; // or NULL
    size_t rows, open_rows, rows_done;
};

void schedule_count(struct schedule *schedule, const struct gate_row *rows, size_t count);
// Whether --budget has been spent.
bool schedule_is_over(const struct schedule *schedule);
// Measures the next rows until they have verdicts, within their share of the budget. After a
// failure they hold what was found until then.
bool schedule_run(struct schedule *schedule, struct gate_row *rows, size_t count,
                  struct failure *failure);

// From what was typed for the base and the head to two contestants. A side is something to run,
// perhaps in a tree of its own, which is perhaps built first.

// Starts with only `comparison` set.
struct sides {
    struct comparison *comparison; // gets the notes, and the base's name
    struct contestant_set set;     // for sides that are builds of bench, the first is this build
    struct contestant *of[SIDE_COUNT];
    struct path paths[SIDE_COUNT];   // of the file to run; empty for this build and for commands
    struct path folders[SIDE_COUNT]; // where another project's programs run
    struct commit_hash commits[SIDE_COUNT]; // empty for a side without a tree
    struct build *builds;                   // the request's
    bool is_built;                          // by the user's command
    bool builds_nothing;                    // that command is `true`
    bool runs_in_copies;                    // commands or benchmarks run in the built trees
    struct timespec build_start, build_end;
    struct trace traces[SIDE_COUNT]; // of compiling and loading a source or a library
    struct repository repository;    // the user's, if a side has a tree
    // What the contestants of another project borrow.
    struct program_spec programs[SIDE_COUNT];
    struct contestant_spec commands[SIDE_COUNT];
    double ready_at;       // when any building was done, which is outside the budget
    uint64_t checked_uses; // a digest of the last traces that own_code_check saw
    bool were_same;
};

// Free `sides` whatever is returned.
bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure);
void sides_free(struct sides *sides);

// Refuses sides that would not each run their own code. `have_worked` tells whether both runs did.
// They `are_same` if they have used the same files of their copies, with the same bytes.
bool own_code_check(struct sides *sides, const struct trace traces[SIDE_COUNT], bool have_worked,
                    bool *are_same, struct failure *failure);

// Which rows a gate has: on each workload the variants of either side, or else their benchmarks.

// Starts as {0}. A workload's rows are consecutive.
struct listing {
    struct plan plan;
    struct gate_row *rows;
    size_t count, capacity;
};

// The request and the sides are borrowed. Free the listing whatever is returned.
bool listing_create(const struct gate_request *request, struct contestant *const sides[SIDE_COUNT],
                    struct listing *listing, struct failure *failure);
void listing_free(struct listing *listing);

// --threshold-for and --rename, which apply to some of a gate's rows.

// Gives the change the last threshold whose glob matches its row, if any does.
void apply_own_threshold(const struct gate_request *request, struct change *change);

// The NEW of the rename whose OLD covers most of the base's name, or NULL. OLD also covers
// OLD/ANYTHING, so `covered` gets its length.
const char *find_rename(const struct gate_request *request, const char *name, size_t *covered);

// Says which of these options have touched no row, since a typo would otherwise go unseen.
void note_unused_options(const struct gate_request *request, const struct catalog *base,
                         struct comparison *comparison);

// The notes that follow a gate's rows.

// Warns of sides that were built differently, or that cannot differ at all.
void note_sides(const struct sides *sides);
// Likewise for programs that bring their own input, from the traces of a row.
void note_traces(const struct sides *sides, const struct trace traces[SIDE_COUNT]);

// Once they are measured: the rows that only the base fails, and the change over all rows.
// `others_share` is how much of the machine other programs took meanwhile.
void note_rows(const struct sides *sides, const struct gate_row *rows, size_t count,
               double others_share, struct comparison *comparison);

// For --explain: notes the functions that have moved in each slower row, the worst row first.
// Sampling ends at `deadline`. A verdict stays, whatever happens here.
bool explain_rows(const struct gate_row *rows, size_t count, enum metric metric, double deadline,
                  struct comparison *comparison, struct failure *failure);
