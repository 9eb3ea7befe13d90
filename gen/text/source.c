#include "gen/text/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_SIGNATURE = 6, LONGEST_CHARACTER = 4 };

bool source_fail(struct source *source, struct text_place place, const char *format, ...) {
    if (source->report.fault == TEXT_FINE) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(source->report.message, sizeof source->report.message, format, arguments);
        va_end(arguments);
        source->report.place = place;
    }
    return source_set_error(source, TEXT_MALFORMED);
}

bool source_set_error(struct source *source, enum text_fault fault) {
    if (source->report.fault == TEXT_FINE) {
        source->report.fault = fault;
    }
    return false;
}

static void fail_to_read(struct source *source) {
    source->report.cause = errno;
    source->exhausted = true;
    source_set_error(source, TEXT_READ_FAILED);
}

static size_t read_some(struct source *source, uint8_t *bytes, size_t capacity) {
    ptrdiff_t count =
        source->exhausted ? 0 : source->input.read(source->input.state, bytes, capacity);
    if (count < 0) {
        fail_to_read(source);
    }
    source->exhausted = count <= 0;
    return count > 0 ? (size_t)count : 0;
}

// Adds at most 3/2 of SOURCE_WIDE_BYTES, and perhaps nothing.
static size_t read_utf16(struct source *source, uint8_t *text, size_t room) {
    size_t held = source->wide_count;
    held += read_some(source, source->wide + held, sizeof source->wide - held);
    struct decoding decoding = {(const char *)source->wide, held, (char *)text, room};
    if (!decode_text(source->encoding, source->exhausted, &decoding)) {
        fail_to_read(source);
        decoding.size = 0;
    }
    memmove(source->wide, decoding.bytes, decoding.size);
    source->wide_count = decoding.size;
    return room - decoding.room;
}

bool source_fill(struct source *source, size_t wanted) {
    uint8_t *start = source->buffer + SOURCE_MARGIN;
    size_t count = (size_t)(source->end - source->at);
    memmove(start, source->at, count);
    while (count < wanted && (!source->exhausted || source->wide_count > 0)) {
        count += (source->encoding == ENCODING_UTF8 ? read_some : read_utf16)(source, start + count,
                                                                              SOURCE_BYTES - count);
    }
    source->at = start;
    source->end = start + count;
    return count >= wanted;
}

static const struct binary_format {
    const char *signature;
    size_t length;
    const char *name, *remedy;
} binary_formats[] = {
    {"\x93NUMPY", 6, "a NumPy .npy file",
     "convert it with numpy.savetxt('grid.txt', numpy.load('grid.npy'), fmt='%d')"},
    {"PK\3\4", 4, "a zip archive, such as .xlsx or .npz",
     "save the sheet as CSV, or the array with numpy.savetxt"},
    {"\xd0\xcf\x11\xe0", 4, "an .xls workbook", "save the sheet as CSV"},
    {"\x1f\x8b", 2, "gzip data", "unpack it with gzip -dc"},
    {"\x89PNG", 4, "a PNG image", "write its pixels as rows of numbers, as numpy.savetxt does"},
    {"\xff\xd8\xff", 3, "a JPEG image",
     "write its pixels as rows of numbers, as numpy.savetxt does"},
    {"\xff\xfe\0\0", 4, "UTF-32", "convert it with iconv -f UTF-32 -t UTF-8"},
    {"\0\0\xfe\xff", 4, "UTF-32", "convert it with iconv -f UTF-32 -t UTF-8"},
};

static bool begins(const struct source *source, const char *signature, size_t length) {
    return source->wide_count >= length && memcmp(source->wide, signature, length) == 0;
}

void source_start(struct source *source, struct text_input input) {
    uint8_t *start = source->buffer + SOURCE_MARGIN, *head = source->wide;
    memset(source, 0, offsetof(struct source, wide));
    memset(source->buffer, 0, SOURCE_MARGIN);
    source->at = source->end = start;
    source->place = (struct text_place){1, 1};
    source->input = input;
    while (source->wide_count < LONGEST_SIGNATURE && !source->exhausted) {
        size_t count = source->wide_count;
        source->wide_count += read_some(source, head + count, sizeof source->wide - count);
    }
    for (size_t i = 0; i < sizeof binary_formats / sizeof binary_formats[0]; i++) {
        const struct binary_format *format = &binary_formats[i];
        if (begins(source, format->signature, format->length)) {
            source_fail(source, source->place, "found %s, expected text; %s", format->name,
                        format->remedy);
        }
    }
    // UTF-8 stays as it is, and only a character that matters is decoded.
    struct decoding rest = {.bytes = (const char *)head, .size = source->wide_count};
    source->encoding = decode_mark(&rest);
    bool wide = source->encoding != ENCODING_UTF8;
    memmove(wide ? head : start, rest.bytes, rest.size);
    source->wide_count = wide ? rest.size : 0;
    source->end += wide ? 0 : rest.size;
}

struct character source_character(struct source *source, size_t ahead) {
    int first = source_peek(source, ahead);
    if (first < 0x80) {
        return first == SOURCE_END ? (struct character){0}
                                   : (struct character){(uint32_t)first, 1, false};
    }
    source_peek(source, ahead + LONGEST_CHARACTER - 1);
    return decode_character(source->at + ahead, (size_t)(source->end - source->at) - ahead);
}

bool is_blank(struct character character) {
    uint32_t code = character.code;
    return code == ' ' || code == '\t' || code == 0xa0 || code == 0x2007 || code == 0x202f;
}

void source_skip_character(struct source *source) {
    size_t length = source_character(source, 0).length;
    source->at += length;
    source->place.column++;
}

bool source_skip_blanks(struct source *source) {
    uint64_t start = source->place.column;
    for (;;) {
        int byte = source_peek(source, 0);
        if (byte == ' ' || byte == '\t') {
            source_skip(source, 1);
        } else if (byte >= 0x80 && is_blank(source_character(source, 0))) {
            source_skip_character(source);
        } else {
            return source->place.column != start;
        }
    }
}

bool source_skip_line_end(struct source *source) {
    int byte = source_peek(source, 0);
    if (byte != '\n' && byte != '\r') {
        return false;
    }
    size_t length = byte == '\r' && source_peek(source, 1) == '\n' ? 2 : 1;
    source->at += length;
    source->place = (struct text_place){source->place.line + 1, 1};
    return true;
}
