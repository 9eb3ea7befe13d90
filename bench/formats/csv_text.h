// CSV as records of cells, with no knowledge of reports. Text that a spreadsheet would run as a
// formula is written with an apostrophe in front, which reading takes away again.
#pragma once

#include "bench/base/buffer.h"

// Appends one cell as UTF-8, quoted if it needs to be.
void csv_text_write(struct buffer *out, const char *text);

// The texts last until the handler returns.
struct csv_record {
    const char *const *cells;
    size_t count;
    size_t line;     // where it starts, from 1
    bool terminated; // by a line end, rather than by the end of the text
};

struct csv_source {
    const char *name; // for messages
    const char *text;
    size_t first_line;
    char delimiter;
};

// Moves `text` past any title, or Excel's "sep=;", to the first line that has one of `names` (which
// ends in NULL) as a cell, and sets `first_line` and `delimiter`. False if none is near the top.
bool csv_find_header(struct csv_source *source, const char *const *names);

typedef bool csv_record_handler(void *state, const struct csv_record *record,
                                struct failure *failure);

// Calls `handle` for each record that is not all empty, until it fails.
bool csv_text_parse(const struct csv_source *source, csv_record_handler *handle, void *state,
                    struct failure *failure);
