// A file that grows in whole steps, even under kill -9, at a cost linear in its final size.
//
// Appending could leave half a row, and rewriting is quadratic. So there are two copies: the hidden
// one is brought up to date and renamed into place, and the one that it replaces is hidden in turn.
#pragma once

#include "bench/base/buffer.h"
#include "bench/os/output_file.h"

#include <sys/types.h>

struct journal_copy {
    bool open;
    int descriptor;
    size_t length;
};

// Starts as {0}.
struct journal {
    struct buffer text; // the caller appends to this
    char *target;       // the file's real path, once it has been published
    mode_t mode;
    struct journal_copy shown, hidden;
    struct buffer hidden_path;
};

// Makes `file`, which must not be direct, hold all of `text`.
bool journal_publish(struct journal *journal, struct output_file *file, struct failure *failure);
// Removes the hidden copy.
void journal_free(struct journal *journal);
