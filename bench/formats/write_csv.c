#include "bench/formats/write.h"

#include "bench/base/text.h"
#include "bench/formats/internal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Apostrophes are skipped too, so that text which only looks guarded is guarded and comes back.
bool starts_like_formula(const char *text) {
    char first = text[strspn(text, "' ")];
    return first != '\0' && strchr("=+-@\t\r\n", first) != NULL;
}

static bool is_negative_number(const char *text) {
    return text[0] == '-' && text[1] != '\0' && text[1 + strspn(text + 1, "0123456789.")] == '\0';
}

// One cell as UTF-8, quoted if it needs to be.
static void write_text(struct buffer *out, const char *text) {
    struct buffer clean = {0};
    if (starts_like_formula(text) && !is_negative_number(text)) {
        buffer_putc(&clean, '\'');
    }
    escape_utf8(&clean, text);
    const char *rest = buffer_text(&clean);
    const char *quote = rest[strcspn(rest, "\",; \t\r\n")] != '\0' ? "\"" : "";
    buffer_puts(out, quote);
    for (; *rest != '\0'; rest++) {
        buffer_append(out, *rest == '"' ? "\"\"" : rest, *rest == '"' ? 2 : 1);
    }
    buffer_puts(out, quote);
    buffer_free(&clean);
}

// Ends the line. RFC 4180 has CRLF; every reader takes LF, which line tools need.
static void write_extras(const struct schema *schema, const char *const *texts, size_t known,
                         struct buffer *out) {
    for (size_t i = 0; i < schema->extra_count; i++) {
        if (schema_find(schema, schema->extra_names[i]) == NULL) {
            buffer_putc(out, ',');
            write_text(out, i < known ? texts[i] : "");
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
            write_text(out, kept ? kept : *(const char *const *)column_value(column, row));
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
        struct stored_row stored = stored_row_of_change(comparison, i, &notes);
        write_line(&schema, &stored.row, comparison->count, out);
    }
    buffer_free(&notes);
}

static void write_text_then(const char *text, char separator, struct buffer *out) {
    write_text(out, text);
    buffer_putc(out, separator);
}

void gradebook_write_csv(const struct gradebook *book, struct buffer *out) {
    buffer_puts(out, "problem,contestant,verdict,passed,cases,slowest_ns,memory_bytes,"
                     "slowest_case,failed_case,detail\n");
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        write_text_then(grade->problem, ',', out);
        write_text_then(grade->contestant, ',', out);
        buffer_printf(out, "%s,%" PRIu64 ",%" PRIu64 ",", grade_verdict(grade), grade->passed,
                      grade->cases);
        number_write(out, grade->slowest_ns);
        buffer_putc(out, ',');
        number_write(out, grade->memory_bytes < 0 ? NAN : (double)grade->memory_bytes);
        buffer_putc(out, ',');
        write_text_then(grade->slowest_case, ',', out);
        write_text_then(grade->failed_case, ',', out);
        write_text_then(grade->detail, '\n', out);
    }
}
