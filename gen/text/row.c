// One row of a grid: from a line, or from a list of points.
#include "gen/text/internal.h"

#include <inttypes.h>
#include <sys/param.h>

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
            size_t room = MIN(reader->capacity - reader->used, row_limit(reader)) - count - 1;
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

// Takes the `count` cells that were stored after the band as its next row.
static bool row_finish(struct text_reader *reader, size_t count) {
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

// A list has a line "X Y Z" for each cell, row after row. The coordinate that changes first runs
// along a row.

static bool read_point(struct text_reader *reader, struct xyz_list *list) {
    static const struct value_range coordinate = {UINT32_MAX, "a whole coordinate from 0 up"};
    struct fields *fields = &reader->fields;
    if (!fields_next_line(fields)) {
        return false;
    }
    list->place = reader->source.place;
    const struct value_range *const ranges[3] = {&coordinate, &coordinate, &reader->values};
    return fields_skip_labels(fields, &reader->labels) &&
           fields_three(fields, ranges, "'X Y Z'", list->point);
}

// The first points set the origin and the steps, which all others must keep.
static bool check_point(struct text_reader *reader, size_t row, size_t col) {
    struct xyz_list *list = &reader->grid.xyz;
    const uint32_t *found = list->point;
    if (row == 0 && col == 0) {
        list->origin[0] = found[0];
        list->origin[1] = found[1];
    } else if (row == 0 && col == 1) {
        list->along = found[0] == list->origin[0];
    }
    int64_t expected[2];
    for (size_t axis = 0; axis < 2; axis++) {
        size_t index = axis == list->along ? col : row;
        if (index == 1 && list->step[axis] == 0) {
            list->step[axis] =
                found[axis] != list->origin[axis] ? found[axis] - list->origin[axis] : 1;
        }
        expected[axis] = list->origin[axis] + (int64_t)index * list->step[axis];
    }
    return (found[0] == expected[0] && found[1] == expected[1]) ||
           source_fail(&reader->source, list->place,
                       "found the point %" PRIu32 ", %" PRIu32 ", expected %" PRId64 ", %" PRId64
                       "; sort the list by one coordinate and then the other, with every cell once",
                       found[0], found[1], expected[0], expected[1]);
}

// The first row ends where the other coordinate changes.
static bool starts_second_row(const struct xyz_list *list, size_t count) {
    size_t across = 1 - list->along;
    return count > 1 && list->point[across] != list->origin[across];
}

bool xyz_read_row(struct text_reader *reader) {
    struct grid *grid = &reader->grid;
    struct xyz_list *list = &grid->xyz;
    size_t count = 0;
    while ((grid->cols == 0 || count < grid->cols) &&
           (list->point_waits || read_point(reader, list))) {
        list->point_waits = grid->cols == 0 && starts_second_row(list, count);
        if (list->point_waits || !check_point(reader, grid->rows_read, count) ||
            !row_make_room(reader, count)) {
            break;
        }
        reader->cells[reader->used + count++] = (uint8_t)list->point[2];
    }
    if (count > 0 && count < grid->cols) {
        return source_fail(&reader->source, reader->source.place,
                           "found the end of the list after %zu of a row's %zu points", count,
                           grid->cols);
    }
    return count > 0 && row_finish(reader, count);
}
