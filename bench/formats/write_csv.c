#include "bench/formats/write.h"

#include "bench/base/text.h"
#include "bench/formats/internal.h"

#include <inttypes.h>
#include <string.h>

bool csv_guards(const char *text, const char *at) {
    if (at == text) {
        char first = text[strspn(text, "' ")];
        return first != '\0' && strchr("=+-@\t\r\n", first) != NULL;
    }
    // A workflow command opens with "##[", or with "::" after a line end and any blanks. Any
    // character beyond ASCII may be a blank.
    bool is_bracket = *at == '[';
    if (!is_bracket && strncmp(at, "::", 2) != 0) {
        return false;
    }
    while (at > text && at[-1] == '\'') {
        at--;
    }
    while (!is_bracket && at > text && (signed char)at[-1] <= ' ') {
        if (strchr("\r\n", *--at) != NULL) {
            return true;
        }
    }
    return is_bracket && at - text >= 2 && strncmp(at - 2, "##", 2) == 0;
}

static bool is_negative_number(const char *text) {
    return text[0] == '-' && text[1] != '\0' && text[1 + strspn(text + 1, "0123456789.")] == '\0';
}

// The separator, and a cell as UTF-8, quoted if need be, as where it would open a line with "::".
static void write_text(struct buffer *out, char separator, const char *text) {
    AUTO(buffer) clean = {0};
    escape_utf8(&clean, text);
    text = buffer_text(&clean);
    bool opens_line = separator == '\n' && strstr(text, "::") != NULL;
    const char *quote = opens_line || strpbrk(text, "\",; \t\r\n") != NULL ? "\"" : "";
    buffer_printf(out, "%c%s", separator, quote);
    for (const char *at = text; *at != '\0'; at++) {
        buffer_puts(out, csv_guards(text, at) && !is_negative_number(text) ? "'" : "");
        buffer_append(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    }
    buffer_puts(out, quote);
}

// RFC 4180 ends lines with CRLF; every reader takes LF, which line tools need.
static void write_header(const struct schema *schema, struct buffer *out) {
    buffer_printf(out, "%s," ROWS_COLUMN, schema->format_name);
    for (size_t i = 0; i < schema->count; i++) {
        write_text(out, ',', schema->fields[i].name);
    }
    buffer_putc(out, '\n');
}

static void write_line(const struct schema *schema, const struct row *row, size_t total,
                       struct buffer *out) {
    AUTO(buffer) cell = {0};
    buffer_printf(out, "%d,%zu", STORED_FORMAT, total);
    for (size_t i = 0; i < schema->count; i++) {
        enum column_type type = cell_write(schema->fields[i], row, &cell);
        if (type == COLUMN_TEXT || type == COLUMN_HASH) {
            write_text(out, ',', buffer_text(&cell));
        } else {
            buffer_printf(out, ",%s", buffer_text(&cell));
        }
    }
    buffer_putc(out, '\n');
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
    AUTO(buffer) notes = {0};
    write_header(&schema, out);
    for (size_t i = 0; i < comparison->count; i++) {
        struct stored_row stored = stored_row_of_change(comparison, i, &notes);
        write_line(&schema, &stored.change.row, comparison->count, out);
    }
}

void gradebook_write_csv(const struct gradebook *book, struct buffer *out) {
    buffer_puts(out, "problem,contestant,verdict,passed,cases,slowest_ns,memory_bytes,"
                     "slowest_case,failed_case,detail");
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        write_text(out, '\n', grade->problem);
        write_text(out, ',', grade->contestant);
        buffer_printf(out, ",%s,%" PRIu64 ",%" PRIu64 ",", grade_verdict(grade), grade->passed,
                      grade->cases);
        number_write(out, grade->slowest_ns);
        buffer_putc(out, ',');
        number_write(out, count_value(grade->memory_bytes));
        write_text(out, ',', grade->slowest_case);
        write_text(out, ',', grade->failed_case);
        write_text(out, ',', grade->detail);
    }
    buffer_putc(out, '\n');
}
