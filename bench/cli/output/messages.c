#include "bench/cli/output/outputs.h"

#include "bench/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void message_print(const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    struct buffer shown = {0};
    escape_terminal_lines(&shown, text);
    free(text);
    if (shown.length > 0 && shown.data[shown.length - 1] == '\n') {
        buffer_truncate(&shown, shown.length - 1);
    }
    // Where both streams go to one place, the message belongs after what was printed before it.
    fflush(stdout);
    fprintf(stderr, "bench: %s%s\n", label, buffer_text(&shown));
    buffer_free(&shown);
}

void message_notes(const char *lines) {
    while (*lines != '\0') {
        size_t length = strcspn(lines, "\n");
        message_note("%.*s", (int)length, lines);
        lines += length + strspn(lines + length, "\n");
    }
}
