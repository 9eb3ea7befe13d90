#include "bench/cli/options/parser.h"

#include "bench/base/build_info.h"
#include "bench/problems/problem.h"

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

static void write_commands(struct buffer *out) {
    buffer_puts(out, "\nCommands:\n");
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        buffer_printf(out, "  %s", command_table[id].name);
        help_wrap(command_table[id].summary, COMMAND_INDENT, out);
    }
    buffer_puts(out, "\nProblems:\n");
    for (size_t i = 0; i < problem_count; i++) {
        buffer_printf(out, "  %s", problems[i]->name);
        help_wrap(problems[i]->summary, COMMAND_INDENT, out);
    }
    buffer_puts(out, "\n'bench COMMAND --help' shows a command's options and examples.\n");
}

void help_overview(struct buffer *out) {
    buffer_printf(out, "bench: %s\n\nUsage: bench [COMMAND] [OPTION...]\nTry:   %s\n",
                  program_summary, command_table[COMMAND_RUN].examples[0].line);
    write_commands(out);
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

static void write_options(enum command_id command, struct buffer *out) {
    bool takes_lists = false;
    for (const struct option_group *group = option_groups; group->title != NULL; group++) {
        bool titled = false;
        for (const struct option_spec *option = group->options; option->name != NULL; option++) {
            if (!option_applies(option, command)) {
                continue;
            }
            if (!titled) {
                buffer_printf(out, "\n%s:\n", group->title);
                titled = true;
            }
            write_option(option, out);
            takes_lists |= option->type == OPTION_COUNTS;
        }
    }
    if (takes_lists) {
        buffer_putc(out, '\n');
        help_wrap(value_syntax, 0, out);
    }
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
    // This is also what a plain `bench --help` shows.
    if (command == COMMAND_RUN) {
        buffer_puts(out, "\nExit codes:\n");
        for (const struct exit_code *exit = exit_codes; exit->code != NULL; exit++) {
            buffer_printf(out, "  %s", exit->code);
            help_wrap(exit->meaning, COMMAND_INDENT, out);
        }
        write_commands(out);
    }
}

void help_version(struct buffer *out) {
    buffer_printf(out, "bench (kernelrace) %s\n", build_info.version);
    if (build_info.commit[0] != '\0') {
        buffer_printf(out, "commit %s, ", build_info.commit);
    }
    buffer_printf(out, "%s, %s\n", build_info.compiler, build_info.build_type);
}
