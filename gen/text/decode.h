// Turns bytes into text: they are UTF-16 after its byte-order mark, and otherwise UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD" // U+FFFD

enum encoding { ENCODING_UTF8, ENCODING_UTF16LE, ENCODING_UTF16BE };

// What is left to read, and the room that is left to write. Both move on as they are used.
struct decoding {
    const char *bytes;
    size_t size;
    char *text;
    size_t room;
};

// Passes the byte-order mark, if there is one.
enum encoding decode_mark(struct decoding *decoding);

// Writes UTF-8. Returns 0, or why iconv stopped: E2BIG for lack of room, EILSEQ at a broken
// character, EINVAL at one that is cut off.
int decode_text(enum encoding encoding, struct decoding *decoding);

struct character {
    uint32_t code;
    size_t length; // in bytes
    bool stray;    // a byte that is not UTF-8, whose code is U+FFFD
};

// The first character of text in UTF-8, whose size is at least 1.
struct character decode_character(const void *text, size_t size);
