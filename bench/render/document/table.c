#include "bench/render/document/table.h"

#include "bench/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t keep_text(struct table *table, const char *text) {
    size_t offset = table->texts.length;
    buffer_append(&table->texts, text, strlen(text) + 1);
    return offset;
}

void table_text_column(struct table *table, const char *title) {
    table->titles[table->column_count++] = keep_text(table, title);
}

void table_figure_column(struct table *table, const char *title) {
    table->is_figure[table->column_count] = true;
    table_text_column(table, title);
}

static void add_entry(struct table *table, struct table_entry entry, const char *text) {
    table->cell_count += !entry.across;
    struct table_entry *entries =
        array_grow(table->entries, &table->entry_capacity, table->entry_count + 1, sizeof entry);
    if (entries == NULL) {
        table->texts.failed = true;
        return;
    }
    entry.text = keep_text(table, text);
    table->entries = entries;
    entries[table->entry_count++] = entry;
}

void table_cell(struct table *table, enum tone tone, const char *text) {
    add_entry(table, (struct table_entry){.tone = tone, .key = NAN}, text);
}

static bool has_column(const struct table *table, const char *title) {
    for (size_t column = 0; column < table->column_count && !table->texts.failed; column++) {
        if (strcmp(table_string(table, table->titles[column]), title) == 0) {
            return true;
        }
    }
    return table->texts.failed;
}

void table_text(struct table *table, const char *title, enum tone tone, const char *text) {
    if (!has_column(table, title)) {
        table_text_column(table, title);
    }
    table_cell(table, tone, text);
}

void table_figure(struct table *table, const char *title, double key, const char *text) {
    if (!has_column(table, title)) {
        table_figure_column(table, title);
    }
    add_entry(table, (struct table_entry){.key = key}, text);
}

void table_end_line(struct table *table) {
    while (table->cell_count % table->column_count != 0) {
        table_cell(table, TONE_PLAIN, "");
    }
}

void table_across(struct table *table, enum tone tone, const char *text) {
    if (text[0] != '\0') {
        add_entry(table, (struct table_entry){.tone = tone, .key = NAN, .across = true}, text);
    }
}

void table_finish(struct table *table, const struct document *document) {
    if (table->texts.failed) {
        document->out->failed = true;
    } else {
        document->format->table(document, table);
    }
    free(table->entries);
    buffer_free(&table->texts);
    *table = (struct table){0};
}
