// Messages on standard error, as "bench: note: ...". They may hold users' text and several lines,
// and need no final newline: control characters other than newlines are made visible.
#pragma once

void message_print(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define message_note(...) message_print("note: ", __VA_ARGS__)
#define message_warning(...) message_print("warning: ", __VA_ARGS__)
#define message_error(...) message_print("", __VA_ARGS__)

// One note for each line of `lines`, which may be empty.
void message_notes(const char *lines);
