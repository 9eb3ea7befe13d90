#include "bench/cli/manuals/manuals.h"
#include "bench/cli/options/parser.h"

static void write_row(const struct option_spec *option, struct buffer *out) {
    struct phrase label = help_option_label(option);
    buffer_puts(out, "| `");
    for (const char *next = label.text; *next != '\0'; next++) {
        buffer_printf(out, "%s%c", *next == '|' ? "\\" : "", *next);
    }
    buffer_puts(out, "` |");
    const char *separator = " ";
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        if (option_applies(option, id)) {
            buffer_printf(out, "%s%s", separator, command_table[id].name);
            separator = ", ";
        }
    }
    buffer_printf(out, " | %s | %s |\n", option->help,
                  option->fallback != NULL ? option->fallback : "");
}

void write_option_tables(struct buffer *out) {
    buffer_puts(out, "## Options\n\n"
                     "<!-- From here on, `./dev manual` writes this page from "
                     "bench/cli/options/table.c. -->\n");
    for (const struct option_group *group = option_groups; group->title != NULL; group++) {
        buffer_printf(out, "\n### %s\n\n", group->title);
        buffer_puts(out, "| Option | Commands | Meaning | Default |\n|---|---|---|---|\n");
        for (const struct option_spec *option = group->options; option->name != NULL; option++) {
            write_row(option, out);
        }
    }
}
