#include "bench/cli/options/parser.h"

#include "bench/base/build_info.h"

#include <string.h>

enum { WIDTH = 80, COMMAND_INDENT = 11, OPTION_INDENT = 24 };

static size_t current_column(const struct buffer *out) {
    const char *text = buffer_text(out);
    const char *line_end = strrchr(text, '\n');
    return strlen(line_end != NULL ? line_end + 1 : text);
}

void help_wrap(const char *text, size_t indent, struct buffer *out) {
    for (bool first = true; *text != '\0'; first = false) {
        size_t length = strcspn(text, " "), column = current_column(out);
        if (first ? column > 0 && column + 2 > indent : column + 1 + length > WIDTH) {
            buffer_putc(out, '\n');
            column = 0;
        }
        size_t blanks = first || column == 0 ? indent - column : 1;
        buffer_printf(out, "%*s%.*s", (int)blanks, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
    buffer_putc(out, '\n');
}

void help_option_label(const struct option_spec *option, struct buffer *out) {
    if (option->letter != '\0') {
        buffer_printf(out, "-%c, ", option->letter);
    }
    buffer_printf(out, "--%s", option->name);
    if (option->value != NULL) {
        buffer_printf(out, " %s", option->value);
    }
}

void help_overview(struct buffer *out) {
    buffer_printf(out, "bench: %s\nUsage: bench [COMMAND] [OPTION...]\n\nCommands:\n",
                  program_summary);
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        buffer_printf(out, "  %s", command_table[id].name);
        help_wrap(command_table[id].summary, COMMAND_INDENT, out);
    }
    buffer_printf(out, "\nExamples:\n%s\n'bench COMMAND --help' shows a command's options.\n",
                  program_examples);
}

static void write_option(const struct option_spec *option, struct buffer *out) {
    buffer_puts(out, "  ");
    help_option_label(option, out);
    struct buffer text = {0};
    buffer_puts(&text, option->help);
    if (option->fallback != NULL) {
        buffer_printf(&text, " (default: %s)", option->fallback);
    }
    help_wrap(buffer_text(&text), OPTION_INDENT, out);
    buffer_free(&text);
}

// Those of the group's options that are common, or else the others. Writes `*title` before the
// first, and clears it.
static void write_group(const struct option_group *group, enum command_id command, bool common,
                        const char **title, struct buffer *out) {
    for (const struct option_spec *option = group->options; option->name != NULL; option++) {
        if (option_applies(option, command) && (option->common >> command & 1) == common) {
            if (*title != NULL) {
                buffer_printf(out, "\n%s:\n", *title);
                *title = NULL;
            }
            write_option(option, out);
        }
    }
}

static void write_options(enum command_id command, struct buffer *out) {
    const char *title = "Common options";
    for (const struct option_group *group = option_groups; group->title != NULL; group++) {
        write_group(group, command, true, &title, out);
    }
    for (const struct option_group *group = option_groups; group->title != NULL; group++) {
        title = group->title;
        write_group(group, command, false, &title, out);
    }
    buffer_putc(out, '\n');
    help_wrap(value_syntax, 0, out);
}

void help_command(enum command_id command, struct buffer *out) {
    const struct command_spec *spec = &command_table[command];
    buffer_printf(out, "Usage: bench %s\n\n", spec->usage);
    help_wrap(spec->description, 0, out);
    buffer_puts(out, "\nExamples:\n");
    for (const struct example *example = spec->examples; example->line != NULL; example++) {
        buffer_printf(out, "  # %s\n  %s\n", example->purpose, example->line);
    }
    write_options(command, out);
    buffer_puts(out, "\nExit codes:\n");
    for (const struct exit_code *exit = exit_codes; exit->code != NULL; exit++) {
        buffer_printf(out, "  %s", exit->code);
        help_wrap(exit->meaning, COMMAND_INDENT, out);
    }
}

void help_version(struct buffer *out) {
    buffer_printf(out, "bench (kernelrace) %s\n", build_info.version);
    if (build_info.commit[0] != '\0') {
        buffer_printf(out, "commit %s, ", build_info.commit);
    }
    buffer_printf(out, "%s, %s\n", build_info.compiler, build_info.build_type);
}
