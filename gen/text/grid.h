// The state of a reader, shared by the files that read a grid's start and its rows.
#pragma once

#include "gen/text/fields.h"

struct grid {
    enum { GRID_WITH_HEADER, GRID_WITHOUT_HEADER, GRID_BRACKETED } form;
    uint64_t line;     // where it starts
    size_t rows, cols; // 0 while they are not known
    size_t rows_read;
    bool ended;
    const char *header_hint; // ends a message: "; ... --no-header" if the header may be a row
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

static inline bool reader_ok(const struct text_reader *reader) {
    return reader->source.report.fault == TEXT_FINE;
}
