// Looks at whole lines ahead of the reader, without passing them. An offset counts bytes from the
// reader's place.
#pragma once

#include "gen/text/source.h"

// FIELD_MISSING is what programs write for a missing value, such as nan or #N/A.
enum field_kind { FIELD_EMPTY, FIELD_NUMBER, FIELD_MISSING, FIELD_WORD, FIELD_OTHER };

struct field {
    enum field_kind kind;
    size_t start; // inside the quotes
    bool quoted;
    int64_t value; // -1 unless it is a whole number from 0 up
};

enum { LINE_KEPT_FIELDS = 4 };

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
    struct field first[LINE_KEPT_FIELDS];
};

// The offset of the line end at or after `at`, or `limit` if that comes first.
size_t line_end(struct source *source, size_t at, size_t limit);
// Whether the line at `at` is a comment, or holds only blanks and empty cells.
bool line_is_void(struct source *source, size_t at);
// The first line from `at` on that is not void. A line that starts with a number and does not
// count up is a row, of which no more than `enough` fields are looked at.
struct line line_peek(struct source *source, size_t at, size_t enough);
// What follows the # at the reader's place.
struct line line_of_comment(struct source *source);
// R quotes a label and not the numbers after it.
static inline bool has_quoted_label(const struct line *row) {
    return row->fields > 1 && row->first[0].quoted && !row->first[1].quoted;
}

bool lines_have_one_length(struct source *source, const struct line *one, const struct line *other);
// The length of the field at `at`, in which quotes may hold separators. A separator of 0 is any.
size_t line_field_length(struct source *source, size_t at, uint8_t separator);
