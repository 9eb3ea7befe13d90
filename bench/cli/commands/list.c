#include "bench/base/text.h"
#include "bench/cli/commands/commands.h"
#include "bench/cli/options/parser.h"
#include "bench/contestants/problem_host.h"

#include <stdio.h>

enum { INDENT = 18 };

static void write_variant(const kr_variant *variant, bool is_reference, struct buffer *out) {
    struct buffer text = {0};
    buffer_printf(&text, "%s%s", variant->summary, is_reference ? " [reference]" : "");
    const char *separator = " [";
    for (kr_isa isa = 0; variant->vector && isa < KR_ISA_COUNT; isa++) {
        if (kr_variant_kernel(variant, isa) != NULL) {
            buffer_printf(&text, "%s%s", separator, kr_isa_name(isa));
            separator = ", ";
        }
    }
    buffer_puts(&text, variant->vector ? "]" : "");
    buffer_printf(out, "    %s", variant->name);
    help_wrap(buffer_text(&text), INDENT, out);
    buffer_free(&text);
}

static void write_user_variants(const struct problem *problem, struct buffer *out) {
    const struct catalog *catalog = problem_host_contestant(problem)->catalog;
    for (size_t i = 0; i < catalog->count; i++) {
        buffer_printf(out, "    %s%s\n", catalog->items[i].name, i == 0 ? " [reference]" : "");
    }
}

static void write_problem(const struct problem *problem, struct buffer *out) {
    buffer_puts(out, problem->name);
    help_wrap(problem->summary, INDENT, out);
    buffer_puts(out, "  Variants:\n");
    if (problem->library != NULL) {
        write_user_variants(problem, out);
    }
    for (size_t i = 0; problem_is_built_in(problem) && i < problem->variants->count; i++) {
        write_variant(&problem->variants->variants[i], i == 0, out);
    }
    buffer_puts(out, "  Shapes:\n");
    for (size_t i = 0; i < shape_count(problem); i++) {
        struct gen_shape shape = shape_at(problem, i);
        buffer_printf(out, "    %s", shape.name);
        help_wrap(shape.summary, INDENT, out);
    }
    buffer_putc(out, '\n');
}

static void write_instruction_sets(struct buffer *out) {
    buffer_puts(out, "Instruction sets:\n");
    for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
        buffer_printf(out, "    %s", kr_isa_name(isa));
        help_wrap(isa == kr_isa_best()    ? "available, and chosen by auto"
                  : kr_isa_supported(isa) ? "available"
                                          : "not on this CPU",
                  INDENT, out);
    }
}

enum outcome command_list(const struct options *options, struct failure *failure) {
    struct buffer out = {0};
    const struct problem *only = options->workload.problem;
    for (size_t i = 0; i < (only != NULL ? 1 : problem_count); i++) {
        write_problem(only != NULL ? only : problems[i], &out);
    }
    write_instruction_sets(&out);
    struct buffer safe = {0}; // a user's problem brings its own names
    escape_terminal_lines(&safe, buffer_text(&out));
    fputs(buffer_text(&safe), stdout);
    buffer_free(&safe);
    buffer_free(&out);
    return failure->outcome;
}
