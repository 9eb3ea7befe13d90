// Numbers in reports: written plainly, and read as spreadsheets and data frames save them.
#pragma once

#include "bench/base/buffer.h"

#include <stdint.h>

// Nine significant digits or all the whole ones, with no exponent. Nothing for NAN or infinity.
void number_write(struct buffer *out, double value);
// Whether number_write keeps all of the value's digits.
bool number_survives_writing(double value);
// The fewest digits that read back as the same double.
void number_write_exact(struct buffer *out, double value);

// What a file's numbers have shown of its decimal mark. The arrays are for point, then comma.
struct marks {
    bool comma_expected; // without it, "1,234" is refused as ambiguous
    bool seen[2];
    bool doubtful[2]; // seen in a number like 1.234, where it could separate thousands
};

// Each reads `length` bytes, and returns NULL or else what is wrong, to follow the quoted text.
// Either decimal mark is taken, but a doubtful one not in a file that also has the other.
const char *number_read_real(const char *text, size_t length, struct marks *marks, double *value);
const char *number_read_count(const char *text, size_t length, int64_t *value);

// Refuses what cannot be a measurement, so that no ratio of two of them overflows.
const char *number_check_range(double *value);
