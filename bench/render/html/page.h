// The frame of a page: its head and foot, and the cards that hold the charts.
#pragma once

#include "bench/render/html/format.h"
#include "bench/render/render.h"

struct page {
    struct document document;
    struct buffer *out; // the document's
    const struct preview_source *previews;
    size_t charts; // written so far
};

struct page page_open(struct buffer *out, const char *title);
bool page_close(struct page *page, struct failure *failure);

// `opening`, the escaped text, and `closing`.
void page_text(struct page *page, const char *opening, const char *text, const char *closing);
// What a section leads with: a small line on what ran, and the finding in large type.
void page_headline(struct page *page, const char *subject, const char *finding);

void card_open(struct page *page, const char *title, const char *explanation);
void card_close(struct page *page);

// Says where and how the rows were measured, once for each machine, build and command.
void page_provenance(struct page *page, const struct row *const *rows, size_t count);
// A picture of the row's workload, if there is one to be had. `label` may be empty.
void page_thumbnail(struct page *page, const struct row *row, const char *label);
