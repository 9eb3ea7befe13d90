// A row's values as text and back, whatever the file around them.
#pragma once

#include "bench/formats/number.h"
#include "bench/formats/record.h"

// Nothing for a value that is not known. Texts are neither quoted nor escaped.
void cell_write(const struct column *column, const struct row *row, struct buffer *out);
// Fills an empty buffer with a name such as donut/shrink/avx2/random/n:1000/.../threads:1. It holds
// the whole key, so that tools which match by name never compare different inputs.
void cell_write_key(const struct row *row, struct buffer *name);

// Builds a report or a comparison from cells. Set the first three members; the rest start as 0.
struct row_reader {
    struct report *report;         // holds the names of extra columns for both
    struct comparison *comparison; // NULL if only a report will do
    const char *name;              // of the file, for messages

    struct buffer place; // where the row stands, for messages: "old.csv:12"
    bool foreign;
    struct schema schema;
    struct marks marks;
    struct record record;
    double *samples;
    size_t sample_capacity;
    const char *extras[MAX_EXTRA_COLUMNS];
};

// Says which kind of file follows.
bool row_reader_expect(struct row_reader *reader, bool is_comparison, struct failure *failure);
// Fails unless this build reads that format.
bool row_reader_check_format(const struct row_reader *reader, int64_t format,
                             struct failure *failure);
void row_reader_begin(struct row_reader *reader);
// Both borrow `text` until the row ends.
bool row_reader_set(struct row_reader *reader, const struct column *column, const char *text,
                    struct failure *failure);
// `index` comes from report_extra_column.
void row_reader_set_extra(struct row_reader *reader, size_t index, const char *text);
// Adds the row to the report or the comparison.
bool row_reader_end(struct row_reader *reader, struct failure *failure);

// The index of the report's extra column of that name, which is added if it is new.
bool report_extra_column(struct report *report, const char *name, size_t *index,
                         struct failure *failure);
