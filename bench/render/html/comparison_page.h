// The parts of a comparison's page that a history's page has too.
#pragma once

#include "bench/render/content/changes.h"
#include "bench/render/html/page.h"

void page_comparison_header(struct page *page, const struct changes *changes);
// The table of rows, and where they were measured.
void page_comparison_rows(struct page *page, const struct changes *changes, const char *title);

bool render_history_html(const struct comparison *history, struct buffer *out,
                         struct failure *failure);
