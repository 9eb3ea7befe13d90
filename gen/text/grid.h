// The state of a reader, shared by the files that read a grid's start and its rows.
#pragma once

#include "gen/text/array/array.h"
#include "gen/text/fields.h"

struct xyz_point {
    uint32_t values[3];
    struct text_place place;
};

// Coordinates are indexed by their column in the list.
struct xyz_list {
    int64_t origin[2], step[2];
    size_t along; // the one that changes along a row
    struct xyz_point point;
    bool point_waits; // it was read, and belongs to the next row
};

struct grid {
    enum { GRID_WITH_HEADER, GRID_WITHOUT_HEADER, GRID_BRACKETED, GRID_XYZ } form;
    uint64_t line;     // where it starts
    size_t rows, cols; // 0 while they are not known
    size_t rows_read;
    bool ended;
    const char *header_hint; // ends a message: "; ... --no-header" if the header may be a row
    size_t leading_tabs;     // of its first line
    struct xyz_list xyz;
};

struct text_reader {
    struct text_format format;
    struct range values;
    struct fields fields;
    uint64_t cases; // that were begun
    struct labels labels;
    struct grid grid;
    bool has_arrays; // the input is Netpbm or .npy
    struct array array;
    uint8_t *cells; // the band
    size_t used, capacity;
    struct source source;
};

static inline bool reader_ok(const struct text_reader *reader) {
    return reader->source.report.error == TEXT_OK;
}
