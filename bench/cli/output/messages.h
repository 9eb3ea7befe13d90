// Messages on standard error, as "bench: note: ...". They may hold users' text and several lines,
// and need no final newline: control characters other than newlines are made visible.
#pragma once

void message_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void message_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
void message_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

// One note for each line of `lines`, which may be empty.
void message_notes(const char *lines);
