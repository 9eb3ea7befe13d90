#include "bench/formats/write.h"

#include "bench/formats/cell.h"
#include "bench/formats/csv_text.h"

// Ends the line. RFC 4180 has CRLF; every reader takes LF, which line tools need.
static void write_extras(const struct schema *schema, const char *const *texts, size_t known,
                         struct buffer *out) {
    for (size_t i = 0; i < schema->extra_count; i++) {
        if (schema_find(schema, schema->extra_names[i]) == NULL) {
            buffer_putc(out, ',');
            csv_text_write(out, i < known ? texts[i] : "");
        }
    }
    buffer_putc(out, '\n');
}

static void write_header(const struct schema *schema, struct buffer *out) {
    buffer_printf(out, "%s," ROWS_COLUMN, schema->format_name);
    for (size_t i = 0; i < schema->count; i++) {
        buffer_printf(out, ",%s", schema->columns[i]->name);
    }
    write_extras(schema, schema->extra_names, schema->extra_count, out);
}

static void write_line(const struct schema *schema, const struct row *row, size_t total,
                       struct buffer *out) {
    buffer_printf(out, "%d,%zu", STORED_FORMAT, total);
    for (size_t i = 0; i < schema->count; i++) {
        const struct column *column = schema->columns[i];
        const char *kept = schema_kept_text(schema, column, row);
        buffer_putc(out, ',');
        if (kept != NULL || column_holds_text(column)) {
            csv_text_write(out, kept ? kept : *(const char *const *)column_value(column, row));
        } else {
            cell_write(column, row, out);
        }
    }
    write_extras(schema, row->extras, row->extra_count, out);
}

void report_write_csv(const struct report *report, size_t first, struct buffer *out) {
    struct schema schema = schema_make(false, report->extra_names, report->extra_count);
    if (first == 0) {
        write_header(&schema, out);
    }
    for (size_t i = first; i < report->count; i++) {
        write_line(&schema, &report->rows[i], report->count, out);
    }
}

void comparison_write_csv(const struct comparison *comparison, struct buffer *out) {
    struct schema schema = schema_make(true, comparison->extra_names, comparison->extra_count);
    struct buffer notes = {0};
    write_header(&schema, out);
    for (size_t i = 0; i < comparison->count; i++) {
        struct record record = record_of_change(comparison, i, &notes);
        write_line(&schema, &record.row, comparison->count, out);
    }
    buffer_free_into(&notes, out);
}
