// A row's values as text and back, whatever the file around them.
#pragma once

#include "bench/base/buffer.h"
#include "bench/formats/number.h"
#include "bench/results/columns.h"

// Nothing for a value that is not known. Texts are neither quoted nor escaped.
void cell_write(const struct column *column, const struct row *row, struct buffer *out);

// Builds a report from cells. Set the first three members; the rest start as 0.
struct row_reader {
    struct report *report;
    const struct buffer *place; // where the row stands, for messages: "old.csv:12"
    struct marks marks;

    struct row row;
    double *samples;
    size_t sample_capacity;
    const char *extras[MAX_EXTRA_COLUMNS];
};

void row_reader_begin(struct row_reader *reader);
// Both borrow `text` until the row ends.
bool row_reader_set(struct row_reader *reader, const struct column *column, const char *text,
                    struct failure *failure);
// `index` comes from report_extra_column.
void row_reader_set_extra(struct row_reader *reader, size_t index, const char *text);
// Adds the row to the report.
bool row_reader_end(struct row_reader *reader, struct failure *failure);
void row_reader_free(struct row_reader *reader);

// The index of the report's extra column of that name, which is added if it is new.
bool report_extra_column(struct report *report, const char *name, size_t *index,
                         struct failure *failure);
// Fails unless this build reads that format. `file` is for the message.
bool format_check(const char *file, int64_t format, struct failure *failure);
