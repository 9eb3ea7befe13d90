// The input as UTF-8 bytes in one small buffer, with the place that has been reached, and the
// numbers and words that lie ahead.
#pragma once

#include "gen/text/decode.h"
#include "gen/text/reader.h"

enum {
    SOURCE_END = -1,
    SOURCE_BYTES = 64 * 1024, // stays in the cache between the system's copy and the parsing
    SOURCE_MARGIN = 16,       // zeros before the text, so that vector code may look behind
    SOURCE_WIDE_BYTES = 4096,
    SOURCE_MOST_AHEAD = 64 << 20, // the buffer grows this far to look at the top of a table
};

struct source {
    const uint8_t *at, *end;
    uint8_t *buffer;
    size_t capacity;
    struct text_place place;
    uint64_t first_row_line; // where row labels could start, for a hint in messages; or 0
    struct text_report report;
    struct text_input input;
    bool exhausted;
    enum encoding encoding;
    size_t wide_count; // UTF-16 that is not yet converted
    uint8_t wide[SOURCE_WIDE_BYTES];
};

// Reads the byte-order mark, if any, and refuses the binary formats that it knows and cannot read.
// It returns false for lack of memory. The caller frees `buffer`.
bool source_start(struct source *source, struct text_input input);
// Reads until `wanted` bytes lie ahead, which may move them. False if the input ends before that.
bool source_fill(struct source *source, size_t wanted);
// Grows any of the reader's buffers to at least `wanted` bytes, or records TEXT_NO_MEMORY.
bool source_reserve(struct source *source, uint8_t **bytes, size_t *capacity, uint64_t wanted);

// The byte `ahead` of the place, or SOURCE_END.
static inline int source_peek(struct source *source, size_t ahead) {
    bool there = (size_t)(source->end - source->at) > ahead || source_fill(source, ahead + 1);
    return there ? source->at[ahead] : SOURCE_END;
}

// Passes ASCII characters that were peeked at, within a line.
static inline void source_skip(struct source *source, size_t count) {
    source->at += count;
    source->place.column += count;
}

static inline bool is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool ends_line(int byte) {
    return byte == '\n' || byte == '\r' || byte == SOURCE_END;
}

// At the end its length is 0.
struct character source_character(struct source *source, size_t ahead);
bool is_blank(struct character character);

bool source_begins(struct source *source, const char *bytes, size_t length);

// Returns the length of the character in bytes.
size_t source_skip_character(struct source *source);
// Returns how many of the blanks were tabs.
size_t source_skip_blanks(struct source *source);
// Stops at the line end.
void source_skip_rest_of_line(struct source *source);
// False if no line ends here.
bool source_skip_line_end(struct source *source);

// The place of an error in binary data.
#define NOWHERE ((struct text_place){0})
// Records TEXT_MALFORMED, and returns false.
bool source_fail(struct source *source, struct text_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Records another kind of error, and returns false.
bool source_set_error(struct source *source, enum text_error error);

// These look at the text ahead, without passing it: what number is there, or what else.

// The whole numbers that may stand somewhere, and how a message calls them.
struct value_range {
    uint32_t max;
    char name[48];
};

struct number {
    size_t length;  // 0 if there is no number
    uint64_t value; // its size, if whole; anything above UINT32_MAX means "too large"
    bool negative, fraction, leading_zero;
    bool may_be_thousands; // such as 1.000
};

size_t count_digits(struct source *source, size_t ahead, size_t most);
// Evaluates the decimal digits exactly, so 0.99999999999999999999 is a fraction.
struct number number_scan(struct source *source, size_t ahead, bool decimal_comma);

// Whether a number or a word may end before this.
bool ends_field(struct source *source, size_t ahead);

// Refuses the text ahead: "found "x", expected EXPECTED". Returns false.
bool refuse_found(struct source *source, const char *expected);
// The same for its next `length` bytes: "found "x"REMARK, expected EXPECTED".
bool refuse_text(struct source *source, size_t length, const char *remark, const char *expected);

// More than this is prose, and not a file of cases.
enum { MAX_TITLE_LINES = 8 };

// Which of `words` (lower case, each followed by a blank) is at `ahead`, ignoring case; or NULL.
const char *spells(struct source *source, size_t ahead, const char *words);
// What programs write for a missing value, such as nan.
bool is_missing_value(struct source *source, size_t ahead);
// A letter that does not start a missing value. A byte of another encoding counts as a letter.
bool is_word(struct source *source, size_t ahead);
// A '#', perhaps after a quote, that does not start a spreadsheet's error.
bool is_comment(struct source *source, size_t ahead);
