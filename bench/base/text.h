// Text for people and from programs: escaping, near misses, words and units.
#pragma once

#include "bench/base/buffer.h"

#include <stddef.h>
#include <stdint.h>

#define DIGITS "0123456789"

// A short text that needs no freeing. Starts as {0}. What does not fit is cut off with an ellipsis.
struct phrase {
    char text[1024];
};

struct phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
void phrase_add(struct phrase *phrase, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Whether GitHub Actions would take the character `at` in `text` for the opening of a workflow
// command: the "::" that starts a line, or the bracket of "##[" anywhere.
bool starts_log_command(const char *text, const char *at);

// Users' text stays text in every output. Bytes that are not UTF-8 become U+FFFD, except in a
// shell word, which must still name the same file. All but escape_utf8 disarm workflow commands.
void escape_utf8(struct buffer *out, const char *text);
// One word for a POSIX shell, quoted only if it needs to be, and safe to show on a terminal.
void escape_shell(struct buffer *out, const char *text);
// A blank, the option and its value as such a word; nothing if the value is NULL.
void escape_option(struct buffer *out, const char *option, const char *value);
// Shell text, in which each %s becomes such a word. It has no other conversions.
void escape_command(struct buffer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// For the content and quoted attributes of HTML, SVG and XML.
void escape_xml(struct buffer *out, const char *text);
// For running text and table cells.
void escape_markdown(struct buffer *out, const char *text);
// Makes control characters visible, so that they cannot drive the terminal.
void escape_terminal(struct buffer *out, const char *text);
// The same, but newlines and tabs stay.
void escape_terminal_lines(struct buffer *out, const char *text);

// The candidate that `typed` most likely misspells, or NULL if none is near.
const char *suggest_nearest(const char *typed, const char *const *candidates, size_t count);

// OUTCOME_BAD_INPUT: "--shape: unknown shape 'maez'; did you mean 'maze'?", or with the list of
// candidates if none is near. `option` may be NULL.
bool fail_unknown_name(struct failure *failure, const char *option, const char *kind,
                       const char *typed, const char *const *candidates, size_t count);

// Answers as a judge reads them: white space of any kind separates tokens, and means nothing else.

// What is left of a borrowed text.
struct tokens {
    const char *next, *end;
};

// Leaves out a UTF-8 byte-order mark.
struct tokens tokens_of(const struct buffer *text);
bool tokens_at_end(struct tokens *tokens);
// The next token alone, which is empty at the end.
struct tokens tokens_next(struct tokens *tokens);
// False unless the next token is a 64-bit number as printf writes it: "7", not "07" or "7.0".
bool tokens_next_answer(struct tokens *tokens, uint64_t *answer);
// The first few, on one line between quotes.
struct phrase tokens_quote(struct tokens tokens);

// Quantities as people read them. Returned by value, for use as `units_time(ns).text`.
// The text is ASCII, with three significant digits; an unknown (NAN) quantity is "-".
struct short_text {
    char text[32];
};

struct short_text units_time(double nanoseconds); // "1.23 ms"
struct short_text units_bytes(double bytes);      // "4.50 MiB"
struct short_text units_count(uint64_t count);    // "1,048,576"
