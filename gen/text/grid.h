// The state of a reader, shared by the files that read a grid's start and its rows.
#pragma once

#include "gen/text/fields.h"

struct grid {
    enum { GRID_HEADED, GRID_BARE, GRID_BRACKETED } form;
    uint64_t line;     // where it starts
    size_t rows, cols; // 0 while they are not known
    size_t rows_read;
    bool ended;
};

struct text_reader {
    struct text_format format;
    struct range values;
    struct fields fields;
    uint64_t cases; // that were begun
    struct grid grid;
    uint8_t *cells; // the band
    size_t used, capacity;
    struct source source;
};

static inline bool reader_fine(const struct text_reader *reader) {
    return reader->source.report.fault == TEXT_FINE;
}

// Makes room for the cell at `index` of the row that starts at `used`, and refuses one past the
// row's end.
bool row_make_room(struct text_reader *reader, size_t index);
// Adds the row at the reader's place to the band.
bool row_read(struct text_reader *reader);

// Reads the header, or the first row of a grid that turns out to have none.
bool grid_start(struct text_reader *reader);
// "; ... --no-header" if the grid's header may really be a row, or else "".
const char *grid_header_doubt(const struct text_reader *reader);
