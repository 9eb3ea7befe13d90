// A file of cases: the text reader, with its errors turned into failures.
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

struct input_use {
    uint64_t memory_limit;
    bool answers_only; // a grid and its transpose have the same answer, so either will do
};

// After this, whatever it returns, call input_close.
bool input_open(struct input *input, const struct problem *problem, const char *path,
                const struct read_options *options, struct input_use use, struct failure *failure);
// As text_next_band, with land as 0.
bool input_next_band(struct input *input, struct text_band *band);
// False if the reader has met an error.
bool input_check(const struct input *input, struct failure *failure);
// Adds the reader's remarks to `notes`, a line each.
void input_close(struct input *input, struct buffer *notes);
