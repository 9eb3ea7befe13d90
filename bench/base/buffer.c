#include "bench/base/buffer.h"

#include "bench/base/array.h"
#include "gen/text/decode.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(struct buffer *buffer, size_t extra) {
    char *data = NULL;
    if (!buffer->failed && extra < SIZE_MAX - buffer->length) {
        data = array_grow(buffer->data, &buffer->capacity, buffer->length + extra + 1, 1);
    }
    if (data == NULL) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    return true;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t length) {
    if (length > 0 && make_room(buffer, length)) {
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
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) {
        buffer->failed = true;
    } else if (make_room(buffer, (size_t)length)) {
        va_start(arguments, format);
        vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
        va_end(arguments);
        buffer->length += (size_t)length;
    }
}

bool buffer_append_decoded(struct buffer *buffer, const char *bytes, size_t size,
                           struct failure *failure) {
    struct decoding decoding = {.bytes = bytes, .size = size};
    enum encoding encoding = decode_mark(&decoding);
    while (decoding.size > 0) {
        char chunk[16 * 1024];
        decoding.text = chunk;
        decoding.room = sizeof chunk;
        if (!decode_text(encoding, true, &decoding)) {
            return fail_with_errno(failure, "cannot decode the text");
        }
        buffer_append(buffer, chunk, sizeof chunk - decoding.room);
    }
    return buffer_check(buffer, failure);
}

const char *buffer_text(const struct buffer *buffer) {
    return buffer->data != NULL ? buffer->data : "";
}

bool buffer_check(const struct buffer *buffer, struct failure *failure) {
    return !buffer->failed || fail_out_of_memory(failure);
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

void buffer_free_into(struct buffer *buffer, struct buffer *out) {
    out->failed |= buffer->failed;
    buffer_free(buffer);
}
