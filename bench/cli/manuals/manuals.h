// Documents made from the tables of commands and options, by a program that only the build runs.
#pragma once

#include "bench/base/buffer.h"

void write_man_page(struct buffer *out);
void write_bash_completion(struct buffer *out);
// The tables that end docs/command-line.md.
void write_option_tables(struct buffer *out);
