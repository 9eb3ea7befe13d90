// A row's values and its key as text, whatever the file around them.
#include "bench/formats/internal.h"

#include <inttypes.h>

void cell_write(const struct column *column, const struct row *row, struct buffer *out) {
    const void *value = column_value(column, row);
    switch (column->type) {
    case COLUMN_TEXT:
    case COLUMN_HASH:
        buffer_puts(out, *(const char *const *)value);
        break;
    case COLUMN_COUNT:
        if (*(const int64_t *)value != UNKNOWN_COUNT) {
            buffer_printf(out, "%" PRId64, *(const int64_t *)value);
        }
        break;
    case COLUMN_REAL:
        (column->flags & COLUMN_EXACT ? number_write_exact : number_write)(out,
                                                                           *(const double *)value);
        break;
    case COLUMN_KIND:
        buffer_puts(out, row_kind_name(row->kind));
        break;
    case COLUMN_STATUS:
        buffer_puts(out, row_status_name(row->status));
        break;
    case COLUMN_SAMPLES:
        for (size_t i = 0; i < row->sample_count; i++) {
            buffer_puts(out, i > 0 ? " " : "");
            number_write(out, row->samples_ns[i]);
        }
        break;
    }
}

void row_write_key(const struct row *row, struct buffer *name) {
    static const char *const parts[] = {"variant", "isa",   "shape", "n",          "m",
                                        "density", "batch", "seed",  "input_hash", "threads"};
    const struct schema schema = schema_make(false, NULL, 0);
    bool has_problem = row->problem[0] != '\0';
    buffer_puts(name, has_problem ? row->problem : row->variant);
    for (size_t i = 0; has_problem && i < COUNT_OF(parts); i++) {
        const struct column *column = schema_find(&schema, parts[i]);
        struct buffer cell = {0};
        cell_write(column, row, &cell);
        bool is_word = column->type == COLUMN_TEXT;
        if (cell.length > 0) {
            buffer_printf(name, "/%s%s%s", is_word ? "" : parts[i], is_word ? "" : ":", cell.data);
        }
        buffer_free(&cell);
    }
    buffer_puts(name, row->kind == KIND_PROCESS ? "/process" : "");
}
