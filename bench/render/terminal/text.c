#include "bench/render/terminal/text.h"

#include "bench/base/escape.h"
#include "bench/render/document/width.h"
#include "bench/render/render.h"

void terminal_span(const struct document *document, enum tone tone, const char *text) {
    static const char *const colours[] = {
        [TONE_STRONG] = "\033[1m", [TONE_FAINT] = "\033[2m",  [TONE_GOOD] = "\033[32m",
        [TONE_DOUBT] = "\033[33m", [TONE_BAD] = "\033[1;31m",
    };
    bool coloured = document->colour && colours[tone] != NULL && text[0] != '\0';
    buffer_puts(document->out, coloured ? colours[tone] : "");
    escape_terminal(document->out, text);
    buffer_puts(document->out, coloured ? "\033[0m" : "");
}

void terminal_wrap(const struct document *document, enum tone tone, const char *text,
                   size_t indent) {
    struct buffer visible = {0}, line = {0};
    escape_terminal(&visible, text);
    for (const char *rest = buffer_text(&visible); *rest != '\0';) {
        struct piece piece = text_take_line(&rest, TERMINAL_COLUMNS - indent, "");
        buffer_truncate(&line, 0);
        buffer_append(&line, piece.start, piece.bytes);
        buffer_printf(document->out, "%*s", (int)indent, "");
        terminal_span(document, tone, buffer_text(&line));
        buffer_putc(document->out, '\n');
    }
    document->out->failed |= visible.failed || line.failed;
    buffer_free(&visible);
    buffer_free(&line);
}

void terminal_gap(const struct document *document) {
    struct buffer *out = document->out;
    if (out->length >= 2 && out->data[out->length - 2] != '\n') {
        buffer_putc(out, '\n');
    }
}
