// A table, filled line by line and then written in a document's format.
#pragma once

#include "bench/render/document/document.h"

enum { TABLE_MOST_COLUMNS = 40 };

struct table_entry {
    size_t text; // an offset in the table's `texts`
    enum tone tone;
    double key;  // what a page sorts by; NAN to sort by the text
    bool across; // a line of its own, across all the columns
};

// Starts as {0}. Name all the columns first, then give each line a cell for every one of them.
// Or let the cells name their columns, with table_text and table_figure.
struct table {
    size_t titles[TABLE_MOST_COLUMNS];
    bool is_figure[TABLE_MOST_COLUMNS]; // set flush right
    size_t column_count;
    struct table_entry *entries;
    size_t entry_count, entry_capacity, cell_count;
    struct buffer texts;
    // A terminal may wrap the titles, and go on in another block that repeats the first column.
    bool is_matrix;
    bool sortable; // on a page
};

void table_text_column(struct table *table, const char *title);
void table_figure_column(struct table *table, const char *title);

void table_cell(struct table *table, enum tone tone, const char *text);
// These add the column, unless the table has one of that title. A page sorts figures by `key`.
void table_text(struct table *table, const char *title, enum tone tone, const char *text);
void table_figure(struct table *table, const char *title, double key, const char *text);
// Leaves the rest of a line that has been begun empty.
void table_end_line(struct table *table);
// A strong one is the title of the lines below it; any other is a remark on those above.
void table_across(struct table *table, enum tone tone, const char *text);

// Writes the table and frees it.
void table_finish(struct table *table, const struct document *document);

static inline const char *table_string(const struct table *table, size_t offset) {
    return table->texts.data + offset;
}
