// The one table of a row's columns, which drives every reader, writer, copy and order.
#pragma once

#include "bench/results/report.h"

enum { STORED_FORMAT = 1, MAX_EXTRA_COLUMNS = 256 };

enum column_type {
    COLUMN_TEXT,
    COLUMN_HASH,
    COLUMN_COUNT,
    COLUMN_REAL,
    COLUMN_WORD, // an enum, written as one of the column's `words`
    COLUMN_SAMPLES,
};

enum column_flag {
    COLUMN_REQUIRED = 1, // a report without it cannot be read
    COLUMN_COMPARED = 2, // also in a comparison's CSV
    COLUMN_EXACT = 4,    // a real that was chosen, not measured, so keeps all its digits
    COLUMN_RELATIVE = 8, // depends on the other rows, so a merge may change it
    COLUMN_SIGNED = 16,  // a real that may be negative
    // Not among format 1's first columns, so a stored file may lack it, or have a user's own column
    // of that name. A cell that does not fit is kept as an extra, and written back in its place.
    COLUMN_ADDED = 32,
};

struct column {
    const char *name;
    size_t offset; // in struct row
    enum column_type type;
    unsigned flags;           // these, and the parts of key.h to which it belongs
    const char *const *words; // ends in NULL
};

// These describe the file, so are not in the table.
#define FORMAT_COLUMN "format"
#define ROWS_COLUMN "rows"
#define COMPARISON_COLUMN "comparison_format"

// In the order in which they are written.
extern const struct column columns[];
extern const size_t column_count;
extern const char *const STATUS_NAMES[];

// Makes the row's values in these columns unknown.
void columns_clear(const struct column *table, size_t count, struct row *row);

// The row's member, whose type follows from the column's.
static inline void *column_place(const struct column *column, struct row *row) {
    return (char *)row + column->offset;
}

static inline const void *column_value(const struct column *column, const struct row *row) {
    return (const char *)row + column->offset;
}

static inline bool column_holds_text(const struct column *column) {
    return column->type == COLUMN_TEXT || column->type == COLUMN_HASH;
}

static inline const char *row_extra(const struct row *row, size_t index) {
    return index < row->extra_count ? row->extras[index] : "";
}
