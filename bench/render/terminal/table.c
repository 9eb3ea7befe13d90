// Lays a table out within the terminal's width. No text is cut off: one that is too long for its
// column gets a line to itself, and columns that find no room go on in another block.
#include "bench/render/terminal/terminal.h"

#include <sys/param.h>

// A label and the widest cell always fit beside each other.
enum { WIDEST_LABEL = 19, WIDEST_CELL = 60, WIDEST_TITLE = 12 };

// The first column, and those from `first` up to `end`.
struct block {
    const struct table *table;
    const struct document *document;
    size_t widths[TABLE_COLUMNS], starts[TABLE_COLUMNS];
    size_t first, end;
    size_t cursor; // in the line being written
};

// The cell's text as the terminal will show it.
static struct phrase visible(const struct table *table, size_t line, size_t column) {
    return text_clip(table->lines[line].cells[column].text, SIZE_MAX);
}

static size_t next_column(const struct block *block, size_t column) {
    return column == 0 ? block->first : column + 1;
}

static size_t column_width(const struct table *table, size_t column) {
    size_t widest = text_width(visible(table, 0, column).text);
    widest = MIN(widest, table->is_matrix ? WIDEST_TITLE : WIDEST_CELL);
    for (size_t i = 1; i < table->line_count; i++) {
        size_t width = text_width(visible(table, i, column).text);
        if (!table->lines[i].across && width <= WIDEST_CELL) {
            widest = MAX(widest, width);
        }
    }
    return widest;
}

// Takes as many columns as fit, to which the names give way, down to their title.
static void place_columns(struct block *block) {
    const struct table *table = block->table;
    size_t names = column_width(table, 0), used = 0;
    size_t least =
        table->is_matrix ? MIN(names, WIDEST_LABEL) : text_width(visible(table, 0, 0).text);
    for (block->end = block->first; block->end < table->column_count; block->end++) {
        block->widths[block->end] = column_width(table, block->end);
        if (least + used + 1 + block->widths[block->end] > TERMINAL_COLUMNS) {
            break;
        }
        used += 1 + block->widths[block->end];
    }
    block->widths[0] = MIN(names, TERMINAL_COLUMNS - used);
    // Room to spare makes the gaps two wide, from the right, where the figures crowd most.
    size_t position = block->widths[0], spare = TERMINAL_COLUMNS - used - position;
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

static void write_titles(struct block *block) {
    struct phrase titles[TABLE_COLUMNS];
    const char *rests[TABLE_COLUMNS];
    for (size_t column = 0; column < block->end; column++) {
        titles[column] = visible(block->table, 0, column);
        rests[column] = titles[column].text;
    }
    for (bool more = true; more; end_line(block)) {
        more = false;
        for (size_t column = 0; column < block->end; column = next_column(block, column)) {
            struct phrase line = text_take_line(&rests[column], block->widths[column], "-");
            write_cell(block, column, TONE_FAINT, line.text);
            more |= *rests[column] != '\0';
        }
    }
}

static void write_line(struct block *block, size_t line) {
    const struct table *table = block->table;
    const struct table_cell *cells = table->lines[line].cells;
    if (!table->lines[line].across) {
        for (size_t column = 0; column < block->end; column = next_column(block, column)) {
            write_cell(block, column, cells[column].tone, visible(table, line, column).text);
        }
        end_line(block);
    } else if (cells->tone == TONE_STRONG || block->end == table->column_count) {
        if (cells->tone == TONE_STRONG && line > 1) {
            document_gap(block->document);
        }
        terminal_wrap(block->document, cells->tone, cells->text);
    }
}

void terminal_table(const struct document *document, const struct table *table) {
    struct block block = {.table = table, .document = document};
    for (block.first = 1; block.first < table->column_count; block.first = block.end) {
        place_columns(&block);
        document_gap(document);
        write_titles(&block);
        for (size_t line = 1; line < table->line_count; line++) {
            write_line(&block, line);
        }
    }
    document_gap(document);
}
