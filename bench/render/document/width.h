// Text measured in the columns of a terminal, where a Chinese character takes two and an accent
// none. All text here is valid UTF-8 without control characters, as escape_terminal leaves it.
#pragma once

#include "bench/base/buffer.h"

// Part of a longer text.
struct piece {
    const char *start;
    size_t bytes, columns;
};

size_t text_width(const char *text);
// Takes the next line of at most `columns` from `*text`, ending it at a space or after one of
// `break_after` where it can. A line has at least one character, so that wrapping always ends.
struct piece text_take_line(const char **text, size_t columns, const char *break_after);

// Appends any text as escape_terminal would, but cut short with an ellipsis to fit `columns`.
void text_clip(struct buffer *out, const char *text, size_t columns);
