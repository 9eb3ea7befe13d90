#include "bench/render/table.h"

#include "bench/base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t keep_text(struct table *table, const char *text) {
    size_t offset = table->texts.length;
    buffer_append(&table->texts, text, strlen(text) + 1);
    return offset;
}

void table_text_column(struct table *table, const char *title) {
    table->titles[table->column_count++] = keep_text(table, title);
}

void table_figure_column(struct table *table, const char *title) {
    table->is_figure[table->column_count] = true;
    table_text_column(table, title);
}

static void add_entry(struct table *table, struct table_entry entry, const char *text) {
    table->cell_count += !entry.across;
    struct table_entry *entries =
        array_grow(table->entries, &table->entry_capacity, table->entry_count + 1, sizeof entry);
    if (entries == NULL) {
        table->texts.failed = true;
        return;
    }
    entry.text = keep_text(table, text);
    table->entries = entries;
    entries[table->entry_count++] = entry;
}

void table_cell(struct table *table, enum tone tone, const char *text) {
    add_entry(table, (struct table_entry){.tone = tone, .key = NAN}, text);
}

void table_figure(struct table *table, double key, const char *text) {
    add_entry(table, (struct table_entry){.key = key}, text);
}

void table_end_line(struct table *table) {
    while (table->cell_count % table->column_count != 0) {
        table_cell(table, TONE_PLAIN, "");
    }
}

void table_across(struct table *table, enum tone tone, const char *text) {
    if (text[0] != '\0') {
        add_entry(table, (struct table_entry){.tone = tone, .key = NAN, .across = true}, text);
    }
}

// Markdown has no cell that spans columns, so such a line stands in the first.
static void write_markdown(const struct table *table, const struct document *document) {
    struct buffer *out = document->out;
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_puts(out, "| ");
        document_span(document, TONE_PLAIN, table_text(table, table->titles[column]));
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
                document_span(document, entry->tone, table_text(table, entry->text));
                buffer_putc(out, ' ');
            }
        }
        buffer_puts(out, "|\n");
    }
    buffer_putc(out, '\n');
}

static void write_html_cell(const struct table *table, const struct table_entry *entry,
                            size_t column, const struct document *document) {
    struct buffer *out = document->out;
    buffer_puts(out, "<td");
    if (entry->across) {
        buffer_printf(out, " colspan=\"%zu\"", table->column_count);
    }
    if (table->sortable && isfinite(entry->key)) {
        buffer_printf(out, " data-key=\"%.12g\"", entry->key);
    }
    buffer_printf(out, " class=\"%s%s\">", tone_class(entry->tone),
                  table->is_figure[column] ? " figure" : "");
    document_span(document, entry->tone, table_text(table, entry->text));
    buffer_puts(out, "</td>");
}

static void write_html(const struct table *table, const struct document *document) {
    struct buffer *out = document->out;
    buffer_printf(out, "<div class=\"scroll\" tabindex=\"0\"><table class=\"%s\">\n<thead><tr>",
                  table->sortable ? "sortable" : "fixed");
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_printf(out, "<th scope=\"col\"%s>",
                      table->is_figure[column] ? " class=\"figure\"" : "");
        document_span(document, TONE_PLAIN, table_text(table, table->titles[column]));
        buffer_puts(out, "</th>");
    }
    buffer_puts(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->entry_count;) {
        size_t cells = table->entries[i].across ? 1 : table->column_count;
        buffer_puts(out, "<tr>");
        for (size_t column = 0; column < cells; column++) {
            write_html_cell(table, &table->entries[i++], column, document);
        }
        buffer_puts(out, "</tr>\n");
    }
    buffer_puts(out, "</tbody></table></div>\n");
}

void table_finish(struct table *table, const struct document *document) {
    if (table->texts.failed) {
        document->out->failed = true;
    } else if (document->format == FORMAT_TERMINAL) {
        table_write_terminal(table, document);
    } else if (document->format == FORMAT_MARKDOWN) {
        write_markdown(table, document);
    } else {
        write_html(table, document);
    }
    free(table->entries);
    buffer_free(&table->texts);
    *table = (struct table){0};
}
