// Headings, paragraphs and tables as HTML, and the frame of a page.
#include "bench/render/html/page.h"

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
        html_text(out, " scope=\"col\">", table->lines->cells[column].text, "</th>");
    }
    buffer_puts(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 1; i < table->line_count; i++) {
        write_line(out, table, &table->lines[i]);
    }
    buffer_puts(out, "</tbody></table></div>\n");
}

static const struct format html = {write_heading, write_paragraph, write_table, NULL, true};

struct page page_open(struct buffer *out, const char *title) {
    buffer_puts(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<link rel=\"icon\" href=\"data:,\">\n");
    html_text(out, "<title>", title, " · kernelrace</title>\n");
    buffer_printf(out, "<style>\n%s%s</style>\n</head>\n<body>\n<main>\n<h1>kernelrace</h1>\n",
                  asset_chart_css, asset_page_css);
    return (struct page){.document = {out, &html, false}, .out = out};
}

void page_close(struct page *page) {
    buffer_printf(page->out, "</main>\n<script>\n%s</script>\n</body>\n</html>\n", asset_sort_js);
}

void page_headline(struct page *page, const char *subject, struct headline headline) {
    html_text(page->out, "<p class=\"subject\">", subject, "</p>\n");
    html_text(page->out, "<h2>", headline.verdict.text, "</h2>\n");
    if (headline.margin.text[0] != '\0') {
        html_text(page->out, "<p class=\"margin\">", headline.margin.text, "</p>\n");
    }
}

void card_open(struct page *page, const char *title, const char *explanation) {
    page->card_title = phrase_of("%s", title);
    page->card_start = page->out->length;
    buffer_puts(page->out, "<div class=\"card\">\n");
    document_heading(&page->document, title);
    say(&page->document, TONE_FAINT, "%s", explanation);
    page->card_content = page->out->length;
}

void card_close(struct page *page) {
    if (page->out->length == page->card_content) {
        buffer_truncate(page->out, page->card_start);
    } else {
        buffer_puts(page->out, "</div>\n");
    }
}

static void write_origin(struct page *page, const struct row *row) {
    const char *const facts[][2] = {{"CPU", row->cpu[0] != '\0' ? row->cpu : "not recorded"},
                                    {"Compiler", row->compiler},
                                    {"Build", row->build_type},
                                    {"Commit", row->commit},
                                    {"Time", row->timestamp},
                                    {"Command", row->command}};
    buffer_puts(page->out, "<dl>\n");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (facts[i][1][0] != '\0') {
            html_text(page->out, "<dt>", facts[i][0], "</dt>");
            html_text(page->out, "<dd>", facts[i][1], "</dd>\n");
        }
    }
    buffer_puts(page->out, "</dl>\n");
}

void page_provenance(struct page *page, const struct row **rows, size_t count) {
    const unsigned by = BY_SETTING | BY_COMMAND;
    rows_sort(rows, count, by);
    card_open(page, "Machine and command", "");
    size_t found = 0;
    for (size_t i = 0; i < count; i += rows_leading_equal(rows + i, count - i, by)) {
        if (found++ < MOST_ITEMS) {
            write_origin(page, rows[i]);
        }
    }
    say_cut(&page->document, MOST_ITEMS, found, "runs");
    card_close(page);
}
