// Headings, paragraphs and tables as HTML.
#include "bench/base/text.h"
#include "bench/render/html/page.h"

#include <math.h>

const char *tone_class(enum tone tone) {
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain", [TONE_ITEM] = "item", [TONE_STRONG] = "strong",
        [TONE_FAINT] = "faint", [TONE_GOOD] = "good", [TONE_DOUBT] = "doubt",
        [TONE_BAD] = "bad",
    };
    return classes[tone];
}

void html_text(struct buffer *out, const char *opening, const char *text, const char *closing) {
    buffer_puts(out, opening);
    escape_xml(out, text);
    buffer_puts(out, closing);
}

static void write_heading(const struct document *document, const char *text) {
    html_text(document->out, "<h3>", text, "</h3>\n");
}

static void write_paragraph(const struct document *document, enum tone tone, const char *text) {
    buffer_printf(document->out, "<p class=\"%s\">", tone_class(tone));
    html_text(document->out, "", text, "</p>\n");
}

static void write_line(struct buffer *out, const struct table *table,
                       const struct table_line *line) {
    buffer_puts(out, "<tr>");
    for (size_t column = 0; column < (line->across ? 1 : table->column_count); column++) {
        const struct table_cell *cell = &line->cells[column];
        buffer_printf(out, "<td class=\"%s%s\"", tone_class(cell->tone),
                      table->is_figure[column] ? " figure" : "");
        if (line->across) {
            buffer_printf(out, " colspan=\"%zu\"", table->column_count);
        } else if (isfinite(cell->key)) {
            buffer_printf(out, " data-key=\"%.12g\"", cell->key);
        }
        html_text(out, ">", cell->text, "</td>");
    }
    buffer_puts(out, "</tr>\n");
}

static void write_table(const struct document *document, const struct table *table) {
    struct buffer *out = document->out;
    buffer_printf(out, "<div class=\"scroll\" tabindex=\"0\"><table class=\"%s\">\n<thead><tr>",
                  table->sortable ? "sortable" : "fixed");
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_puts(out, table->is_figure[column] ? "<th class=\"figure\"" : "<th");
        html_text(out, " scope=\"col\">", table->titles[column], "</th>");
    }
    buffer_puts(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->line_count; i++) {
        write_line(out, table, &table->lines[i]);
    }
    buffer_puts(out, "</tbody></table></div>\n");
}

const struct format html_format = {write_heading, write_paragraph, write_table, NULL, true};
