// The sortable table of a page.
#pragma once

#include "bench/render/html/page.h"

// A browser lays out and sorts this many at once without a wait.
enum { MOST_TABLE_ROWS = 2000 };

void page_row_table(struct page *page, const struct report *report);
