// One row of a grid.
#include "gen/text/internal.h"

#include <inttypes.h>

static size_t row_limit(const struct text_reader *reader) {
    return reader->grid.cols != 0 ? reader->grid.cols : TEXT_MAX_SIDE;
}

static bool refuse_width(struct text_reader *reader, const char *bound, size_t count) {
    const struct grid *grid = &reader->grid;
    // If the first row too has two numbers, the header may be a row like it.
    bool two_wide = grid->rows_read == 0 && (count == 2 || (count == 1 && *bound != '\0'));
    return source_fail(&reader->source, reader->source.place,
                       "found a row of %s%zu number%s, expected %zu as %s line %" PRIu64 "%s",
                       bound, count, count == 1 ? "" : "s", grid->cols,
                       grid->form == GRID_WITH_HEADER ? "the header says on"
                       : reader->labels.cols != 0     ? "there are names above"
                                                      : "in the first row, from",
                       grid->line, two_wide ? grid->header_hint : "");
}

bool row_make_room(struct text_reader *reader, size_t index) {
    if (index == row_limit(reader)) {
        return reader->grid.cols != 0
                   ? refuse_width(reader, "more than ", index)
                   : source_fail(&reader->source, reader->source.place,
                                 "found a longer row, expected at most %zu columns", TEXT_MAX_SIDE);
    }
    return reader->used + index < reader->capacity ||
           source_reserve(&reader->source, &reader->cells, &reader->capacity,
                          reader->used + index + 1);
}

static size_t read_separated(struct text_reader *reader) {
    struct fields *fields = &reader->fields;
    size_t count = 0;
    while (row_make_room(reader, count)) {
        uint8_t *row = reader->cells + reader->used;
        if (fields->separator != SEPARATOR_UNKNOWN && !reader->format.no_fast_path) {
            size_t held = reader->capacity - reader->used, limit = row_limit(reader);
            size_t room = (held < limit ? held : limit) - count - 1;
            count += fast_cells(&reader->source, fields->separator, reader->values.max, row + count,
                                room);
        }
        uint32_t value;
        if (!fields_number(fields, &reader->values, &value)) {
            break;
        }
        row[count++] = (uint8_t)value;
        if (!fields_more(fields)) {
            break;
        }
    }
    return count;
}

static bool at_packed_row(struct text_reader *reader) {
    struct source *source = &reader->source;
    if (reader->fields.separator != SEPARATOR_UNKNOWN) {
        return reader->fields.separator == SEPARATOR_NONE;
    }
    size_t digits = count_digits(source, source_peek(source, 0) == '"', 3);
    // In "10 0 1" the error is the value, not the spaces.
    bool lone = digits == 3 || reader->grid.cols == 2 || ends_line(source_peek(source, digits));
    return reader->values.max == 1 && reader->grid.form == GRID_WITH_HEADER &&
           reader->grid.cols > 1 && digits >= 2 && lone;
}

// A row such as 010011.
static size_t read_packed(struct text_reader *reader) {
    struct source *source = &reader->source;
    size_t count = 0, quote = source_peek(source, 0) == '"';
    reader->fields.separator = SEPARATOR_NONE;
    source_skip(source, quote);
    for (int byte; ((byte = source_peek(source, 0)) | 1) == '1'; source_skip(source, 1)) {
        if (!row_make_room(reader, count)) {
            return count;
        }
        reader->cells[reader->used + count++] = (uint8_t)(byte - '0');
    }
    bool closed = !quote || source_peek(source, 0) == '"';
    source_skip(source, closed ? quote : 0);
    struct fields rest = {.source = source};
    struct text_place end = source->place;
    if (!closed || !ends_field(source, 0)) {
        refuse_found(source, closed ? "0 or 1" : "0, 1 or the closing quote");
    } else if (fields_more(&rest)) {
        source_fail(source, end,
                    "found a separator, expected none in a grid whose first row starts with "
                    "several digits; a cell is 0 or 1");
    }
    return count;
}

// Such as 0412. Without separators there is no telling 12 from 1 and 2.
static bool at_row_of_digits(struct text_reader *reader) {
    enum { ENOUGH = 64 };
    const struct grid *grid = &reader->grid;
    if (reader->values.max == 1 || grid->rows_read > 0 || grid->cols == 1) {
        return false;
    }
    size_t length = count_digits(&reader->source, 0, ENOUGH);
    bool whole_row = grid->cols != 0 ? length == grid->cols
                                     : length > 3 || (length > 1 && *reader->source.at == '0');
    return length == ENOUGH || (whole_row && ends_line(source_peek(&reader->source, length)));
}

bool row_read(struct text_reader *reader) {
    if (!fields_skip_labels(&reader->fields, &reader->labels)) {
        return false;
    }
    if (at_row_of_digits(reader)) {
        return refuse_found(&reader->source, ROW_NEEDS_SEPARATORS);
    }
    return row_finish(reader, at_packed_row(reader) ? read_packed(reader) : read_separated(reader));
}

bool row_read_clean(struct text_reader *reader) {
    struct grid *grid = &reader->grid;
    bool possible = grid->rows_read < grid->rows && grid->cols > 1 && reader->labels.count == 0 &&
                    reader->capacity - reader->used >= grid->cols &&
                    reader->fields.separator != SEPARATOR_NONE && !reader->format.no_fast_path;
    if (!possible || !fast_row(&reader->source, &reader->fields.separator, reader->values.max,
                               reader->cells + reader->used, grid->cols)) {
        return false;
    }
    grid->rows_read++;
    reader->used += grid->cols;
    return true;
}

bool row_finish(struct text_reader *reader, size_t count) {
    struct grid *grid = &reader->grid;
    if (!reader_ok(reader)) {
        return false;
    }
    if (grid->rows_read == TEXT_MAX_SIDE) {
        return source_fail(&reader->source, (struct text_place){reader->source.place.line, 1},
                           "found another row, expected at most %zu rows", TEXT_MAX_SIDE);
    }
    if (count < grid->cols) {
        return refuse_width(reader, "", count);
    }
    grid->cols = count;
    grid->rows_read++;
    reader->used += count;
    return true;
}
