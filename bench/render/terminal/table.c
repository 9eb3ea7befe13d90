// Lays a table out within the terminal's width. No text is cut off: a name that is too long for
// its column gets a line to itself, and the figures follow below it.
#include "bench/render/terminal/terminal.h"

#include <string.h>
#include <sys/param.h>

enum { WIDEST_NAME = 60, WIDEST_LABEL = 20, WIDEST_TITLE = 12, TALLEST_TITLE = 6 };

// The first column, and those from `first` up to `end`.
struct block {
    const struct table *table;
    const struct document *document;
    size_t widths[TABLE_COLUMNS], starts[TABLE_COLUMNS];
    size_t first, end;
    size_t cursor; // in the line being written
};

// The text as the terminal will show it.
static struct phrase visible(const char *text) {
    return text_clip(text, SIZE_MAX);
}

static size_t next_column(const struct block *block, size_t column) {
    return column == 0 ? block->first : column + 1;
}

static size_t tight_width(const struct block *block) {
    size_t width = block->widths[0];
    for (size_t column = block->first; column < block->end; column++) {
        width += 1 + block->widths[column];
    }
    return width;
}

// The least width at which a title wraps between its words, if that is a sensible one.
static size_t wrapped_width(const char *title) {
    size_t widest = 0;
    while (*title != '\0') {
        size_t word = strcspn(title, " -");
        word += title[word] == '-';
        widest = MAX(widest, text_width(title) - text_width(title + word));
        title += word + (title[word] == ' ');
    }
    return widest < WIDEST_TITLE ? widest : WIDEST_TITLE;
}

static void measure(struct block *block, bool wrap_titles) {
    const struct table *table = block->table;
    for (size_t column = 0; column < table->column_count; column++) {
        struct phrase title = visible(table->titles[column]);
        block->widths[column] = wrap_titles ? wrapped_width(title.text) : text_width(title.text);
        for (size_t i = 0; i < table->line_count; i++) {
            size_t width = text_width(visible(table->lines[i].cells[column].text).text);
            size_t widest = column == 0 && !table->is_matrix ? WIDEST_NAME : WIDEST_LABEL;
            if (!table->lines[i].across && width <= widest) {
                block->widths[column] = MAX(block->widths[column], width);
            }
        }
    }
}

// The names give way first, down to their title; then whichever column is widest.
static void squeeze(struct block *block) {
    size_t least = text_width(visible(block->table->titles[0]).text);
    while (tight_width(block) > TERMINAL_COLUMNS) {
        size_t widest = 0;
        for (size_t column = block->first; column < block->end; column++) {
            widest = block->widths[column] > block->widths[widest] ? column : widest;
        }
        block->widths[block->widths[0] > least ? 0 : widest]--;
    }
}

// Room to spare makes the gaps two wide, from the right, where the figures crowd most.
static void place_columns(struct block *block) {
    size_t spare = TERMINAL_COLUMNS - tight_width(block);
    size_t position = block->widths[0];
    for (size_t column = block->first; column < block->end; column++) {
        block->starts[column] = position + (block->end - column <= spare ? 2 : 1);
        position = block->starts[column] + block->widths[column];
    }
}

static void end_line(struct block *block) {
    struct buffer *out = block->document->out;
    while (out->length > 0 && out->data[out->length - 1] == ' ') {
        buffer_truncate(out, out->length - 1);
    }
    buffer_putc(out, '\n');
    block->cursor = 0;
}

static void write_cell(struct block *block, size_t column, enum tone tone, const char *text) {
    size_t width = text_width(text), room = block->widths[column], start = block->starts[column];
    if (width > room) {
        if (block->cursor > 0) {
            end_line(block);
        }
        terminal_wrap(block->document, tone, text);
    } else if (width > 0) {
        start += block->table->is_figure[column] ? room - width : 0;
        buffer_printf(block->document->out, "%*s", (int)(start - block->cursor), "");
        terminal_span(block->document, tone, text);
        block->cursor = start + width;
    }
}

// Writes line `line` of a wrapped title, and says whether more follow.
static bool write_title_line(struct block *block, size_t column, size_t line) {
    struct phrase title = visible(block->table->titles[column]), text = {0};
    const char *rest = title.text;
    for (size_t i = 0; i <= line; i++) {
        text = i + 1 < TALLEST_TITLE ? text_take_line(&rest, block->widths[column], "-")
                                     : text_clip(rest, block->widths[column]);
    }
    write_cell(block, column, TONE_FAINT, text.text);
    return *rest != '\0';
}

static void write_titles(struct block *block) {
    bool more = true;
    for (size_t line = 0; more && line < TALLEST_TITLE; line++) {
        more = false;
        for (size_t column = 0; column < block->end; column = next_column(block, column)) {
            more |= write_title_line(block, column, line);
        }
        end_line(block);
    }
}

static void write_block(struct block *block) {
    const struct table *table = block->table;
    squeeze(block);
    place_columns(block);
    document_gap(block->document);
    write_titles(block);
    for (size_t i = 0; i < table->line_count; i++) {
        const struct table_cell *cells = table->lines[i].cells;
        if (!table->lines[i].across) {
            for (size_t column = 0; column < block->end; column = next_column(block, column)) {
                write_cell(block, column, cells[column].tone, visible(cells[column].text).text);
            }
            end_line(block);
        } else if (cells->tone == TONE_STRONG || block->end == table->column_count) {
            if (cells->tone == TONE_STRONG && i > 0) {
                document_gap(block->document);
            }
            terminal_wrap(block->document, cells->tone, cells->text);
        }
    }
    document_gap(block->document);
}

void terminal_table(const struct document *document, const struct table *table) {
    struct block block = {
        .table = table, .document = document, .first = 1, .end = table->column_count};
    measure(&block, false);
    if (table->is_matrix && tight_width(&block) + table->column_count > TERMINAL_COLUMNS) {
        measure(&block, true);
    }
    do {
        while (table->is_matrix && tight_width(&block) > TERMINAL_COLUMNS &&
               block.end > block.first + 1) {
            block.end--;
        }
        write_block(&block);
        block.first = block.end;
        block.end = table->column_count;
    } while (block.first < block.end);
}
