#include "gen/text/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LONGEST_SIGNATURE = 6 };

bool source_fail(struct source *source, struct text_place place, const char *format, ...) {
    if (source->report.fault == TEXT_FINE) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(source->report.message, sizeof source->report.message, format, arguments);
        va_end(arguments);
        source->report.place = place;
    }
    return source_give_up(source, TEXT_MALFORMED);
}

bool source_give_up(struct source *source, enum text_fault fault) {
    if (source->report.fault == TEXT_FINE) {
        source->report.fault = fault;
    }
    return false;
}

static size_t read_some(struct source *source, uint8_t *bytes, size_t capacity) {
    ptrdiff_t count =
        source->drained ? 0 : source->input.read(source->input.state, bytes, capacity);
    if (count < 0) {
        source->report.cause = errno;
        source_give_up(source, TEXT_READ_FAILED);
    }
    source->drained = count <= 0;
    return count > 0 ? (size_t)count : 0;
}

// Surrogates can stand only in titles and comments, so their value does not matter.
static uint8_t *put_utf8(uint8_t *text, uint32_t unit) {
    unit = unit >= 0xd800 && unit <= 0xdfff ? REPLACEMENT_CHARACTER : unit;
    if (unit < 0x80) {
        *text++ = (uint8_t)unit;
        return text;
    }
    if (unit < 0x800) {
        *text++ = (uint8_t)(0xc0 | unit >> 6);
    } else {
        *text++ = (uint8_t)(0xe0 | unit >> 12);
        *text++ = (uint8_t)(0x80 | (unit >> 6 & 0x3f));
    }
    *text++ = (uint8_t)(0x80 | (unit & 0x3f));
    return text;
}

// Adds at most 3/2 of SOURCE_WIDE_BYTES, and perhaps nothing.
static uint8_t *convert_utf16(struct source *source, uint8_t *text) {
    uint8_t *wide = source->wide;
    size_t count = source->wide_count, low = source->encoding == SOURCE_UTF16_BIG;
    count += read_some(source, wide + count, sizeof source->wide - count);
    for (size_t i = 0; i + 1 < count; i += 2) {
        text = put_utf8(text, wide[i + low] | (uint32_t)wide[i + 1 - low] << 8);
    }
    source->wide_count = count % 2;
    if (count % 2 == 1 && source->drained) {
        source->wide_count = 0;
        text = put_utf8(text, REPLACEMENT_CHARACTER);
    } else if (count % 2 == 1) {
        wide[0] = wide[count - 1];
    }
    return text;
}

bool source_fill(struct source *source, size_t wanted) {
    uint8_t *start = source->buffer + SOURCE_MARGIN;
    size_t count = (size_t)(source->end - source->at);
    memmove(start, source->at, count);
    while (count < wanted && (!source->drained || source->wide_count > 0)) {
        if (source->encoding == SOURCE_UTF8) {
            count += read_some(source, start + count, SOURCE_BYTES - count);
        } else {
            count = (size_t)(convert_utf16(source, start + count) - start);
        }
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
    while (source->wide_count < LONGEST_SIGNATURE && !source->drained) {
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
    if (begins(source, "\xff\xfe", 2) || begins(source, "\xfe\xff", 2)) {
        source->encoding = head[0] == 0xff ? SOURCE_UTF16_LITTLE : SOURCE_UTF16_BIG;
        source->wide_count -= 2;
        memmove(head, head + 2, source->wide_count);
        return;
    }
    size_t mark = begins(source, "\xef\xbb\xbf", 3) ? 3 : 0;
    memcpy(start, head + mark, source->wide_count - mark);
    source->end += source->wide_count - mark;
    source->wide_count = 0;
}

struct character source_character(struct source *source, size_t ahead) {
    int first = source_peek(source, ahead);
    if (first == SOURCE_END) {
        return (struct character){0};
    }
    struct character single = {(uint32_t)first, 1};
    if (first < 0xc2 || first > 0xf4) {
        return single;
    }
    size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t code = single.code & 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        int next = source_peek(source, ahead + i);
        if (next < 0x80 || next > 0xbf) {
            return single;
        }
        code = code << 6 | ((uint32_t)next & 0x3f);
    }
    return code < 0x80 ? single : (struct character){code, length};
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
