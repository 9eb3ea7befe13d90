#include "bench/render/document/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void document_heading(const struct document *document, const char *text) {
    document->format->heading(document, text);
}

void say(const struct document *document, enum tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    if (text[0] != '\0') {
        document->format->paragraph(document, tone, text);
    }
    free(text);
}

void say_cut(const struct document *document, size_t shown, size_t count, const char *things) {
    if (shown < count) {
        say(document, TONE_FAINT, "%s of %s %s are shown; --csv writes every row.",
            units_count(shown).text, units_count(count).text, things);
    }
}

size_t spread_index(size_t i, size_t shown, size_t count) {
    return shown > 1 ? (i * (count - 1) + (shown - 1) / 2) / (shown - 1) : count - 1;
}

void document_gap(const struct document *document) {
    if (document->format->gap != NULL) {
        document->format->gap(document);
    }
}

// The line for the titles comes with the first that is added.
static struct table_line *add_line(struct table *table) {
    size_t count = MAX(table->line_count + 1, 2);
    table->lines = array_grow(table->lines, &table->line_capacity, count, sizeof *table->lines);
    for (; table->line_count < count; table->line_count++) {
        struct table_line *line = &table->lines[table->line_count];
        *line = (struct table_line){0};
        for (size_t column = 0; column < TABLE_COLUMNS; column++) {
            line->cells[column] = (struct table_cell){"", TONE_PLAIN, NAN};
        }
    }
    return &table->lines[count - 1];
}

static void add_cell(struct table *table, const char *title, bool is_figure,
                     struct table_cell cell) {
    struct table_line *line = &table->lines[table->line_count - 1];
    if (line->count == table->column_count) {
        table->is_figure[table->column_count] = is_figure;
        table->lines->cells[table->column_count++].text = arena_text(&table->arena, title);
    }
    cell.text = arena_text(&table->arena, cell.text);
    line->cells[line->count++] = cell;
}

void table_begin_line(struct table *table, const char *title, enum tone tone, const char *text) {
    add_line(table);
    table_text(table, title, tone, text);
}

void table_text(struct table *table, const char *title, enum tone tone, const char *text) {
    add_cell(table, title, false, (struct table_cell){text, tone, NAN});
}

void table_figure(struct table *table, const char *title, enum tone tone, const char *text) {
    add_cell(table, title, true, (struct table_cell){text, tone, NAN});
}

void table_keyed(struct table *table, const char *title, double key, const char *text) {
    add_cell(table, title, true, (struct table_cell){text, TONE_PLAIN, key});
}

void table_across(struct table *table, enum tone tone, const char *text) {
    if (text[0] != '\0') {
        struct table_line *line = add_line(table);
        line->across = true;
        line->cells[0] = (struct table_cell){arena_text(&table->arena, text), tone, NAN};
    }
}

static void drop_empty_columns(struct table *table) {
    size_t kept = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        bool is_empty = column > 0;
        for (size_t i = 0; i < table->line_count; i++) {
            struct table_cell *cells = table->lines[i].cells;
            const char *text = cells[column].text;
            bool repeats = table->sortable && cells[column].tone == TONE_FAINT &&
                           strcmp(text, table->lines[1].cells[column].text) == 0;
            is_empty &= i == 0 || repeats || strcmp(text, "") == 0 || strcmp(text, "-") == 0;
            cells[kept] = cells[column];
        }
        table->is_figure[kept] = table->is_figure[column];
        kept += !is_empty;
    }
    table->column_count = kept;
}

void table_finish(struct table *table, const struct document *document) {
    drop_empty_columns(table);
    if (table->column_count > 1) {
        document->format->table(document, table);
    }
    free(table->lines);
    arena_free(&table->arena);
}
