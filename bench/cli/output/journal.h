// A file that grows in whole steps, even under kill -9, at a cost linear in its final size.
//
// Appending could leave half a row, and rewriting is quadratic. So there are two copies: the hidden
// one is brought up to date, and then the two exchange their names.
#pragma once

#include "bench/base/buffer.h"
#include "bench/os/output_file.h"

#include <sys/stat.h>

// Starts as {0}.
struct journal {
    struct buffer text;                // the caller appends to this
    struct buffer target, hidden_path; // set by the first step
    struct stat shown, hidden;         // the copies, as they were left
};

// Makes `file`, which must not be direct, hold all of `text`.
bool journal_publish(struct journal *journal, struct output_file *file, struct failure *failure);
// Removes the hidden copy.
void journal_free(struct journal *journal);
