// What bench says about itself, within 80 columns.
#pragma once

#include "bench/base/buffer.h"
#include "bench/cli/options/table.h"

void help_overview(struct buffer *out);
void help_command(enum command_id command, struct buffer *out);
void help_version(struct buffer *out);

// "-o, --output FILE"
void help_option_label(const struct option_spec *option, struct buffer *out);
// Ends the line with `text`, which starts at column `indent` and wraps there.
void help_wrap(const char *text, size_t indent, struct buffer *out);
