// Growable text.
#pragma once

#include "bench/base/failure.h"
#include "bench/base/memory.h"

#include <stddef.h>

// Starts as {0}.
struct buffer {
    char *data; // ends in NUL; NULL before the first append
    size_t length, capacity;
};

void buffer_append(struct buffer *buffer, const void *bytes, size_t length);
void buffer_puts(struct buffer *buffer, const char *text);
void buffer_putc(struct buffer *buffer, char character);
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Appends a text file without its byte-order mark, and converts it if that says UTF-16. Returns
// false if the UTF-16 is broken or cut off.
bool buffer_append_decoded(struct buffer *buffer, const char *bytes, size_t size);

// Never NULL.
const char *buffer_text(const struct buffer *buffer);
void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_free(struct buffer *buffer);
