#include "bench/render/html/format.h"

#include "bench/base/escape.h"
#include "bench/render/document/table.h"

#include <math.h>

const char *tone_class(enum tone tone) {
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain", [TONE_STRONG] = "strong", [TONE_FAINT] = "faint",
        [TONE_GOOD] = "good",   [TONE_DOUBT] = "doubt",   [TONE_BAD] = "bad",
    };
    return classes[tone];
}

static void write_heading(const struct document *document, const char *text) {
    buffer_puts(document->out, "<h3>");
    escape_xml(document->out, text);
    buffer_puts(document->out, "</h3>\n");
}

static void write_classed(struct buffer *out, const char *class, const char *text) {
    buffer_printf(out, "<p class=\"%s\">", class);
    escape_xml(out, text);
    buffer_puts(out, "</p>\n");
}

static void write_paragraph(const struct document *document, enum tone tone, const char *text) {
    write_classed(document->out, tone_class(tone), text);
}

static void write_item(const struct document *document, const char *text) {
    write_classed(document->out, "item", text);
}

static void write_cell(const struct table *table, const struct table_entry *entry, size_t column,
                       const struct document *document) {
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
    escape_xml(out, table_string(table, entry->text));
    buffer_puts(out, "</td>");
}

static void write_table(const struct document *document, const struct table *table) {
    struct buffer *out = document->out;
    buffer_printf(out, "<div class=\"scroll\" tabindex=\"0\"><table class=\"%s\">\n<thead><tr>",
                  table->sortable ? "sortable" : "fixed");
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_printf(out, "<th scope=\"col\"%s>",
                      table->is_figure[column] ? " class=\"figure\"" : "");
        escape_xml(out, table_string(table, table->titles[column]));
        buffer_puts(out, "</th>");
    }
    buffer_puts(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->entry_count;) {
        size_t cells = table->entries[i].across ? 1 : table->column_count;
        buffer_puts(out, "<tr>");
        for (size_t column = 0; column < cells; column++) {
            write_cell(table, &table->entries[i++], column, document);
        }
        buffer_puts(out, "</tr>\n");
    }
    buffer_puts(out, "</tbody></table></div>\n");
}

const struct format html_format = {write_heading, write_paragraph, write_item, write_table, NULL};
