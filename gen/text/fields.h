// The numbers of a row, and what stands between numbers and between rows.
#pragma once

#include "gen/text/source.h"
#include "gen/text/table/labels.h"

// A separator is one of these, or a space, a tab, a comma or a semicolon.
enum { SEPARATOR_UNKNOWN = 0, SEPARATOR_NONE = 1 };

struct fields {
    struct source *source;
    uint8_t separator;   // the first that was met, to which the others must keep
    bool bracketed;      // a row ends at ']' and may span lines
    size_t leading_tabs; // of the line that fields_next_line found
};

// The whole numbers that may stand somewhere, and how a message calls them.
struct range {
    uint32_t max;
    char name[48];
};

bool fields_number(struct fields *fields, const struct range *range, uint32_t *value);
// Passes what follows a number. True at the next number; false at the row's end, or on an error.
bool fields_more(struct fields *fields);
// Passes the labels at the start of a row, up to its first number.
bool fields_skip_labels(struct fields *fields, const struct labels *labels);
// A row of exactly three numbers, which a message calls `expected`.
bool fields_three(struct fields *fields, const struct range *const ranges[3], const char *expected,
                  uint32_t values[3]);
// Returns false.
bool fields_refuse_empty(struct source *source, struct text_place place);
// In a bracketed matrix, passes the opening of the next row. False after the matrix has closed, or
// on an error.
bool fields_next_bracket(struct fields *fields, bool first);

// Passes line ends, comments and blank lines. False at the end of the input, or on an error.
// `blank_line` gets the number of the first blank line, or 0.
bool fields_next_line(struct fields *fields, uint64_t *blank_line);
