#include "bench/contestants/contestant.h"

#include "bench/base/escape.h"

#include <string.h>

// A value that starts with two dashes would be taken for the next option, unless it is joined on.
static void write_option(const char *option, const char *value, struct buffer *out) {
    if (value != NULL) {
        buffer_printf(out, " %s%c", option, strncmp(value, "--", 2) == 0 ? '=' : ' ');
        escape_shell(out, value);
    }
}

void contestant_write_options(const struct contestant_spec *spec, struct buffer *out) {
    if (spec->kind == CONTESTANT_PEER) {
        buffer_puts(out, " --peers");
    } else if (spec->kind == CONTESTANT_COMMAND) {
        write_option("--cmd", spec->source, out);
    } else if (spec->kind == CONTESTANT_PLUGIN) {
        write_option("--plugin", spec->source, out);
        write_option("--cc", spec->compiler, out);
        write_option("--cflags", spec->flags, out);
    } else if (spec->kind == CONTESTANT_PROBLEM) {
        write_option("--cc", spec->compiler, out);
        write_option("--cflags", spec->flags, out);
    }
}
