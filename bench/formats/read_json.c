#include "bench/formats/internal.h"

#include "bench/formats/json_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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

static bool read_member(struct row_reader *reader, const char *name, const json_t *value) {
    AUTO(buffer) cell = {0};
    bool reserved = strcasecmp(name, reader->schema.format_name) == 0 ||
                    strcasecmp(name, COMPARISON_COLUMN) == 0 || strcasecmp(name, ROWS_COLUMN) == 0;
    return !write_as_cell(value, &cell) || reserved || name[0] == '\0'
               ? reader_refuse(reader, "\"%.60s\" cannot be a cell of a row", name)
               : reader_set_cell(reader, schema_find(&reader->schema, name), buffer_text(&cell));
}

static bool read_row(struct row_reader *reader, json_t *object) {
    // Any other cell is left out where it is not known.
    for (size_t i = 0; i < reader->schema.count; i++) {
        const struct column *column = reader->schema.fields[i].column;
        if (column->type == COLUMN_WORD && column->flags & COLUMN_REQUIRED &&
            json_object_get(object, column->name) == NULL) {
            return reader_refuse(reader, "the row has no %s", column->name);
        }
    }
    bool read = true;
    reader_begin_row(reader);
    for (void *at = json_object_iter(object); read && at != NULL;
         at = json_object_iter_next(object, at)) {
        read = read_member(reader, json_object_iter_key(at), json_object_iter_value(at));
    }
    return read && reader_end_row(reader);
}

static bool read_own_rows(struct row_reader *reader, const json_t *own) {
    bool read = reader_expect(reader, json_object_get(own, COMPARISON_COLUMN) != NULL) &&
                reader_check_format(reader, json_number_of(own, reader->schema.format_name));
    const json_t *rows = json_object_get(own, ROWS_COLUMN);
    for (size_t i = 0; read && i < json_array_size(rows); i++) {
        snprintf(reader->place, sizeof reader->place, ": kernelrace.rows[%zu]", i);
        read = read_row(reader, json_array_get(rows, i));
    }
    return read;
}

bool read_json(struct row_reader *reader, const char *text) {
    AUTO(buffer) shorter = {0};
    buffer_puts(&shorter, skip_to_own_rows(text, &shorter));
    json_auto_t *root = json_text_parse(reader->name, buffer_text(&shorter), 0, reader->failure);
    const json_t *own = json_object_get(root, "kernelrace");
    reader->foreign = own == NULL;
    return root != NULL &&
           (reader->foreign ? read_gbench(reader, root) : read_own_rows(reader, own));
}
