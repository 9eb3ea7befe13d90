// A new, empty working folder for a test, and files in it. Any error fails the test.
#pragma once

#include "tests/support/test.h"

#include <stdbool.h>

// An entry for a table of tests.
#define scratch_test(function)                                                                     \
    cmocka_unit_test_setup_teardown(function, scratch_enter, scratch_leave)
int scratch_enter(void **state);
// Also frees all that the functions here and in program.h have returned.
int scratch_leave(void **state);

// Makes the folders on the way.
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
// The whole file, ending in an added NUL. `size` may be NULL.
char *read_bytes(const char *path, size_t *size);
char *read_text(const char *path);
bool file_exists(const char *path);
// How many paths match the glob. The first goes to `first`, unless that is NULL.
size_t count_files(const char *pattern, const char **first);

char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
size_t count_occurrences(const char *text, const char *part);
