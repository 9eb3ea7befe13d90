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
// Appends a file's or a program's bytes as UTF-8, by the rule in gen/text/decode.h.
bool buffer_append_decoded(struct buffer *buffer, const char *bytes, size_t size,
                           struct failure *failure);

// Never NULL.
const char *buffer_text(const struct buffer *buffer);
void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_free(struct buffer *buffer);
