// The parts of outputs.c that have files of their own.
#pragma once

#include "bench/os/output_file.h"
#include "bench/render/render.h"

// Keeps a file up to date with a growing text, and replaces it at most once a second. A call of
// exit saves the text too. There is one such file at a time, which is borrowed until
// autosave_finish. False once a save has failed.
bool autosave_add(struct output_file *file, const struct buffer *more, struct failure *failure);
// Saves what is left, if it can.
void autosave_finish(void);

// Thumbnails of workloads that were read from files. Starts as {0}; the owner frees `items`.
struct previews {
    struct kept_preview *items;
    size_t count, capacity;
};

void previews_keep(struct previews *previews, const struct batch *batch);
// Finds a kept picture, or else generates one from the row's recipe.
bool previews_find(void *state, const struct row *row, struct preview *preview);
