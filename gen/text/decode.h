// Turns bytes into text, by one rule for every reader: they are UTF-16 after its byte-order mark,
// and otherwise UTF-8, in which a stray byte stands for its character in Windows-1252.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

// Writes UTF-8 until the bytes or the room run out. A character that is cut off waits for more
// bytes, unless these are the `last`. A byte that Windows-1252 lacks becomes the control character
// of its number, as in Windows, so that texts which differ stay different. Broken UTF-16 becomes
// U+FFFD. Returns false, with errno set, if the system cannot convert the encoding.
bool decode_text(enum encoding encoding, bool last, struct decoding *decoding);

struct character {
    uint32_t code;
    size_t length; // in bytes
    bool stray;    // a byte that is not UTF-8
};

// The first character of text in UTF-8, whose size is at least 1.
struct character decode_character(const void *text, size_t size);
