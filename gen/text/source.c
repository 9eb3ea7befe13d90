#include "gen/text/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MARK = 4, LONGEST_CHARACTER = 4 };

bool source_fail(struct source *source, struct text_place place, const char *format, ...) {
    if (source->report.error == TEXT_OK) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(source->report.message, sizeof source->report.message, format, arguments);
        va_end(arguments);
        source->report.place = place;
    }
    return source_set_error(source, TEXT_MALFORMED);
}

bool source_set_error(struct source *source, enum text_error error) {
    if (source->report.error == TEXT_OK) {
        source->report.error = error;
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
    errno = decode_text(source->encoding, &decoding);
    if (errno == EILSEQ || (errno == EINVAL && source->exhausted)) {
        // The reader refuses the broken character when it gets there, and so can name its place.
        size_t broken = decoding.size < 2 ? decoding.size : 2;
        decoding.bytes += broken;
        decoding.size -= broken;
        memcpy(decoding.text, REPLACEMENT_CHARACTER, sizeof REPLACEMENT_CHARACTER);
        decoding.room -= strlen(REPLACEMENT_CHARACTER);
    } else if (errno != 0 && errno != EINVAL) {
        fail_to_read(source);
        decoding.size = 0;
    }
    memmove(source->wide, decoding.bytes, decoding.size);
    source->wide_count = decoding.size;
    return room - decoding.room;
}

bool source_reserve(struct source *source, uint8_t **bytes, size_t *capacity, uint64_t wanted) {
    if (wanted <= *capacity) {
        return true;
    }
    uint64_t ample = wanted + wanted / 4 + SOURCE_WIDE_BYTES;
    uint8_t *grown = ample <= PTRDIFF_MAX ? realloc(*bytes, (size_t)ample) : NULL;
    if (grown == NULL) {
        return source_set_error(source, TEXT_NO_MEMORY);
    }
    *bytes = grown;
    *capacity = (size_t)ample;
    return true;
}

// Moves what lies ahead to the start of a buffer that has room for `wanted` bytes and a read.
static bool make_room(struct source *source, size_t wanted) {
    size_t count = (size_t)(source->end - source->at);
    if (source->at != source->buffer + SOURCE_MARGIN) {
        memmove(source->buffer + SOURCE_MARGIN, source->at, count);
    }
    bool has_room = source_reserve(source, &source->buffer, &source->capacity,
                                   SOURCE_MARGIN + wanted + 2 * SOURCE_WIDE_BYTES);
    source->at = source->buffer + SOURCE_MARGIN;
    source->end = source->at + count;
    return has_room;
}

bool source_fill(struct source *source, size_t wanted) {
    if (wanted > SOURCE_MOST_AHEAD) {
        source->exhausted = true;
        return source_fail(source, source->place,
                           "found a title and first row of more than %d MiB, expected a case; "
                           "delete the title",
                           SOURCE_MOST_AHEAD >> 20);
    }
    size_t count = (size_t)(source->end - source->at);
    while (count < wanted && (!source->exhausted || source->wide_count > 0) &&
           make_room(source, wanted)) {
        size_t room = source->capacity - SOURCE_MARGIN - count;
        count += (source->encoding == ENCODING_UTF8 ? read_some : read_utf16)(
            source, source->buffer + SOURCE_MARGIN + count,
            room < SOURCE_BYTES ? room : SOURCE_BYTES);
        source->end = source->at + count;
    }
    return count >= wanted;
}

static const struct binary_format {
    const char *signature;
    size_t length;
    const char *name, *remedy;
} binary_formats[] = {
    {"PK\3\4", 4, "a zip archive, such as .xlsx or .npz",
     "save the sheet as CSV, or the array with numpy.save"},
    {"\xd0\xcf\x11\xe0", 4, "an .xls workbook", "save the sheet as CSV"},
    {"\x1f\x8b", 2, "gzip data", "unpack it with gzip -dc"},
    {"\x89PNG", 4, "a PNG image", "convert it with pngtopnm | ppmtopgm"},
    {"\xff\xd8\xff", 3, "a JPEG image", "convert it with jpegtopnm | ppmtopgm"},
    {"II*\0", 4, "a TIFF image", "convert it with tifftopnm | ppmtopgm"},
    {"MM\0*", 4, "a TIFF image", "convert it with tifftopnm | ppmtopgm"},
    {"GIF8", 4, "a GIF image", "convert it with giftopnm | ppmtopgm"},
    {"\xff\xfe\0\0", 4, "UTF-32", "convert it with iconv -f UTF-32 -t UTF-8"},
    {"\0\0\xfe\xff", 4, "UTF-32", "convert it with iconv -f UTF-32 -t UTF-8"},
};

bool source_begins(struct source *source, const char *bytes, size_t length) {
    return source_peek(source, length - 1) != SOURCE_END && memcmp(source->at, bytes, length) == 0;
}

bool source_start(struct source *source, struct text_input input) {
    *source =
        (struct source){.capacity = SOURCE_MARGIN + SOURCE_BYTES, .place = {1, 1}, .input = input};
    source->buffer = calloc(source->capacity, 1);
    if (source->buffer == NULL) {
        return false;
    }
    uint8_t *start = source->buffer + SOURCE_MARGIN;
    size_t count = 0;
    while (count < LONGEST_MARK && !source->exhausted) {
        count += read_some(source, start + count, SOURCE_WIDE_BYTES - count);
    }
    source->at = start;
    source->end = start + count;
    for (size_t i = 0; i < sizeof binary_formats / sizeof binary_formats[0]; i++) {
        const struct binary_format *format = &binary_formats[i];
        if (source_begins(source, format->signature, format->length)) {
            source_fail(source, source->place, "found %s, expected text, Netpbm or .npy; %s",
                        format->name, format->remedy);
        }
    }
    // UTF-8 stays as it is, and only a character that matters is decoded.
    struct decoding rest = {.bytes = (const char *)start, .size = count};
    source->encoding = decode_mark(&rest);
    source->at = source->encoding == ENCODING_UTF8 ? (const uint8_t *)rest.bytes : source->end;
    source->wide_count = source->encoding == ENCODING_UTF8 ? 0 : rest.size;
    memcpy(source->wide, rest.bytes, source->wide_count);
    return true;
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

size_t source_skip_character(struct source *source) {
    size_t length = source_character(source, 0).length;
    source->at += length;
    source->place.column++;
    return length;
}

size_t source_skip_blanks(struct source *source) {
    size_t tabs = 0;
    for (; is_blank(source_character(source, 0)); source_skip_character(source)) {
        tabs += *source->at == '\t';
    }
    return tabs;
}

void source_skip_rest_of_line(struct source *source) {
    while (!ends_line(source_peek(source, 0))) {
        source_skip_character(source);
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
