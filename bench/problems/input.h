// A file of cases: the text reader, with its faults turned into failures.
#pragma once

#include "bench/problems/problem.h"
#include "gen/text/reader.h"

// Must not move while it is open.
struct input {
    const char *name;
    int descriptor;
    bool owns_descriptor;
    bool swaps_land;
    struct text_reader *reader;
};

// After this, whatever it returns, call input_close.
bool input_open(struct input *input, const struct problem *problem, const char *path,
                const struct read_options *options, struct failure *failure);
// As text_next_band, with land as 0.
bool input_next_band(struct input *input, struct text_band *band);
// False if the reader has met a fault.
bool input_check(const struct input *input, struct failure *failure);
// Adds the reader's remarks to `notes`, a line each.
void input_close(struct input *input, struct buffer *notes);
