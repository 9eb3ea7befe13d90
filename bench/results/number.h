// Numbers in reports: written plainly, and read as spreadsheets and data frames save them.
#pragma once

#include "bench/base/buffer.h"

#include <stdint.h>

// Nine significant digits or all the whole ones, with no exponent. Nothing for NAN or infinity.
void number_write(struct buffer *out, double value);
// The fewest digits that read back as the same double.
void number_write_exact(struct buffer *out, double value);

// Each reads `length` bytes, and returns NULL or else what is wrong, to follow the quoted text.
// A comma is a decimal comma, but "1,234" only where `decimal_comma` says so.
const char *number_read_real(const char *text, size_t length, bool decimal_comma, double *value);
const char *number_read_count(const char *text, size_t length, int64_t *value);

// Refuses what cannot be a measurement, so that no ratio of two of them overflows.
const char *number_check_range(double *value);
