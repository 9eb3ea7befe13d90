#include "bench/base/buffer.h"

#include "gen/text/decode.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void buffer_append(struct buffer *buffer, const void *bytes, size_t length) {
    if (length >= SIZE_MAX - buffer->length) {
        die_out_of_memory();
    }
    if (length > 0) {
        buffer->data = array_grow(buffer->data, &buffer->capacity, buffer->length + length + 1, 1);
        memcpy(buffer->data + buffer->length, bytes, length);
        buffer->length += length;
        buffer->data[buffer->length] = '\0';
    }
}

void buffer_puts(struct buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_putc(struct buffer *buffer, char character) {
    buffer_append(buffer, &character, 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    buffer_puts(buffer, text);
    free(text);
}

bool buffer_append_decoded(struct buffer *buffer, const char *bytes, size_t size) {
    struct decoding decoding = {.bytes = bytes, .size = size};
    enum encoding encoding = decode_mark(&decoding);
    if (encoding == ENCODING_UTF8) {
        buffer_append(buffer, decoding.bytes, decoding.size);
        return true;
    }
    // Two bytes of UTF-16 make at most three of UTF-8.
    char *text = decoding.text = xcalloc(size, 2);
    decoding.room = 2 * size;
    bool is_whole = decode_text(encoding, &decoding) == 0;
    buffer_append(buffer, text, 2 * size - decoding.room);
    free(text);
    return is_whole;
}

const char *buffer_text(const struct buffer *buffer) {
    return buffer->data != NULL ? buffer->data : "";
}

void buffer_truncate(struct buffer *buffer, size_t length) {
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}
