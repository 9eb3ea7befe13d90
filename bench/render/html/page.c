#include "bench/render/html/page.h"

struct page page_open(struct buffer *out, const char *title) {
    buffer_puts(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<link rel=\"icon\" href=\"data:,\">\n");
    html_text(out, "<title>", title, " · kernelrace</title>\n");
    buffer_printf(out, "<style>\n%s%s</style>\n</head>\n<body>\n<main>\n<h1>kernelrace</h1>\n",
                  asset_chart_css, asset_page_css);
    return (struct page){.document = {out, &html_format, false}, .out = out};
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
    bool has_built_ins = false;
    for (size_t i = 0; i < count; i++) {
        has_built_ins |= !row_has_own_compiler(rows[i]);
    }
    rows_sort(rows, count, by);
    card_open(page, "Machine and command", "");
    size_t found = 0;
    for (size_t i = 0; i < count; i += rows_leading_equal(rows + i, count - i, by)) {
        // The remarks name a plugin's own compiler.
        if (!(has_built_ins && row_has_own_compiler(rows[i])) && found++ < MOST_ITEMS) {
            write_origin(page, rows[i]);
        }
    }
    say_cut(&page->document, MOST_ITEMS, found, "runs");
    card_close(page);
}
