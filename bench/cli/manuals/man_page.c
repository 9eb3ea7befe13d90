#include "bench/base/build_info.h"
#include "bench/cli/manuals/manuals.h"
#include "bench/cli/options/parser.h"

// Hyphens and quotes are escaped so that a command copied from the page still works.
static void write_line(const char *text, struct buffer *out) {
    buffer_puts(out, *text == '.' ? "\\&" : "");
    for (; *text != '\0'; text++) {
        if (*text == '-' || *text == '\\') {
            buffer_puts(out, *text == '-' ? "\\-" : "\\e");
        } else if (*text == '\'') {
            buffer_puts(out, "\\(aq");
        } else {
            buffer_putc(out, *text);
        }
    }
    buffer_putc(out, '\n');
}

static void write_item(const char *label, const char *text, struct buffer *out) {
    buffer_puts(out, ".TP\n.B ");
    write_line(label, out);
    write_line(text, out);
}

static void write_command(enum command_id id, struct buffer *out) {
    const struct command_spec *command = &command_table[id];
    buffer_printf(out, ".SS %s\n", command->name);
    write_line(command->description, out);
    for (const struct example *example = command->examples; example->line != NULL; example++) {
        buffer_printf(out, ".PP\n%s:\n.RS\n.EX\n", example->purpose);
        write_line(example->line, out);
        buffer_puts(out, ".EE\n.RE\n");
    }
    struct option_set set = options_of(id);
    for (size_t i = 0; i < set.count; i++) {
        write_item(help_option_label(set.items[i]).text, set.items[i]->help, out);
        if (set.items[i]->fallback != NULL) {
            buffer_puts(out, ".br\nDefault: ");
            write_line(set.items[i]->fallback, out);
        }
    }
}

void write_man_page(struct buffer *out) {
    buffer_printf(out, ".TH BENCH 1 \"\" \"kernelrace %s\"\n.nh\n.ad l\n.SH NAME\nbench \\- %s\n",
                  build_info.version, program_summary);
    buffer_puts(out, ".SH SYNOPSIS\n.nf\n");
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        buffer_puts(out, "\\fBbench\\fR ");
        write_line(command_table[id].usage, out);
    }
    buffer_puts(out, ".fi\n.PP\n");
    write_line(value_syntax, out);
    buffer_puts(out, ".SH PROBLEMS\n");
    for (size_t i = 0; i < problem_count; i++) {
        write_item(problems[i]->name, problems[i]->summary, out);
    }
    buffer_puts(out, ".SH COMMANDS\n");
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        write_command(id, out);
    }
    buffer_puts(out, ".SH EXIT STATUS\n");
    for (const struct exit_code *exit = exit_codes; exit->code != NULL; exit++) {
        write_item(exit->code, exit->meaning, out);
    }
    buffer_puts(out, ".PP\nWhere several apply, the order is: signal, 2, 3, 1, 4.\n"
                     ".SH ENVIRONMENT\n");
    write_item("NO_COLOR", "turns colour off", out);
    write_item("OMP_NUM_THREADS", "caps the default number of threads", out);
    write_item("CC, CFLAGS, CXX, CXXFLAGS, LDFLAGS", "compile and link your sources", out);
    buffer_puts(out, ".SH SEE ALSO\nThe manual, which starts at share/doc/kernelrace/README.md.\n");
}
