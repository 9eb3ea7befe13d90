// The one measuring loop: rows take strict turns in slices of like length, so that whatever slows
// the machine slows them alike. docs/measuring.md gives the method.
#pragma once

#include "bench/engine/row_state.h"

struct pace {
    double slice_seconds;   // a turn lasts about this long
    double longest_seconds; // and up to this, to be more like the turns of a slower row
    double least_seconds;   // a sample whose turns together are shorter is taken again
    double row_seconds;     // about what each row gets in all
    bool closes;            // the first row also goes last, which cancels steady drift between two
    double deadline;        // on `now`'s clock; no slice starts after it
    double (*now)(void);    // in seconds
};

// Rows that wait for a CPU for more than this share of the time are on a busy machine.
static const double BUSY_SHARE = 0.1;

// What one set of processes says of a row, for one pass.
struct sample {
    double ns; // without the wait for a CPU, where all the rows are single-threaded and tell it
    double cpu_ns;
    double wall_total_ns, wait_total_ns; // over the slices whose wait is known
};

// Gives each row a sample, in the order in which they take turns, unless a row retires or the
// deadline passes: `*taken` tells. A row that has answered must give the same answers again. The
// processes are left running; close the contestants to get an independent sample next time.
bool measure_turns(struct row_state *const *rows, size_t count, const struct batch *batch,
                   const struct pace *pace, struct sample *samples, bool *taken,
                   struct failure *failure);

// Counts one pass under Valgrind, unless the row retires.
bool measure_counts(struct row_state *row, const struct batch *batch, bool simulates,
                    struct counts *counts, struct failure *failure);
