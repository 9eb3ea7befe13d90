// JSON text to Jansson's values and back, with no knowledge of reports.
#pragma once

#include "bench/base/buffer.h"

#include <jansson.h>

// Parses UTF-8 that is JSON, or is what Google Benchmark writes in its place: with raw control
// characters in strings, numbers in the program's locale, nan or inf, which become null, and
// counters named like its own members, which get the prefix counter_. Every number becomes a real.
// `name` is for the message, and `flags` are Jansson's. The caller frees it with json_decref.
json_t *json_text_parse(const char *name, const char *text, size_t flags, struct failure *failure);

// The same for a Google Benchmark program's raw output, in which what the program itself printed
// before or after the JSON is ignored. NULL if there is none, or it is cut off.
json_t *json_text_parse_output(const char *bytes, size_t size);

// The object's member, or "" if that is no string.
const char *json_text_of(const json_t *object, const char *key);
// The object's member, or 0 if that is no number.
double json_number_of(const json_t *object, const char *key);

// Appends any bytes as a quoted string; those that are not UTF-8 become U+FFFD.
void json_text_write(struct buffer *out, const char *text);
