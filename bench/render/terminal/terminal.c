// Reports and comparisons for a terminal.
#include "bench/render/content/changes.h"
#include "bench/render/content/report.h"
#include "bench/render/render.h"
#include "bench/render/terminal/table.h"
#include "bench/render/terminal/text.h"

static void write_heading(const struct document *document, const char *text) {
    terminal_gap(document);
    terminal_wrap(document, TONE_STRONG, text, 0);
}

static void write_paragraph(const struct document *document, enum tone tone, const char *text) {
    terminal_wrap(document, tone, text, 0);
}

static void write_item(const struct document *document, const char *text) {
    terminal_wrap(document, TONE_PLAIN, text, 2);
}

static const struct format terminal = {write_heading, write_paragraph, write_item, terminal_table,
                                       terminal_gap};

bool render_report_terminal(const struct report *report, bool colour, struct buffer *out,
                            struct failure *failure) {
    return write_report(&(struct document){out, &terminal, colour}, report, failure);
}

// The outcome comes last, since that is the line that stays in view.
bool render_comparison_terminal(const struct comparison *comparison, bool colour,
                                struct buffer *out, struct failure *failure) {
    const struct document document = {out, &terminal, colour};
    const struct change *picked[MOST_CHANGES];
    size_t count = pick_changes(comparison, picked, MOST_CHANGES);
    enum tone tone;
    struct phrase reason = comparison_reason(comparison, &tone);
    document_heading(&document, comparison_title(comparison).text);
    if (count > 0) {
        write_changes(&document, comparison->metric, picked, count);
    }
    say_comparison_remarks(&document, comparison, picked, count);
    terminal_gap(&document);
    document_say(&document, tone, reason.text);
    return buffer_check(out, failure);
}
