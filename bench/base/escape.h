// Users' text stays text in every output. Bytes that are not UTF-8 become U+FFFD, except in a
// shell word, which must still name the same file.
#pragma once

#include "bench/base/buffer.h"

void escape_utf8(struct buffer *out, const char *text);
// One word for a POSIX shell, quoted only if it needs to be.
void escape_shell(struct buffer *out, const char *text);
// A blank, the option and its value as such a word; nothing if the value is NULL.
void escape_option(struct buffer *out, const char *option, const char *value);
// For the content and quoted attributes of HTML, SVG and XML.
void escape_xml(struct buffer *out, const char *text);
// For running text and table cells.
void escape_markdown(struct buffer *out, const char *text);
// Makes control characters visible, so that they cannot drive the terminal.
void escape_terminal(struct buffer *out, const char *text);
// The same, but newlines and tabs stay.
void escape_terminal_lines(struct buffer *out, const char *text);
