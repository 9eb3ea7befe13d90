// Text and tables in no format, so that what is said is written only once. The format escapes every
// text.
#pragma once

#include "bench/base/buffer.h"
#include "bench/base/text.h"
#include "bench/results/report.h"

// However large a report, a table has at most MOST_LINES lines, and there are at most MOST_ITEMS of
// anything else: tables, contestants side by side, remarks, strips of a chart. See say_cut.
enum { MOST_LINES = 120, MOST_ITEMS = 32 };

// Emphasis only ever repeats what the words say. An item belongs to the paragraph before it.
enum tone { TONE_PLAIN, TONE_ITEM, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_DOUBT, TONE_BAD };

// A sweep has a column for each contestant, and two more.
enum { TABLE_COLUMNS = MOST_ITEMS + 2 };

struct table_line {
    struct table_cell {
        const char *text; // never NULL
        enum tone tone;
        double key; // what a page sorts by; NAN to sort by the text
    } cells[TABLE_COLUMNS];
    size_t count;
    bool across; // its one cell spans all the columns
};

// Starts as {0}. The first cell that reaches a column gives the column its title.
struct table {
    bool is_figure[TABLE_COLUMNS]; // set flush right
    size_t column_count;
    struct table_line *lines; // the first has the titles
    size_t line_count, line_capacity;
    struct arena *arena;
    // Its titles are names, which a terminal may wrap, and its first column stays beside them.
    bool is_matrix;
    bool sortable; // on a page
};

struct document {
    struct buffer *out;
    const struct format *format;
    bool colour; // on a terminal
};

// The folders terminal, markdown and html each have one.
struct format {
    void (*heading)(const struct document *document, const char *text);
    void (*paragraph)(const struct document *document, enum tone tone, const char *text);
    void (*table)(const struct document *document, const struct table *table);
    // An empty line. NULL where paragraphs are set apart anyway.
    void (*gap)(const struct document *document);
    bool sorts; // whether a reader can sort a table
};

void document_heading(const struct document *document, const char *text);
// A paragraph, unless the text is empty.
void say(const struct document *document, enum tone tone, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// "120 of 1,000 rows are shown", unless all are.
void say_cut(const struct document *document, size_t shown, size_t count, const char *things);
// A sweep is cut evenly. This is the index of the `i`th of `shown` out of `count` things, which
// ends with the last.
size_t spread_index(size_t i, size_t shown, size_t count);
void document_gap(const struct document *document);

// Begins a line with its first cell. The cells that a line does not get are empty.
void table_begin_line(struct table *table, const char *title, enum tone tone, const char *text);
void table_text(struct table *table, const char *title, enum tone tone, const char *text);
void table_figure(struct table *table, const char *title, enum tone tone, const char *text);
// A figure that a page sorts by `key`.
void table_keyed(struct table *table, const char *title, double key, const char *text);
// A line across all columns: if strong, a title for the lines below; else a remark on those above.
void table_across(struct table *table, enum tone tone, const char *text);
// Writes the table and frees it. A column of only "" and "-" is left out, and so is a lone first
// one, and in a sortable table a faint one that says the same in every line.
void table_finish(struct table *table, const struct document *document);

// Adds a part after a separating dot, unless the part is empty.
void phrase_join(struct phrase *phrase, const char *part);
struct phrase phrase_pair(const char *first, const char *second); // joined likewise

// The first few different names of some rows. Starts as {0}.
enum { MOST_NAMED = 3 };
struct short_list {
    struct phrase names[MOST_NAMED];
    size_t named, rows;
    bool is_cut;
};

void short_list_add(struct short_list *list, const char *name);
bool short_list_has(const struct short_list *list, const char *name);
// "a, b and c", or "a, b, c and 5 more rows".
struct phrase phrase_list(const struct short_list *list, const char *conjunction);

// "donut · random · 1000 × 1000 · density 0.5 · 4 cases"
struct phrase phrase_workload(const struct row *row);
// "1 thread", "2 threads"; empty for UNKNOWN_COUNT.
struct phrase phrase_count(int64_t count, const char *noun);
// Block characters, `share` (0 to 1) of `columns` long. Any share above 0 shows.
struct phrase phrase_bar(double share, size_t columns);

// These give "-" for NAN.
struct short_text figure_compact(double value);                 // "0.431", "52.7", "1.60M"
struct short_text figure_ratio(double ratio);                   // "2.90×", "641,000×"
struct short_text figure_share(double share);                   // "74%", "0.05%"
struct short_text figure_change(double ratio);                  // "+10.2%"
struct short_text figure_cost(double cost, enum metric metric); // "1.23 ms", "1,048,576"
struct short_text figure_uncertainty(double share);             // "±1.2%", and "wide" from 100% on

// What a row's problem calls an item, such as "cell".
const char *row_item_name(const struct row *row);
// The wider side of the interval of a row's time, or of its speed-up, as a share of that; or NAN.
double row_uncertainty(const struct row *row);
double row_speedup_uncertainty(const struct row *row);
// The bytes that it touched where that is known, or else those that it allocated; or NAN.
double row_memory(const struct row *row);

// Text is measured in the columns of a terminal, where a Chinese character takes two and an accent
// none. It must be valid UTF-8 without control characters, as escape_terminal leaves it.
size_t text_width(const char *text);
// Takes the next line of at most `columns` from `*text`, ending it at a space or after one of
// `break_after` where it can. A line has at least one character, so that wrapping always ends.
struct phrase text_take_line(const char **text, size_t columns, const char *break_after);
// Any text as escape_terminal would leave it, but cut short with an ellipsis to fit `columns`.
struct phrase text_clip(const char *text, size_t columns);
