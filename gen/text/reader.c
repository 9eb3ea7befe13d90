// Cases one after another, and where each ends.
#include "gen/text/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

// A band stays in the cache on its way to a kernel, but has several rows unless they are vast.
enum { BAND_CELLS = 64 * 1024, BAND_ROWS = 16, MAX_BAND_CELLS = 1024 * 1024 };

static size_t band_rows(size_t cols) {
    return MAX(1, MIN(MAX(BAND_CELLS / cols, BAND_ROWS), MAX_BAND_CELLS / cols));
}

struct text_reader *text_open(struct text_input input, struct text_format format) {
    struct text_reader *reader = calloc(1, sizeof *reader);
    if (reader == NULL) {
        return NULL;
    }
    reader->format = format;
    reader->values.max = format.max_value;
    snprintf(reader->values.name, sizeof reader->values.name,
             format.max_value == 1 ? "0 or %" PRIu32 : "a whole number from 0 to %" PRIu32,
             format.max_value);
    reader->fields.source = &reader->source;
    reader->array = (struct array){.source = &reader->source, .range = &reader->values};
    if (!source_start(&reader->source, input)) {
        text_close(reader);
        return NULL;
    }
    return reader;
}

void text_close(struct text_reader *reader) {
    free(reader->array.whole);
    free(reader->source.buffer);
    free(reader->cells);
    free(reader);
}

const struct text_report *text_report(const struct text_reader *reader) {
    return &reader->source.report;
}

// Triples come in no images, so for them "P1" is a title.
static bool at_array(struct text_reader *reader, bool triples) {
    return npy_starts(&reader->source) || (!triples && netpbm_starts(&reader->source));
}

static bool reads_arrays(struct text_reader *reader, bool triples) {
    if (reader->cases == 0) {
        reader->has_arrays = at_array(reader, triples);
    }
    return reader->has_arrays;
}

// Images and arrays may follow one another, as cases do in text.
static bool next_array(struct text_reader *reader, bool triples) {
    struct source *source = &reader->source;
    const struct array_layout *before = &reader->array.layout;
    bool more = reader->cases++ == 0 || before->exact_end ? source_peek(source, 0) != SOURCE_END
                                                          : netpbm_skip_space(source);
    if (!more || !reader_ok(reader)) {
        return false;
    }
    if (!at_array(reader, triples)) {
        return source_fail(source, NOWHERE,
                           "found more data after the %" PRIu64 " rows of %" PRIu64
                           " columns that the %s's header claims, expected the end or another %s",
                           before->rows, before->cols, before->name, before->name);
    }
    struct array_layout layout;
    return (npy_starts(source) ? npy_read_header : netpbm_read_header)(source, &layout) &&
           array_start(&reader->array, layout, &reader->format, triples);
}

static bool next_array_band(struct text_reader *reader, struct text_band *band) {
    struct array *array = &reader->array;
    size_t cols = (size_t)array->cols,
           rows = (size_t)MIN(band_rows(cols), array->rows - array->rows_read);
    if (rows == 0 || !reader_ok(reader)) {
        return false;
    }
    bool ok = source_reserve(&reader->source, &reader->cells, &reader->capacity, rows * cols);
    *band = (struct text_band){reader->cells, rows, cols, array->rows_read + rows == array->rows};
    return ok && array_read(array, reader->cells, rows) && reader_ok(reader);
}

static bool find_case(struct text_reader *reader, bool triples, struct text_place *title_number) {
    bool first = reader->cases++ == 0;
    if (!reader_ok(reader) ||
        (first && !labels_find(&reader->source, &reader->format, triples, &reader->labels))) {
        return false;
    }
    return first && reader->source.report.labels_line == 0
               ? title_skip(&reader->fields, triples, title_number)
               : fields_next_line(&reader->fields);
}

static bool refuse_title(struct text_reader *reader, struct text_place number) {
    return source_fail(
        &reader->source, number,
        "found a number in a line that starts with a word, expected a case; if it "
        "is a title, start it with #, and if the word is a label, give --row-labels");
}

bool text_next_grid(struct text_reader *reader) {
    if (reads_arrays(reader, false)) {
        return next_array(reader, false);
    }
    if (header_read_clean(reader)) {
        return true;
    }
    struct text_place title_number = {0};
    if (!find_case(reader, false, &title_number) || !header_read(reader)) {
        return false;
    }
    // A header, or a list's coordinates, would show that a row is lost.
    if (title_number.line != 0 && reader->grid.form != GRID_WITH_HEADER &&
        reader->grid.form != GRID_XYZ) {
        return refuse_title(reader, title_number);
    }
    return reader_ok(reader);
}

static bool find_row_under_header(struct text_reader *reader) {
    const struct grid *grid = &reader->grid;
    return grid->rows_read < grid->rows &&
           (fields_next_line(&reader->fields) ||
            source_fail(&reader->source, reader->source.place,
                        "found the end of the input after %zu row%s, expected %zu as the header "
                        "says on line %" PRIu64 "%s",
                        grid->rows_read, grid->rows_read == 1 ? "" : "s", grid->rows, grid->line,
                        grid->cols == 2 || grid->rows_read == 0 ? grid->header_hint : ""));
}

// Tabs before every row indent the grid. Before only some rows they follow an empty cell.
static bool check_leading_tabs(struct text_reader *reader) {
    size_t first = reader->grid.leading_tabs, here = reader->fields.leading_tabs;
    uint64_t line = first > here ? reader->grid.line : reader->source.place.line;
    return first == here || reader->fields.separator != '\t' ||
           fields_refuse_empty(&reader->source, (struct text_place){line, 1});
}

static bool find_row_without_header(struct text_reader *reader) {
    if (fields_next_line(&reader->fields)) {
        uint64_t blank_line = reader->fields.blank_line;
        return blank_line == 0 || reader->labels.is_one_table
                   ? check_leading_tabs(reader)
                   : source_fail(
                         &reader->source, (struct text_place){blank_line, 1},
                         "found a blank line inside a grid without a header, expected a row; "
                         "delete it if this is one grid, or give each grid a header 'N M'");
    }
    if (reader->grid.rows_read == 1 && reader->format.header == HEADER_DETECT &&
        reader->labels.count == 0) {
        source_fail(&reader->source, (struct text_place){reader->grid.line, 1},
                    "found a single line of %zu numbers, expected a header 'N M' on a line of its "
                    "own, or more rows; for a grid of one row, give --no-header",
                    reader->grid.cols);
    }
    return false;
}

static bool read_next_row(struct text_reader *reader) {
    switch (reader->grid.form) {
    case GRID_WITH_HEADER:
        return find_row_under_header(reader) && row_read(reader);
    case GRID_WITHOUT_HEADER:
        return find_row_without_header(reader) && row_read(reader);
    case GRID_BRACKETED:
        return fields_next_bracket(&reader->fields, reader->grid.rows_read == 0) &&
               row_read(reader);
    default:
        return xyz_read_row(reader);
    }
}

static bool band_is_full(const struct text_reader *reader) {
    size_t cols = reader->grid.cols;
    return reader->used > 0 && reader->used + cols > BAND_CELLS &&
           reader->used >= band_rows(cols) * cols;
}

bool text_next_band(struct text_reader *reader, struct text_band *band) {
    if (reader->has_arrays) {
        return next_array_band(reader, band);
    }
    struct grid *grid = &reader->grid;
    while (reader_ok(reader) && !grid->ended && !band_is_full(reader)) {
        grid->ended = !row_read_clean(reader) && !read_next_row(reader);
    }
    if (!reader_ok(reader) || reader->used == 0) {
        return false;
    }
    *band = (struct text_band){reader->cells, reader->used / grid->cols, grid->cols, grid->ended};
    reader->used = 0;
    return true;
}

static bool find_triple(struct text_reader *reader) {
    struct fields *fields = &reader->fields;
    struct text_place title_number = {0};
    if (fields->bracketed && reader_ok(reader) && fields_next_bracket(fields, false)) {
        return true;
    }
    if (!find_case(reader, true, &title_number)) {
        return false;
    }
    if (title_number.line != 0) {
        return refuse_title(reader, title_number);
    }
    fields->bracketed = reader->labels.count == 0 && source_peek(&reader->source, 0) == '[';
    return !fields->bracketed || fields_next_bracket(fields, true);
}

// pandas names columns 0, 1, 2 by default. In the judge's own form that line is always a case.
static bool may_be_names(struct text_reader *reader, struct text_place start,
                         const uint32_t piles[3]) {
    return reader->cases == 1 && piles[0] == 0 && piles[1] == 1 && piles[2] == 2 &&
           (reader->fields.separator != ' ' || start.column > 1) && !reader->fields.bracketed &&
           reader->format.header == HEADER_DETECT && reader->source.report.title_lines == 0 &&
           reader->labels.count == 0 && line_peek(&reader->source, 0, 1).fields > 0;
}

bool text_next_triple(struct text_reader *reader, uint32_t piles[3]) {
    if (reads_arrays(reader, true)) {
        struct array *array = &reader->array;
        return (array->rows_read < array->rows || next_array(reader, true)) && reader_ok(reader) &&
               array_read(array, piles, 1);
    }
    bool plain = reader->cases > 0 && reader->labels.count == 0 && !reader->fields.bracketed &&
                 !reader->format.no_fast_path && reader_ok(reader);
    if (plain && fast_line(&reader->source, reader->values.max, piles, 3)) {
        return true;
    }
    const struct value_range *const ranges[3] = {&reader->values, &reader->values, &reader->values};
    if (!find_triple(reader)) {
        return false;
    }
    reader->fields.separator = SEPARATOR_UNKNOWN;
    const struct text_place start = reader->source.place;
    return fields_skip_labels(&reader->fields, &reader->labels) &&
           fields_three(&reader->fields, ranges, "three piles 'A B C'", piles) &&
           (!may_be_names(reader, start, piles) ||
            source_fail(&reader->source, start, COUNTING_LINE));
}
