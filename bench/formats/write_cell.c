// A row's values and its key as text, whatever the file around them.
#include "bench/formats/internal.h"

#include <inttypes.h>

enum column_type cell_write(struct field field, const struct row *row, struct buffer *cell) {
    const struct column *column = field.column;
    buffer_truncate(cell, 0);
    buffer_puts(cell, row_extra(row, field.extra));
    if (column == NULL || cell->length > 0) {
        return COLUMN_TEXT;
    }
    const void *value = column_value(column, row);
    switch (column->type) {
    case COLUMN_TEXT:
    case COLUMN_HASH:
        buffer_puts(cell, *(const char *const *)value);
        break;
    case COLUMN_COUNT:
        if (*(const int64_t *)value != UNKNOWN_COUNT) {
            buffer_printf(cell, "%" PRId64, *(const int64_t *)value);
        }
        break;
    case COLUMN_REAL:
        (column->flags & COLUMN_EXACT ? number_write_exact : number_write)(cell,
                                                                           *(const double *)value);
        break;
    case COLUMN_WORD:
        buffer_puts(cell, column->words[*(const unsigned *)value]);
        break;
    case COLUMN_SAMPLES:
        for (size_t i = 0; i < row->sample_count; i++) {
            buffer_puts(cell, i > 0 ? " " : "");
            number_write(cell, row->samples_ns[i]);
        }
        break;
    }
    return column->type;
}

void row_write_key(const struct row *row, struct buffer *name) {
    static const char *const parts[] = {"variant", "isa",   "shape", "n",          "m",
                                        "density", "batch", "seed",  "input_hash", "threads"};
    const struct schema schema = schema_make(false, NULL, 0);
    struct buffer cell = {0};
    bool has_problem = row->problem[0] != '\0';
    buffer_puts(name, has_problem ? row->problem : row->variant);
    for (size_t i = 0; has_problem && i < COUNT_OF(parts); i++) {
        bool is_word = cell_write(schema_find(&schema, parts[i]), row, &cell) == COLUMN_TEXT;
        if (cell.length > 0) {
            buffer_printf(name, "/%s%s%s", is_word ? "" : parts[i], is_word ? "" : ":", cell.data);
        }
    }
    buffer_free(&cell);
    buffer_puts(name, row->kind == KIND_PROCESS ? "/process" : "");
}
