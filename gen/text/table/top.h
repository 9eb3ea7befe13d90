#pragma once

#include "gen/text/table/line.h"

// The top of a file: the first row, and the line above it that may name its columns.
struct table {
    struct source *source;
    const struct text_format *format;
    struct line names, row;
    struct line comment; // the last at the very top, of which only the counts are valid
    size_t title_lines;
    bool named_index; // a line with the labels' own name stands between the two
};

static inline bool labels_are_certain(const struct table *table) {
    return table->format->columns == TEXT_COLUMNS_LABELLED;
}

// Whether the file starts with a header 'N M' or a matrix, under any title.
bool top_has_header(const struct table *table);
// Fills in the lines of a table that has its source and format. False if there is no row.
bool top_find_first_row(struct table *table);
