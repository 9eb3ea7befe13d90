// Reports and comparisons as Markdown.
#include "bench/base/escape.h"
#include "bench/render/content/changes.h"
#include "bench/render/content/report.h"
#include "bench/render/document/table.h"
#include "bench/render/render.h"

#include <string.h>

// A name at the start of a line must not begin a list or a block of code.
static void write_text(struct buffer *out, const char *text) {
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

static void write_span(struct buffer *out, enum tone tone, const char *text) {
    bool bold = (tone == TONE_STRONG || tone == TONE_GOOD || tone == TONE_BAD) && text[0] != '\0';
    buffer_puts(out, bold ? "**" : "");
    write_text(out, text);
    buffer_puts(out, bold ? "**" : "");
}

static void write_paragraph(const struct document *document, enum tone tone, const char *text) {
    write_span(document->out, tone, text);
    buffer_puts(document->out, "\n\n");
}

static void write_heading(const struct document *document, const char *text) {
    buffer_puts(document->out, "### ");
    write_paragraph(document, TONE_PLAIN, text);
}

static void write_item(const struct document *document, const char *text) {
    buffer_puts(document->out, "- ");
    write_paragraph(document, TONE_PLAIN, text);
}

// Markdown has no cell that spans columns, so such a line stands in the first.
static void write_table(const struct document *document, const struct table *table) {
    struct buffer *out = document->out;
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_puts(out, "| ");
        write_span(out, TONE_PLAIN, table_text(table, table->titles[column]));
        buffer_putc(out, ' ');
    }
    buffer_puts(out, "|\n");
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_puts(out, table->is_figure[column] ? "|--:" : "|:--");
    }
    buffer_puts(out, "|\n");
    for (size_t i = 0; i < table->entry_count;) {
        bool across = table->entries[i].across;
        for (size_t column = 0; column < table->column_count; column++) {
            buffer_puts(out, "| ");
            if (column == 0 || !across) {
                const struct table_entry *entry = &table->entries[i++];
                write_span(out, entry->tone, table_text(table, entry->text));
                buffer_putc(out, ' ');
            }
        }
        buffer_puts(out, "|\n");
    }
    buffer_putc(out, '\n');
}

static const struct format markdown = {write_heading, write_paragraph, write_item, write_table,
                                       NULL};

bool render_report_markdown(const struct report *report, struct buffer *out,
                            struct failure *failure) {
    return write_report(&(struct document){out, &markdown, false}, report, failure);
}

bool render_comparison_markdown(const struct comparison *comparison, struct buffer *out,
                                struct failure *failure) {
    const struct document document = {out, &markdown, false};
    const struct change *picked[MOST_CHANGES];
    size_t count = pick_changes(comparison, picked, MOST_CHANGES);
    enum tone tone;
    struct phrase reason = comparison_reason(comparison, &tone);
    document_heading(&document, comparison_title(comparison).text);
    document_say(&document, tone, reason.text);
    if (count > 0) {
        write_changes(&document, comparison->metric, picked, count);
    }
    say_comparison_remarks(&document, comparison, picked, count);
    return buffer_check(out, failure);
}
