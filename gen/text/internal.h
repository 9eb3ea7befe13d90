// The state of a reader, and the steps that read text: a title, a header, rows and their fields.
#pragma once

#include "gen/text/array/array.h"
#include "gen/text/table/table.h"

// A separator is one of these, or a space, a tab, a comma or a semicolon.
enum { SEPARATOR_UNKNOWN = 0, SEPARATOR_NONE = 1 };

// The numbers of a row, and what stands between numbers and between rows.
struct fields {
    struct source *source;
    uint8_t separator;   // the first that was met, which the others must equal
    bool bracketed;      // a row ends at ']' and may span lines
    size_t leading_tabs; // of the line that fields_next_line found
    uint64_t blank_line; // the first that it passed, or 0; a row of empty cells is not blank
};

bool fields_number(struct fields *fields, const struct value_range *range, uint32_t *value);
// Passes what follows a number. True at the next number; false at the row's end, or on an error.
bool fields_more(struct fields *fields);
// Passes the labels at the start of a row, up to its first number.
bool fields_skip_labels(struct fields *fields, const struct labels *labels);
// A row of exactly three numbers, which a message calls `expected`.
bool fields_three(struct fields *fields, const struct value_range *const ranges[3],
                  const char *expected, uint32_t values[3]);
// Refuses an empty cell, and returns false.
bool fields_refuse_empty(struct source *source, struct text_place place);
// In a bracketed matrix, passes the opening of the next row. False after the matrix has closed, or
// on an error.
bool fields_next_bracket(struct fields *fields, bool first);

// Passes line ends, comments and blank lines. False at the end of the input, or on an error.
bool fields_next_line(struct fields *fields);

// Passes all that stands above the first case, and enters a title in the report. Fails if there
// is no case. Sets `number` if the title may be damaged data: to its first number or, above
// triples, to the first two numbers that end a line.
bool title_skip(struct fields *fields, bool triples, struct text_place *number);

// Coordinates are indexed by their column in the list.
struct xyz_list {
    int64_t origin[2], step[2];
    size_t along; // the one that changes along a row
    uint32_t point[3];
    struct text_place place; // of the point
    bool point_waits;        // the point was read, and belongs to the next row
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
    struct value_range values;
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

// Starts a grid: reads its header, or the first row of a grid that turns out to have none.
bool header_read(struct text_reader *reader);
// The fast path for a header that follows another grid's rows. If it returns false, nothing
// changed.
bool header_read_clean(struct text_reader *reader);

#define COUNTING_LINE                                                                              \
    "found 0, 1, 2, ..., which may be column labels, expected a case; delete the line if they "    \
    "are, or else give --no-header"
#define ROW_NEEDS_SEPARATORS                                                                       \
    "numbers with blanks or commas between them: heights need separators, even of one digit"

// Makes room for the cell at `index` of the row that starts at `used`, and refuses one past the
// row's end.
bool row_make_room(struct text_reader *reader, size_t index);
// Adds the row at the reader's place to the band.
bool row_read(struct text_reader *reader);
// The fast path for the row on the next line, under a header. If it returns false, nothing changed.
bool row_read_clean(struct text_reader *reader);

// Adds a row of a list of points to the band. False after the last one, or on an error.
bool xyz_read_row(struct text_reader *reader);

// From the start of a number, passes up to `room` cells of the clean form, and returns how many.
// It takes a cell only if `separator` and a digit follow it in the buffer, so it stops at the start
// of a number again. All that is unusual, wrong or last in its row is left to the general reader.
// Any of the `room` cells may be overwritten.
size_t fast_cells(struct source *source, uint8_t separator, uint32_t max_value, uint8_t *cells,
                  size_t room);

// From the end of a line, these pass the next one up to its end, if it lies in the buffer and has
// exactly `count` numbers of the clean form. Otherwise they pass nothing and return false.

// A header or a triple.
bool fast_line(struct source *source, uint32_t max_value, uint32_t *values, size_t count);
// At least two cells. A `separator` of 0 is not yet known, and is set.
bool fast_row(struct source *source, uint8_t *separator, uint32_t max_value, uint8_t *cells,
              size_t count);
