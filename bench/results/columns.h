// The one table of a row's columns, which drives every reader, writer and copy.
#pragma once

#include "bench/results/report.h"

enum { REPORT_FORMAT = 1, COMPARISON_FORMAT = 1, MAX_EXTRA_COLUMNS = 256 };

enum column_type {
    COLUMN_TEXT,
    COLUMN_HASH,
    COLUMN_COUNT,
    COLUMN_REAL,
    COLUMN_KIND,
    COLUMN_STATUS,
    COLUMN_SAMPLES,
};

enum column_flag {
    COLUMN_REQUIRED = 1, // a report without it cannot be read
    COLUMN_COMPARED = 2, // also in a comparison's CSV
    COLUMN_EXACT = 4,    // a real that was chosen, not measured, so keeps all its digits
    COLUMN_RELATIVE = 8, // depends on the other rows, so a merge may change it
};

struct column {
    const char *name;
    size_t offset; // in struct row
    enum column_type type;
    unsigned flags;
};

// These describe the file, so are not in the table.
#define FORMAT_COLUMN "format"
#define ROWS_COLUMN "rows"
#define COMPARISON_COLUMN "comparison_format"

// In the order in which they are written.
extern const struct column columns[];
extern const size_t column_count;

// NULL if there is none of that name, in any case.
const struct column *column_find(const char *name);
// Whether an extra column may have that name.
bool column_name_is_free(const char *name);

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
