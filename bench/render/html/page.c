#include "bench/render/html/page.h"

#include "bench/base/escape.h"
#include "bench/render/html/assets.h"
#include "bench/render/races/contestant.h"
#include "bench/results/key.h"

#include <string.h>

enum { MOST_ORIGINS = 12 };

void page_text(struct page *page, const char *opening, const char *text, const char *closing) {
    buffer_puts(page->out, opening);
    escape_xml(page->out, text);
    buffer_puts(page->out, closing);
}

struct page page_open(struct buffer *out, const char *title) {
    struct page page = {.document = {out, &html_format, false}, .out = out};
    buffer_puts(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<link rel=\"icon\" href=\"data:,\">\n");
    page_text(&page, "<title>", title, " · kernelrace</title>\n");
    buffer_printf(out, "<style>\n%s%s</style>\n</head>\n<body>\n<main>\n<h1>kernelrace</h1>\n",
                  asset_chart_css, asset_page_css);
    return page;
}

bool page_close(struct page *page, struct failure *failure) {
    buffer_printf(page->out, "</main>\n<script>\n%s</script>\n</body>\n</html>\n", asset_sort_js);
    return buffer_check(page->out, failure);
}

void page_headline(struct page *page, const char *subject, const char *finding) {
    page_text(page, "<p class=\"subject\">", subject, "</p>\n");
    page_text(page, "<h2>", finding, "</h2>\n");
}

void card_open(struct page *page, const char *title, const char *explanation) {
    buffer_puts(page->out, "<div class=\"card\">\n");
    document_heading(&page->document, title);
    document_say(&page->document, TONE_FAINT, explanation);
}

void card_close(struct page *page) {
    buffer_puts(page->out, "</div>\n");
}

static void write_fact(struct page *page, const char *name, const char *value) {
    if (value[0] != '\0') {
        buffer_printf(page->out, "<dt>%s</dt>", name);
        page_text(page, "<dd>", value, "</dd>\n");
    }
}

static void write_origin(struct page *page, const struct row *row) {
    buffer_puts(page->out, "<dl>\n");
    write_fact(page, "CPU", row->cpu[0] != '\0' ? row->cpu : "not recorded");
    write_fact(page, "Compiler", row->compiler);
    write_fact(page, "Build", row->build_type);
    write_fact(page, "Commit", row->commit);
    write_fact(page, "Time", row->timestamp);
    write_fact(page, "Command", row->command);
    buffer_puts(page->out, "</dl>\n");
}

static bool same_origin(const struct row *first, const struct row *second) {
    return row_order_setting(first, second) == 0 && strcmp(first->command, second->command) == 0;
}

void page_provenance(struct page *page, const struct row *const *rows, size_t count) {
    if (count == 0) {
        return;
    }
    const struct row *origins[MOST_ORIGINS];
    size_t found = 0;
    bool has_built_ins = false;
    for (size_t i = 0; i < count; i++) {
        has_built_ins |= !row_has_own_compiler(rows[i]);
    }
    card_open(page, "Machine and command", "");
    for (size_t i = 0; i < count; i++) {
        if (row_has_own_compiler(rows[i]) && has_built_ins) {
            continue; // the remarks name its compiler
        }
        size_t origin = 0;
        while (origin < found && !same_origin(origins[origin], rows[i])) {
            origin++;
        }
        if (origin == MOST_ORIGINS) {
            document_say(&page->document, TONE_FAINT, "The CSV has the other runs.");
            break;
        }
        if (origin == found) {
            origins[found++] = rows[i];
            write_origin(page, rows[i]);
        }
    }
    card_close(page);
}
