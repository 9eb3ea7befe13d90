#include "bench/base/text.h"
#include "bench/cli/commands/commands.h"
#include "bench/contestants/set.h"

#include <stdio.h>

enum { MARGIN = 4, INDENT = 18 };

static struct phrase describe(const kr_variant *variant, bool is_reference) {
    struct phrase text = phrase_of("%s%s", variant->summary, is_reference ? " [reference]" : "");
    const char *separator = " [";
    for (kr_isa isa = 0; variant->vector && isa < KR_ISA_COUNT; isa++) {
        if (kr_variant_kernel(variant, isa) != NULL) {
            phrase_add(&text, "%s%s", separator, kr_isa_name(isa));
            separator = ", ";
        }
    }
    phrase_add(&text, "%s", variant->vector ? "]" : "");
    return text;
}

static void write_problem(const struct problem *problem, struct buffer *out) {
    help_entry(0, problem->name, INDENT, problem->summary, out);
    buffer_puts(out, "  Variants:\n");
    const struct catalog *own =
        problem->library != NULL ? problem_host_contestant(problem)->catalog : NULL;
    for (size_t i = 0; own != NULL && i < own->count; i++) {
        buffer_printf(out, "    %s%s\n", own->items[i].name, i == 0 ? " [reference]" : "");
    }
    for (size_t i = 0; problem_is_built_in(problem) && i < problem->variants->count; i++) {
        const kr_variant *variant = &problem->variants->variants[i];
        help_entry(MARGIN, variant->name, INDENT, describe(variant, i == 0).text, out);
    }
    buffer_puts(out, "  Shapes:\n");
    for (size_t i = 0; i < problem->shapes->count; i++) {
        help_entry(MARGIN, problem->shapes->items[i].name, INDENT,
                   problem->shapes->items[i].summary, out);
    }
    buffer_putc(out, '\n');
}

enum outcome command_list(struct options *options, struct failure *failure) {
    AUTO(buffer) out = {0};
    const struct problem *only = options->workload.problem;
    for (size_t i = 0; i < (only != NULL ? 1 : problem_count); i++) {
        write_problem(only != NULL ? only : problems[i], &out);
    }
    buffer_puts(&out, "Instruction sets:\n");
    for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
        const char *support = kr_isa_supported(isa) ? "available" : "not on this CPU";
        help_entry(MARGIN, kr_isa_name(isa), INDENT,
                   isa == kr_isa_best() ? "available, and chosen by auto" : support, &out);
    }
    AUTO(buffer) safe = {0}; // a user's problem brings its own names
    escape_terminal_lines(&safe, buffer_text(&out));
    fputs(buffer_text(&safe), stdout);
    return failure->outcome;
}
