// Reasons not to take a measured row at its word. They stand in its `detail`, so that a stored
// report keeps them, and are recognised there by their opening words.
#pragma once

#include "bench/base/buffer.h"
#include "bench/results/report.h"

enum caveat {
    CAVEAT_TOO_FAST,     // far faster than reading its input
    CAVEAT_IDLE_THREADS, // fewer cases than threads
    CAVEAT_LEARNT,       // the branch predictor can learn the batch
    CAVEAT_BUSY,         // other processes competed for the CPUs
    CAVEAT_VERIFIED_ON,  // a program was verified on some of the workload's cases only
};

// Stands between two caveats in one detail.
#define CAVEAT_SEPARATOR ". Also, "

// Appends the caveat's opening words, after a separator if `detail` is not empty. The caller
// completes the sentence. CAVEAT_VERIFIED_ON goes on with the number of cases.
void caveat_begin(enum caveat caveat, struct buffer *detail);

// What follows the caveat's opening words in the row's detail, or NULL if it is not there.
const char *caveat_find(const struct row *row, enum caveat caveat);
