// Reasons to doubt a measured row. Each has a sentence in the row's `detail`, so that a stored
// report keeps it, and is recognised there by its opening words.
#pragma once

#include "bench/base/buffer.h"
#include "bench/results/report.h"

enum caveat {
    CAVEAT_TOO_FAST,     // far faster than reading its input
    CAVEAT_IDLE_THREADS, // fewer cases than threads
    CAVEAT_LEARNT,       // the branch predictor can learn the batch
    CAVEAT_BUSY,         // other processes competed for the CPUs
    CAVEAT_VERIFIED_ON,  // a program was verified on some of the workload's cases only
    CAVEAT_SIMULATED_ON, // its simulated counts are of another instruction set
    CAVEAT_PLACEMENT,    // its time depends on the address of its code
};

// Stands between two sentences in one detail.
#define CAVEAT_SEPARATOR ". Also, "

// Sets the caveat in the row, and appends its sentence to `detail`, which becomes the row's. The
// format completes the opening words; that of CAVEAT_VERIFIED_ON starts with the number of cases.
void row_add_caveat(struct row *row, struct buffer *detail, enum caveat caveat, const char *format,
                    ...) __attribute__((format(printf, 4, 5)));

static inline bool row_has_caveat(const struct row *row, enum caveat caveat) {
    return (row->caveats >> caveat & 1) != 0;
}

// The row's detail from that caveat on, or NULL.
const char *row_find_caveat(const struct row *row, enum caveat caveat);

// Sets the caveats of a stored row, which keeps them only as the sentences in its detail.
void row_restore_caveats(struct row *row);
