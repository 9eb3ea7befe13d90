#include "bench/render/terminal/terminal.h"

#include "bench/render/content/content.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Of a longer comparison only the rows that matter are listed, so that they stay in view.
enum { SHORT_COMPARISON = 60 };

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

void terminal_wrap(const struct document *document, enum tone tone, const char *text) {
    const char *indent = tone == TONE_ITEM ? "  " : "";
    AUTO(buffer) visible = {0};
    escape_terminal(&visible, text);
    for (const char *rest = buffer_text(&visible); *rest != '\0';) {
        buffer_puts(document->out, indent);
        terminal_span(document, tone,
                      text_take_line(&rest, TERMINAL_COLUMNS - strlen(indent), "").text);
        buffer_putc(document->out, '\n');
    }
}

// An empty line, unless one is already there.
static void write_gap(const struct document *document) {
    struct buffer *out = document->out;
    if (out->length >= 2 && out->data[out->length - 2] != '\n') {
        buffer_putc(out, '\n');
    }
}

static void write_heading(const struct document *document, const char *text) {
    write_gap(document);
    terminal_wrap(document, TONE_STRONG, text);
}

static const struct format terminal = {write_heading, terminal_wrap, terminal_table, write_gap,
                                       false};

void render_report_terminal(const struct report *report, bool colour, struct buffer *out) {
    write_report(&(struct document){out, &terminal, colour}, report);
}

// The outcome comes last, since that is the line that stays in view.
static void write_comparison(const struct document *document, const struct summary *summary) {
    size_t shown = summary->count > SHORT_COMPARISON ? summary->notable : summary->count;
    document_heading(document, summary->title.text);
    write_changes(document, summary, 0, shown);
    say_cut(document, shown, summary->count, "rows");
    say_comparison_remarks(document, summary, MOST_LINES);
    write_gap(document);
    say(document, TONE_PLAIN, "%s", summary->count > 1 ? summary->counts.text : "");
    say(document, summary->tone, "%s", summary->reason.text);
}

void render_comparison_terminal(const struct comparison *comparison, bool colour,
                                struct buffer *out) {
    const struct document document = {out, &terminal, colour};
    struct summary summary = comparison_summary(comparison);
    (comparison_newest_commit(comparison) > 0 ? write_history : write_comparison)(&document,
                                                                                  &summary);
    free(summary.changes);
}

void render_gradebook_terminal(const struct gradebook *book, bool colour, struct buffer *out) {
    buffer_putc(out, '\n');
    write_grades(&(struct document){out, &terminal, colour}, book);
}

enum { PROGRESS_COLUMNS = 20, FIGURES_COLUMNS = 24 };

void render_progress(double share_done, double elapsed_seconds, const char *activity,
                     size_t columns, bool colour, struct buffer *out) {
    const struct document document = {.out = out, .colour = colour};
    double share = fmin(fmax(share_done, 0), 1);
    size_t room = columns > 0 ? columns - 1 : 0;
    if (room > PROGRESS_COLUMNS + FIGURES_COLUMNS) {
        struct phrase bar = phrase_bar(share, PROGRESS_COLUMNS);
        terminal_span(&document, TONE_GOOD, bar.text);
        struct phrase rest = {0};
        for (size_t i = text_width(bar.text); i < PROGRESS_COLUMNS; i++) {
            phrase_add(&rest, "·");
        }
        terminal_span(&document, TONE_FAINT, rest.text);
        buffer_putc(out, ' ');
        room -= PROGRESS_COLUMNS + 1;
    }
    struct phrase text = phrase_of("%3.0f%%  ", floor(100 * share));
    double left = ceil(elapsed_seconds * (1 - share) / share);
    if (elapsed_seconds >= 0.5 && isfinite(left)) { // enough has been done to go by
        phrase_add(&text, left < 100 ? "%.0f s left  " : "%.0f min left  ",
                   left < 100 ? left : left / 60);
    }
    phrase_add(&text, "%s", activity);
    buffer_puts(out, text_clip(text.text, room).text);
}
