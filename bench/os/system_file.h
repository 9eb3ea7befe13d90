// The small text files of /proc and /sys, any of which may be missing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct system_file {
    char text[4096]; // the start of it
};

bool system_file_read(struct system_file *file, const char *path_format, ...)
    __attribute__((format(printf, 2, 3)));
// The whole number after `skipped` single spaces, or 0 if there is none, as in "max" and "-1".
uint64_t system_file_number(const char *text, int skipped);
