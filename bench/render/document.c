#include "bench/render/document.h"

#include "bench/base/escape.h"
#include "bench/render/render.h"
#include "bench/render/width.h"

#include <string.h>

static const struct {
    const char *terminal, *markdown, *html_class;
} tones[] = {
    [TONE_PLAIN] = {NULL, "", "plain"},       [TONE_STRONG] = {"\033[1m", "**", "strong"},
    [TONE_FAINT] = {"\033[2m", "", "faint"},  [TONE_GOOD] = {"\033[32m", "**", "good"},
    [TONE_DOUBT] = {"\033[33m", "", "doubt"}, [TONE_BAD] = {"\033[1;31m", "**", "bad"},
};

const char *tone_class(enum tone tone) {
    return tones[tone].html_class;
}

// A name at the start of a line must not begin a list or a block of code.
static void markdown_text(struct buffer *out, const char *text) {
    text += strspn(text, " \t\r\n");
    size_t digits = strspn(text, "0123456789");
    char mark = text[digits];
    bool ends_word = mark != '\0' && strchr(" \t\r\n-", text[digits + 1]) != NULL;
    if (ends_word && strchr(digits > 0 ? ".)" : "-+", mark) != NULL && text[1] != '\0') {
        buffer_append(out, text, digits);
        buffer_putc(out, '\\');
        text += digits;
    }
    escape_markdown(out, text);
}

void document_span(const struct document *document, enum tone tone, const char *text) {
    struct buffer *out = document->out;
    if (text[0] == '\0') {
        return;
    }
    if (document->format == FORMAT_HTML) {
        escape_xml(out, text);
    } else if (document->format == FORMAT_MARKDOWN) {
        buffer_puts(out, tones[tone].markdown);
        markdown_text(out, text);
        buffer_puts(out, tones[tone].markdown);
    } else {
        bool coloured = document->colour && tones[tone].terminal != NULL;
        buffer_puts(out, coloured ? tones[tone].terminal : "");
        escape_terminal(out, text);
        buffer_puts(out, coloured ? "\033[0m" : "");
    }
}

void document_wrap(const struct document *document, enum tone tone, const char *text,
                   size_t indent) {
    struct buffer visible = {0}, line = {0};
    escape_terminal(&visible, text);
    for (const char *rest = buffer_text(&visible); *rest != '\0';) {
        struct piece piece = text_take_line(&rest, TERMINAL_COLUMNS - indent, "");
        buffer_truncate(&line, 0);
        buffer_append(&line, piece.start, piece.bytes);
        buffer_printf(document->out, "%*s", (int)indent, "");
        document_span(document, tone, buffer_text(&line));
        buffer_putc(document->out, '\n');
    }
    document->out->failed |= visible.failed || line.failed;
    buffer_free(&visible);
    buffer_free(&line);
}

void document_gap(const struct document *document) {
    struct buffer *out = document->out;
    if (document->format == FORMAT_TERMINAL && out->length >= 2 &&
        out->data[out->length - 2] != '\n') {
        buffer_putc(out, '\n');
    }
}

void document_heading(const struct document *document, const char *text) {
    if (document->format == FORMAT_TERMINAL) {
        document_gap(document);
        document_wrap(document, TONE_STRONG, text, 0);
        return;
    }
    bool html = document->format == FORMAT_HTML;
    buffer_puts(document->out, html ? "<h3>" : "### ");
    document_span(document, TONE_PLAIN, text);
    buffer_puts(document->out, html ? "</h3>\n" : "\n\n");
}

void document_say(const struct document *document, enum tone tone, const char *text) {
    if (text[0] == '\0') {
        return;
    }
    if (document->format == FORMAT_TERMINAL) {
        document_wrap(document, tone, text, 0);
        return;
    }
    bool html = document->format == FORMAT_HTML;
    if (html) {
        buffer_printf(document->out, "<p class=\"%s\">", tone_class(tone));
    }
    document_span(document, tone, text);
    buffer_puts(document->out, html ? "</p>\n" : "\n\n");
}
