// What `gate` shares with `history` and `bisect`, which are made of gates.
#pragma once

#include "bench/cli/options/options.h"

struct comparer {
    bool (*run)(const void *context, const struct gate_request *request,
                struct comparison *comparison, struct failure *failure);
    const void *context;
    const char *unfinished; // the note under a comparison that was cut short
};

// Opens the outputs, compares with progress shown, and writes whatever was finished.
enum outcome compare_and_write(const struct options *options, const struct comparer *comparer,
                               struct failure *failure);
