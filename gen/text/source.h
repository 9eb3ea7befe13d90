// The input as UTF-8 bytes in one small buffer, with the place that has been reached.
#pragma once

#include "gen/text/decode.h"
#include "gen/text/reader.h"

enum {
    SOURCE_END = -1,
    SOURCE_BYTES = 64 * 1024, // stays in the cache between the system's copy and the parsing
    SOURCE_MARGIN = 16,       // zeros before the text, so that vector code may look behind
    SOURCE_WIDE_BYTES = 4096,
};

struct source {
    const uint8_t *at, *end;
    struct text_place place;
    struct text_report report;
    struct text_input input;
    bool exhausted;
    enum encoding encoding;
    size_t wide_count; // UTF-16 that is not yet converted
    uint8_t wide[SOURCE_WIDE_BYTES];
    uint8_t buffer[SOURCE_MARGIN + SOURCE_BYTES];
};

// Reads the byte-order mark, if any, and refuses the binary formats that it knows.
void source_start(struct source *source, struct text_input input);
// Reads until `wanted` bytes lie ahead, which may move them. False if the input ends before that.
bool source_fill(struct source *source, size_t wanted);

// The byte `ahead` of the place, at most a few hundred, or SOURCE_END.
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

void source_skip_character(struct source *source);
// These two tell whether there was any.
bool source_skip_blanks(struct source *source);
bool source_skip_line_end(struct source *source);

// Records TEXT_MALFORMED, and returns false.
bool source_fail(struct source *source, struct text_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Records another kind of fault, and returns false.
bool source_set_error(struct source *source, enum text_fault fault);
