// Reports and comparisons for other programs. Each appends to `out`.
#pragma once

#include "bench/base/buffer.h"
#include "bench/results/comparison.h"
#include "bench/results/gradebook.h"

// The rows from `first` on, after the header if that is 0. Their `rows` is the report's count now.
void report_write_csv(const struct report *report, size_t first, struct buffer *out);
// Google Benchmark's schema, with every column beside it so that it reads back whole.
void report_write_json(const struct report *report, struct buffer *out);
// The same, but with one entry for each row, its mean, in place of one for each sample.
void report_write_json_rows(const struct report *report, struct buffer *out);

void comparison_write_csv(const struct comparison *comparison, struct buffer *out);
void comparison_write_json(const struct comparison *comparison, struct buffer *out);
void comparison_write_junit(const struct comparison *comparison, struct buffer *out);

void gradebook_write_csv(const struct gradebook *book, struct buffer *out);
void gradebook_write_junit(const struct gradebook *book, struct buffer *out);
