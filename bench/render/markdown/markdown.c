// Reports and comparisons as Markdown.
#include "bench/render/content/content.h"
#include "bench/render/render.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// A comparison must fit a comment on a pull request, of which GitHub takes 65,536 characters.
enum { MOST_COMMENT_BYTES = 60000 };

// A name at the start of a line must not begin a list or a block of code.
static void write_text(struct buffer *out, const char *text) {
    text += strspn(text, " \t\r\n");
    size_t digits = strspn(text, DIGITS);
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
    buffer_puts(document->out, tone == TONE_ITEM ? "- " : "");
    write_span(document->out, tone, text);
    buffer_puts(document->out, "\n\n");
}

static void write_heading(const struct document *document, const char *text) {
    buffer_puts(document->out, "### ");
    write_paragraph(document, TONE_PLAIN, text);
}

// Markdown has no cell that spans columns, so such a line stands in the first.
static void write_line(struct buffer *out, const struct table *table,
                       const struct table_line *line) {
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_puts(out, "| ");
        write_span(out, line->cells[column].tone, line->cells[column].text);
        buffer_putc(out, ' ');
    }
    buffer_puts(out, "|\n");
}

static void write_table(const struct document *document, const struct table *table) {
    struct buffer *out = document->out;
    write_line(out, table, table->lines);
    for (size_t column = 0; column < table->column_count; column++) {
        buffer_puts(out, table->is_figure[column] ? "|--:" : "|:--");
    }
    buffer_puts(out, "|\n");
    for (size_t i = 1; i < table->line_count; i++) {
        write_line(out, table, &table->lines[i]);
    }
    buffer_putc(out, '\n');
}

static const struct format markdown = {write_heading, write_paragraph, write_table, NULL, false};

void render_report_markdown(const struct report *report, struct buffer *out) {
    write_report(&(struct document){out, &markdown, false}, report);
}

static void write_short_paragraph(const struct document *document, enum tone tone,
                                  const char *text) {
    write_paragraph(document, tone, phrase_of("%s", text).text);
}

// The verdict first, then the rows that matter, and the rest folded; at most `most` rows in all.
static void write_comment(struct buffer *out, const struct summary *summary, size_t most) {
    static const struct format comment = {write_heading, write_short_paragraph, write_table, NULL,
                                          false};
    const struct document document = {out, &comment, false};
    size_t shown = MIN(summary->count, most), visible = MIN(summary->notable, shown);
    document_heading(&document, phrase_of("%s: %s", summary->outcome, summary->reason.text).text);
    say(&document, TONE_PLAIN, "%s", phrase_pair(summary->title.text, summary->counts.text).text);
    write_changes(&document, summary, 0, visible);
    say_comparison_remarks(&document, summary, most);
    if (shown > visible) {
        buffer_printf(
            out, "<details><summary>%s</summary>\n\n",
            phrase_count((int64_t)(shown - visible), visible > 0 ? "more row" : "row").text);
        write_changes(&document, summary, visible, shown);
        buffer_puts(out, "</details>\n\n");
    }
    say_cut(&document, shown, summary->count, "rows");
}

void render_comparison_markdown(const struct comparison *comparison, struct buffer *out) {
    struct summary summary = comparison_summary(comparison);
    size_t start = out->length, most = MOST_LINES;
    if (comparison_newest_commit(comparison) > 0) {
        write_history(&(struct document){out, &markdown, false}, &summary);
    } else {
        do {
            buffer_truncate(out, start);
            write_comment(out, &summary, most);
            most /= 2;
        } while (out->length - start > MOST_COMMENT_BYTES && most > 0);
    }
    free(summary.changes);
}

void render_gradebook_markdown(const struct gradebook *book, struct buffer *out) {
    write_grades(&(struct document){out, &markdown, false}, book);
}
