// A grid as a list with a line "X Y Z" for each cell, row after row. The coordinate that changes
// first runs along a row.
#include "gen/text/internal.h"

#include <inttypes.h>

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
