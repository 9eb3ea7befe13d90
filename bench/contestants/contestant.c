#include "bench/contestants/contestant.h"

#include "bench/base/escape.h"
#include "bench/contestants/program.h"

void contestant_write_options(const struct contestant_spec *spec, struct buffer *out) {
    if (spec->kind == CONTESTANT_PEER) {
        buffer_puts(out, " --peers");
    } else if (spec->kind == CONTESTANT_COMMAND) {
        escape_option(out, spec->is_source ? "--program" : "--cmd", spec->source);
    } else if (spec->kind == CONTESTANT_PLUGIN) {
        escape_option(out, "--plugin", spec->source);
    }
    if (spec->kind == CONTESTANT_PLUGIN || spec->kind == CONTESTANT_PROBLEM ||
        (spec->is_source && language_of(spec->source) == LANGUAGE_C_OR_CXX)) {
        escape_option(out, "--cc", spec->compiler);
        escape_option(out, "--cflags", spec->flags);
    }
}
