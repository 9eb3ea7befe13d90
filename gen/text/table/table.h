// Tells from the top of a file whether its rows start with labels, as pandas and R write them. It
// looks at whole lines ahead without passing them; an offset counts bytes from the reader's place.
#pragma once

#include "gen/text/source.h"

// How each row starts.
struct labels {
    size_t count;      // fields to pass; 0 for a file without labels
    uint8_t separator; // that ends a label, or 0 if it may be any
    size_t cols;       // as many as there are names, or 0 if that is not known
    bool is_one_table; // so that a blank line cannot be meant to start another grid
};

// Called at the start of the input. If the rows have labels, it passes the lines above them, and
// enters both in the report. It fails where the first columns may or may not be cells.
bool labels_find(struct source *source, const struct text_format *format, bool triples,
                 struct labels *labels);

// FIELD_MISSING is what programs write for a missing value, such as nan or #N/A.
enum field_kind { FIELD_EMPTY, FIELD_NUMBER, FIELD_MISSING, FIELD_WORD, FIELD_OTHER };

struct line_field {
    enum field_kind kind;
    size_t start, end; // from inside the quotes, up to the separator
    bool quoted;
    int64_t value; // -1 unless it is a whole number from 0 up
};

enum { LINE_KEPT_FIELDS = 4, MOST_LEVELS = 3 }; // an index has a column of labels for each level

struct line {
    size_t start;
    uint8_t separator; // a space stands for any blanks
    bool indented;
    size_t empty;  // fields before the first that holds something
    size_t fields; // from that one to the last such; 0 at the end of the text
    size_t numbers, words;
    size_t cells; // fields that could be a grid's cell, or a missing one
    size_t run;   // how many fields at the end count up by one
    int64_t last; // the last field's value
    struct line_field first[LINE_KEPT_FIELDS];
    bool starts_series[2]; // whether the field and the next are like a, b or V1, V2
};

// The offset of the line end at or after `at`, or `limit` if that comes first.
size_t line_end(struct source *source, size_t at, size_t limit);
// Whether the line at `at` is a comment, or holds only blanks and empty cells.
bool line_is_void(struct source *source, size_t at);
// The first line from `at` on that is not void. A line that starts with a number and does not
// count up is a row, of which no more than `enough` fields are looked at.
struct line line_peek(struct source *source, size_t at, size_t enough);
// The line that starts at `at`, even if it is void.
struct line line_at(struct source *source, size_t at, size_t enough);
// R quotes a label and not the numbers after it.
static inline bool has_quoted_label(const struct line *row) {
    return row->fields > 1 && row->first[0].quoted && !row->first[1].quoted;
}

// The length of the field at `at`, in which quotes may hold separators. A separator of 0 is any.
size_t line_field_length(struct source *source, size_t at, uint8_t separator);
