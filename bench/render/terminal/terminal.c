// Reports and comparisons for a terminal.
#include "bench/render/content/changes.h"
#include "bench/render/content/grades.h"
#include "bench/render/content/report.h"
#include "bench/render/content/trends.h"
#include "bench/render/render.h"
#include "bench/render/terminal/table.h"
#include "bench/render/terminal/text.h"

#include <stdlib.h>
#include <sys/param.h>

// Of a longer comparison only the rows that matter are listed, so that they stay in view.
enum { MOST_IN_FULL = 60, MOST_FAILING = 200, MOST_NOTABLE = 30 };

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
    if (comparison_newest_commit(comparison) > 0) {
        return write_history(&document, comparison, failure);
    }
    struct changes changes;
    if (!changes_sort(comparison, &changes, failure)) {
        return false;
    }
    size_t shown = comparison->count;
    if (shown > MOST_IN_FULL) {
        shown = MAX(MIN(changes.failing, MOST_FAILING), MIN(changes.notable, MOST_NOTABLE));
    }
    enum tone tone;
    struct phrase reason = comparison_reason(comparison, &tone);
    document_heading(&document, comparison_title(comparison).text);
    write_changes(&document, comparison->metric, changes.items, shown);
    say_rows_left_out(&document, comparison, shown);
    say_comparison_remarks(&document, &changes, MOST_REMARKS_SHOWN);
    terminal_gap(&document);
    document_say(&document, TONE_PLAIN,
                 comparison->count > 1 ? comparison_counts(comparison).text : "");
    document_say(&document, tone, reason.text);
    free(changes.items);
    return buffer_check(out, failure);
}

void render_gradebook_terminal(const struct gradebook *book, bool colour, struct buffer *out) {
    buffer_putc(out, '\n');
    write_grades(&(struct document){out, &terminal, colour}, book);
}
