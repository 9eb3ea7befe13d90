// Reports and comparisons as people read them, made from rows alone. Each function appends to
// `out`.
//
// The folders, lowest first: document (text and tables in no format), races (rows grouped and
// ranked), content (what to say about them), and then terminal, markdown and html.
#pragma once

#include "bench/problems/problem.h"
#include "bench/results/comparison.h"
#include "bench/results/gradebook.h"

// Terminal text is at most this wide.
enum { TERMINAL_COLUMNS = 80 };

// Where a page gets its thumbnails. It asks for a few workloads only, however long the sweep.
struct preview_source {
    void *state;
    // Pictures the workload of `row`. False if there is no picture to be had, which is no error.
    bool (*find)(void *state, const struct row *row, struct preview *preview);
};

void render_report_terminal(const struct report *report, bool colour, struct buffer *out);
void render_report_markdown(const struct report *report, struct buffer *out);
// `previews` may be NULL.
void render_report_html(const struct report *report, const struct preview_source *previews,
                        struct buffer *out);

// All three show the comparison's notes, and the sentence of comparison_outcome. A history is shown
// as each row's trend.
void render_comparison_terminal(const struct comparison *comparison, bool colour,
                                struct buffer *out);
void render_comparison_markdown(const struct comparison *comparison, struct buffer *out);
void render_comparison_html(const struct comparison *comparison, struct buffer *out);

void render_gradebook_terminal(const struct gradebook *book, bool colour, struct buffer *out);
void render_gradebook_markdown(const struct gradebook *book, struct buffer *out);

// A bar, the time left and the activity, in fewer than `columns` columns and with no line end.
void render_progress(double share_done, double elapsed_seconds, const char *activity,
                     size_t columns, bool colour, struct buffer *out);
