// What the readers and writers share: numbers, a file's columns, and rows as cells of text.
#pragma once

#include "bench/base/buffer.h"
#include "bench/results/columns.h"
#include "bench/results/comparison.h"

// Numbers are written plainly, and read as spreadsheets and data frames save them.

// Nine significant digits or all the whole ones, with no exponent. Nothing for NAN or infinity.
void number_write(struct buffer *out, double value);
// Whether number_write keeps all of the value's digits.
bool number_survives_writing(double value);
// The fewest digits that read back as the same double.
void number_write_exact(struct buffer *out, double value);

// What a file's numbers have shown of its decimal mark. The arrays are for point, then comma.
struct decimal_marks {
    bool comma_expected; // without it, "1,234" is refused as ambiguous
    bool seen[2];
    bool doubtful[2]; // seen in a number like 1.234, where it could separate thousands
};

// Each returns NULL or else what is wrong, to follow the quoted text. Either decimal mark is taken,
// and becomes a point in `text`, but a doubtful one is refused if the file also has the other.
const char *number_read_real(char *text, struct decimal_marks *marks, double *value);
const char *number_read_count(char *text, int64_t *value);

// Refuses what cannot be a measurement, so that no ratio of two of them overflows.
const char *number_check_range(double *value);

// One line of a stored file. A report's is just the change's row, which comes first, so that a
// column's offset serves for both kinds of file.
struct stored_row {
    struct change change;
    // What a change holds in another form.
    double change_percent, ci_low_percent, ci_high_percent, step_percent;
    int64_t commit_number;
    unsigned allowed;
    // What every line repeats of the comparison.
    const char *base_name, *head_name, *comparison_notes;
    double comparison_threshold_percent;
    unsigned comparison_strict;
};

// One place in a file's header: a known column, an extra one, or both; see COLUMN_ADDED.
struct field {
    const char *name;
    const struct column *column; // NULL unless it is known
    size_t extra;                // its index among a row's extras, or SIZE_MAX
};

enum { MAX_KNOWN_COLUMNS = 64 };

// A file's fields, in the order in which they are written.
struct schema {
    bool is_comparison;
    const char *format_name; // of the column that holds the format's number
    struct field fields[MAX_KNOWN_COLUMNS + MAX_EXTRA_COLUMNS];
    size_t count;
};

struct schema schema_make(bool is_comparison, const char *const *extra_names, size_t extra_count);
// The field of that name, in any case. If the schema has none, it is one without a column.
struct field schema_find(const struct schema *schema, const char *name);

// It borrows from the comparison and from `notes`, which the caller frees after the last row.
struct stored_row stored_row_of_change(const struct comparison *comparison, size_t index,
                                       struct buffer *notes);

// Replaces the text in `cell`, and returns its type. It is empty for a value that is not known, and
// neither quoted nor escaped.
enum column_type cell_write(struct field field, const struct row *row, struct buffer *cell);
// Fills an empty buffer with a name such as donut/shrink/avx2/random/n:1000/.../threads:1. It holds
// the whole key, so that tools which match by name never compare different inputs.
void row_write_key(const struct row *row, struct buffer *name);
// Whether a CSV has an apostrophe before the character `at` of a cell's text, so that neither a
// spreadsheet nor GitHub Actions runs the text. Apostrophes that are there already change nothing.
bool csv_guards(const char *text, const char *at);

// Builds a report or a comparison from cells. Set the first four members; the rest start as 0.
struct row_reader {
    struct report *report;         // holds the names of extra columns for both
    struct comparison *comparison; // NULL if only a report will do
    const char *name;              // of the file, for messages
    struct failure *failure;

    char place[48]; // follows the name in messages, as ":12"; empty for the whole file
    bool foreign;
    struct schema schema;
    struct decimal_marks marks;
    struct stored_row current;
    struct arena *cells; // what the current row points to
    const char *extras[MAX_EXTRA_COLUMNS];
};

// Fails with bad input, naming the file and the place.
bool reader_refuse(const struct row_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Says which kind of file follows.
bool reader_expect(struct row_reader *reader, bool is_comparison);
// Fails unless this build reads that format.
bool reader_check_format(const struct row_reader *reader, double format);
// Sets the field's index among the report's extra columns, to which it is added if it is new.
bool reader_find_extra(struct row_reader *reader, struct field *field);
void reader_begin_row(struct row_reader *reader);
bool reader_set_cell(struct row_reader *reader, struct field field, const char *text);
// Adds the row to the report, or its change to the comparison.
bool reader_end_row(struct row_reader *reader);
// The first change also sets the comparison's names, metric and threshold.
bool reader_add_change(struct row_reader *reader);

struct json_t;

// Refuses text that is not UTF-8. `line` is where the text starts in the file.
bool reader_check_utf8(struct row_reader *reader, const char *text, size_t line);
bool read_csv(struct row_reader *reader, const char *text);
bool read_json(struct row_reader *reader, const char *text);
// JSON that another program's Google Benchmark wrote.
bool read_gbench(struct row_reader *reader, const struct json_t *root);
