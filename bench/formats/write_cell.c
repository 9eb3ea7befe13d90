// A row's values and its key as text, whatever the file around them.
#include "bench/formats/internal.h"

#include <inttypes.h>
#include <math.h>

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

static void write_key_part(const char *label, const char *text, struct buffer *name) {
    if (text[0] != '\0') {
        buffer_printf(name, "/%s%s", label, text);
    }
}

static void write_key_count(const char *label, int64_t count, struct buffer *name) {
    if (count != UNKNOWN_COUNT) {
        buffer_printf(name, "/%s%" PRId64, label, count);
    }
}

void row_write_key(const struct row *row, struct buffer *name) {
    buffer_puts(name, row->problem[0] != '\0' ? row->problem : row->variant);
    if (row->problem[0] != '\0') {
        write_key_part("", row->variant, name);
        write_key_part("", row->isa, name);
        write_key_part("", row->shape, name);
        write_key_count("n:", row->n, name);
        write_key_count("m:", row->m, name);
        buffer_puts(name, isfinite(row->density) ? "/density:" : "");
        number_write_exact(name, row->density);
        write_key_count("batch:", row->batch, name);
        write_key_count("seed:", row->seed, name);
        write_key_part("input_hash:", row->input_hash, name);
        write_key_count("threads:", row->threads, name);
    }
    buffer_puts(name, row->kind == KIND_PROCESS ? "/process" : "");
}
