// The frame of a page, and the parts that stand in it.
#pragma once

#include "bench/render/content/content.h"
#include "bench/render/render.h"

// The files of these names in this folder, which assets.cmake embeds.
extern const char asset_chart_css[], asset_page_css[], asset_sort_js[];

// A page's table of all the rows is longer than others: a browser sorts this many without a wait.
enum { MOST_SORTABLE_LINES = 2000 };

struct page {
    struct document document;
    struct buffer *out; // the document's
    const struct preview_source *previews;
    size_t charts; // written so far
    struct phrase card_title;
    size_t card_start, card_content; // where in `out` the open card and its content begin
};

const char *tone_class(enum tone tone);
// `opening`, the escaped text, and `closing`.
void html_text(struct buffer *out, const char *opening, const char *text, const char *closing);

struct page page_open(struct buffer *out, const char *title);
void page_close(struct page *page);
// What a section leads with: a small line on what ran, and the headline in large type.
void page_headline(struct page *page, const char *subject, struct headline headline);
void card_open(struct page *page, const char *title, const char *explanation);
// A card that has got no content is left out.
void card_close(struct page *page);

// Says where and how the rows were measured, once for each machine, build and command. Sorts them.
void page_provenance(struct page *page, const struct row **rows, size_t count);
// A picture of the row's workload, if there is one to be had. `label` may be empty.
void write_thumbnail(struct buffer *out, const struct preview_source *previews,
                     const struct row *row, const char *label);

// Each chart stands in a card. One that would be empty is left out.

// For each of the race's featured points: ranked bars, all on one axis, and the samples' spread.
void plot_points(struct page *page, const struct race *race);
// Lines along a scale; along shapes or files, which have no order, a strip of markers for each.
// All get the same axis of costs.
void plot_curves(struct page *page, struct curves curves);
// Draws nothing unless the commands have a parameter that is a number, or outputs that differ.
void plot_commands(struct page *page, const struct race *race);
// For each row of a history, its cost through the commits, with the table of that.
void plot_trends(struct page *page, const struct comparison *history);
// The flame graphs of --explain.
void plot_flames(struct page *page, const struct comparison *comparison);
