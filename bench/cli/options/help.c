#include "bench/cli/options/options.h"

#include "bench/base/build_info.h"
#include "bench/render/document/document.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 80, COMMAND_INDENT = 11, OPTION_INDENT = 24 };

void help_entry(int margin, const char *name, int indent, const char *text, struct buffer *out) {
    int column = margin + (int)strlen(name);
    buffer_printf(out, "%*s", column, name);
    if (column > 0 && (column + 2 > indent || *text == '\0')) {
        buffer_putc(out, '\n');
        column = 0;
    }
    for (; *text != '\0'; column = 0) {
        buffer_printf(out, "%*s%s\n", indent - column, "",
                      text_take_line(&text, (size_t)(WIDTH - indent), "").text);
    }
}

struct phrase help_option_label(const struct option_spec *option) {
    struct phrase label =
        option->letter != '\0' ? phrase_of("-%c, ", option->letter) : (struct phrase){0};
    phrase_add(&label, "--%s%s%s", option->name, option->value ? " " : "",
               option->value ? option->value : "");
    return label;
}

static void write_overview(struct buffer *out) {
    buffer_printf(out, "bench: %s\nUsage: bench [COMMAND] [OPTION...]\n\nCommands:\n",
                  program_summary);
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        help_entry(2, command_table[id].name, COMMAND_INDENT, command_table[id].summary, out);
    }
    buffer_printf(out,
                  "\nExamples:\n%s\n'bench COMMAND --help' shows a command's options.\n"
                  "The manual starts at README.md, installed in share/doc/kernelrace.\n",
                  program_examples);
}

// Writes the command's common options, or its others under the table's headings.
static void write_options(enum command_id command, bool common, struct buffer *out) {
    const char *heading = "Common options"; // NULL once it is written
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        heading = option->heading != NULL && !common ? option->heading : heading;
        if (!option_applies(option, command) || (option->common >> command & 1) != common) {
            continue;
        }
        if (heading != NULL) {
            buffer_printf(out, "\n%s:\n", heading);
            heading = NULL;
        }
        struct phrase text = phrase_of("%s", option->help);
        if (option->fallback != NULL) {
            phrase_add(&text, " (default: %s)", option->fallback);
        }
        help_entry(2, help_option_label(option).text, OPTION_INDENT, text.text, out);
    }
}

static void write_command(enum command_id command, struct buffer *out) {
    const struct command_spec *spec = &command_table[command];
    buffer_printf(out, "Usage: bench %s\n\n", spec->usage);
    help_entry(0, "", 0, spec->description, out);
    buffer_puts(out, "\nExamples:\n");
    for (const struct example *example = examples; example->line != NULL; example++) {
        if (example->command == command) {
            buffer_printf(out, "  # %s\n  %s\n", example->purpose, example->line);
        }
    }
    write_options(command, true, out);
    write_options(command, false, out);
    buffer_putc(out, '\n');
    help_entry(0, "", 0, value_syntax, out);
    buffer_puts(out, "\nExit codes:\n");
    for (const struct exit_code *exit = exit_codes; exit->code != NULL; exit++) {
        help_entry(2, exit->code, COMMAND_INDENT, exit->meaning, out);
    }
}

static void write_version(struct buffer *out) {
    buffer_printf(out, "bench (kernelrace) %s\n", build_info.version);
    if (build_info.commit[0] != '\0') {
        buffer_printf(out, "commit %s, ", build_info.commit);
    }
    buffer_printf(out, "%s, %s\n", build_info.compiler, build_info.build_type);
}

void help_print(const struct options *options) {
    AUTO(buffer) text = {0};
    if (options->wants == WANTS_HELP) {
        write_command(options->command, &text);
    } else {
        (options->wants == WANTS_VERSION ? write_version : write_overview)(&text);
    }
    fputs(text.data, stdout);
}
