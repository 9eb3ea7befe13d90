#include "gen/text/decode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <wchar.h>

enum { REPLACEMENT_CODE = 0xfffd, LAST_CODE = 0x10ffff, LONGEST_CHARACTER = 4 };
enum { WIDE_CHARACTERS = ENCODING_UTF16BE + 1, CHARSETS };

// Returns 0 or errno. A converter is slow to open, so each thread keeps those that it has used.
static int convert(size_t from, size_t to, struct decoding *decoding) {
    static const char *const names[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "WCHAR_T"};
    static _Thread_local iconv_t converters[CHARSETS][CHARSETS];
    if (converters[from][to] == NULL) {
        iconv_t opened = iconv_open(names[to], names[from]);
        if ((intptr_t)opened == -1) {
            return errno == EINVAL ? ENOTSUP : errno;
        }
        converters[from][to] = opened;
    }
    char *bytes = (char *)decoding->bytes; // iconv does not write there
    size_t result =
        iconv(converters[from][to], &bytes, &decoding->size, &decoding->text, &decoding->room);
    decoding->bytes = bytes;
    return result == (size_t)-1 ? errno : 0;
}

enum encoding decode_mark(struct decoding *decoding) {
    static const char *const marks[] = {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++) {
        size_t length = strlen(marks[i]);
        if (decoding->size >= length && memcmp(decoding->bytes, marks[i], length) == 0) {
            decoding->bytes += length;
            decoding->size -= length;
            return (enum encoding)i;
        }
    }
    return ENCODING_UTF8;
}

int decode_text(enum encoding encoding, struct decoding *decoding) {
    return convert(encoding, ENCODING_UTF8, decoding);
}

struct character decode_character(const void *text, size_t size) {
    uint8_t first = *(const uint8_t *)text;
    if (first < 0x80) {
        return (struct character){first, 1, false};
    }
    wchar_t code = 0;
    size = size < LONGEST_CHARACTER ? size : LONGEST_CHARACTER;
    struct decoding decoding = {text, size, (char *)&code, sizeof code};
    convert(ENCODING_UTF8, WIDE_CHARACTERS, &decoding);
    if (decoding.room == 0 && code <= LAST_CODE) {
        return (struct character){(uint32_t)code, size - decoding.size, false};
    }
    return (struct character){REPLACEMENT_CODE, 1, true};
}
