#include "bench/formats/readers.h"

#include "bench/base/array.h"
#include "bench/formats/cell.h"
#include "bench/formats/number.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

static size_t string_length(const char *quote) {
    size_t length = 1;
    while (quote[length] != '\0' && quote[length] != '"') {
        length += quote[length] == '\\' && quote[length + 1] != '\0' ? 2 : 1;
    }
    return length + (quote[length] == '"');
}

static size_t non_number_length(const char *text) {
    static const char *const words[] = {"NaN", "-NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strncmp(text, words[i], strlen(words[i])) == 0) {
            return strlen(words[i]);
        }
    }
    return 0;
}

// Google Benchmark writes NaN and Infinity, which JSON does not have. They become null.
static void make_standard(const char *text, struct buffer *out) {
    while (*text != '\0') {
        size_t length = non_number_length(text);
        if (length > 0) {
            buffer_puts(out, "null");
        } else {
            length = *text == '"' ? string_length(text) : 1 + strcspn(text + 1, "\"NI-");
            buffer_append(out, text, length);
        }
        text += length;
    }
}

// In JSON laid out as bench writes it, the samples' entries are most of the file and are not read,
// so they need not be parsed. Their line ends stay, for the places in messages.
static const char *skip_to_own_rows(const char *text, struct buffer *out) {
    const char *own = strstr(text, "\n  ],\n  \"kernelrace\": {");
    if (own == NULL) {
        return text;
    }
    buffer_puts(out, "{\"benchmarks\": [");
    for (text = strchr(text, '\n'); text < own; text = strchr(text + 1, '\n')) {
        buffer_putc(out, '\n');
    }
    return own;
}

// As the CSV would have it. False for what no cell can hold.
static bool write_as_cell(const json_t *value, struct buffer *cell) {
    if (json_is_string(value)) {
        buffer_puts(cell, json_string_value(value));
    } else if (json_is_number(value)) {
        double number = json_number_value(value);
        (number == floor(number) ? number_write : number_write_exact)(cell, number);
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (!json_is_number(json_array_get(value, i))) {
                return false;
            }
            number_write_exact(cell, json_number_value(json_array_get(value, i)));
            buffer_putc(cell, ' ');
        }
    } else {
        return json_is_null(value);
    }
    return true;
}

static bool read_member(struct row_reader *reader, const char *name, const json_t *value,
                        struct arena **cells, struct failure *failure) {
    struct buffer cell = {0};
    bool fits = write_as_cell(value, &cell);
    const char *text = cell.failed ? NULL : arena_text(cells, buffer_text(&cell));
    buffer_free(&cell);
    if (text == NULL) {
        return fail_out_of_memory(failure);
    }
    const struct column *column = column_find(name);
    if (!fits || (column == NULL && (name[0] == '\0' || !column_name_is_free(name)))) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: \"%.60s\" cannot be a cell of a row",
                         buffer_text(reader->place), name);
    }
    if (column != NULL) {
        return row_reader_set(reader, column, text, failure);
    }
    size_t index = 0;
    if (!report_extra_column(reader->report, name, &index, failure)) {
        return false;
    }
    row_reader_set_extra(reader, index, text);
    return true;
}

static bool read_row(struct row_reader *reader, json_t *object, struct failure *failure) {
    struct arena *cells = NULL;
    bool read = json_object_get(object, "status") != NULL ||
                fail_with(failure, OUTCOME_BAD_INPUT, "%s: the row has no status",
                          buffer_text(reader->place));
    row_reader_begin(reader);
    for (void *at = json_object_iter(object); read && at != NULL;
         at = json_object_iter_next(object, at)) {
        read = read_member(reader, json_object_iter_key(at), json_object_iter_value(at), &cells,
                           failure);
    }
    read = read && row_reader_end(reader, failure);
    arena_free(&cells);
    return read;
}

static bool read_own_rows(struct report *report, const char *name, const json_t *own,
                          struct failure *failure) {
    double format = json_number_value(json_object_get(own, FORMAT_COLUMN));
    bool read = format_check(name, (int64_t)fmin(fmax(ceil(format), 0), INT32_MAX), failure);
    const json_t *rows = json_object_get(own, ROWS_COLUMN);
    struct buffer place = {0};
    struct row_reader reader = {.report = report, .place = &place};
    for (size_t i = 0; read && i < json_array_size(rows); i++) {
        buffer_truncate(&place, 0);
        buffer_printf(&place, "%s: kernelrace.rows[%zu]", name, i);
        read = read_row(&reader, json_array_get(rows, i), failure);
    }
    row_reader_free(&reader);
    buffer_free(&place);
    return read;
}

static bool fail_to_parse(const char *name, const json_error_t *error, size_t size,
                          struct failure *failure) {
    enum json_error_code code = json_error_code(error);
    if (code == json_error_out_of_memory) {
        return fail_out_of_memory(failure);
    }
    bool cut = code == json_error_premature_end_of_input ||
               (code == json_error_invalid_syntax && (size_t)error->position >= size);
    return fail_with(failure, OUTCOME_BAD_INPUT, "%s:%d:%d: %s: %s", name, error->line,
                     error->column, cut ? "the file is cut off" : "bad JSON", error->text);
}

bool read_json(struct report *report, const char *name, const char *text, struct failure *failure) {
    struct buffer standard = {0};
    make_standard(skip_to_own_rows(text, &standard), &standard);
    json_t *root = NULL;
    if (buffer_check(&standard, failure)) {
        json_error_t error;
        root = json_loads(buffer_text(&standard), JSON_DECODE_INT_AS_REAL, &error);
        if (root == NULL) {
            fail_to_parse(name, &error, standard.length, failure);
        }
    }
    buffer_free(&standard);
    const json_t *own = json_object_get(root, "kernelrace");
    bool read = root != NULL && (own != NULL ? read_own_rows(report, name, own, failure)
                                             : read_gbench(report, name, root, failure));
    json_decref(root);
    return read;
}
