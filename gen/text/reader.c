// Cases one after another, and where each ends.
#include "gen/text/header.h"
#include "gen/text/row.h"
#include "gen/text/title.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// A band stays in the cache on its way to a kernel, but has several rows unless they are vast.
enum { BAND_CELLS = 64 * 1024, BAND_ROWS = 16, MAX_BAND_CELLS = 1024 * 1024 };

struct text_reader *text_open(struct text_input input, struct text_format format) {
    struct text_reader *reader = calloc(1, sizeof *reader);
    if (reader != NULL) {
        reader->format = format;
        reader->values.max = format.max_value;
        snprintf(reader->values.name, sizeof reader->values.name,
                 format.max_value == 1 ? "0 or %" PRIu32 : "a whole number from 0 to %" PRIu32,
                 format.max_value);
        reader->fields.source = &reader->source;
        source_start(&reader->source, input);
    }
    return reader;
}

void text_close(struct text_reader *reader) {
    if (reader != NULL) {
        free(reader->cells);
        free(reader);
    }
}

const struct text_report *text_report(const struct text_reader *reader) {
    return &reader->source.report;
}

static bool find_case(struct text_reader *reader, struct title_numbers *title) {
    uint64_t blank_line;
    *title = (struct title_numbers){0};
    return reader_ok(reader) &&
           (reader->cases++ == 0 ? title_skip(&reader->fields, title)
                                 : fields_next_line(&reader->fields, &blank_line));
}

bool text_next_grid(struct text_reader *reader) {
    struct title_numbers title;
    if (!find_case(reader, &title) || !header_read(reader)) {
        return false;
    }
    if (title.first.line != 0 && reader->grid.form != GRID_WITH_HEADER) {
        return source_fail(&reader->source, title.first,
                           "found a number in a line that starts with a word, expected a title "
                           "without numbers above a grid that has no header; if it is a title, "
                           "start it with #");
    }
    return reader_ok(reader);
}

static bool find_row_under_header(struct text_reader *reader) {
    const struct grid *grid = &reader->grid;
    uint64_t blank_line;
    return grid->rows_read < grid->rows &&
           (fields_next_line(&reader->fields, &blank_line) ||
            source_fail(&reader->source, reader->source.place,
                        "found the end of the input after %zu row%s, expected %zu as the header "
                        "says on line %" PRIu64 "%s",
                        grid->rows_read, grid->rows_read == 1 ? "" : "s", grid->rows, grid->line,
                        grid->cols == 2 || grid->rows_read == 0 ? grid->header_hint : ""));
}

static bool find_row_without_header(struct text_reader *reader) {
    uint64_t blank_line;
    if (fields_next_line(&reader->fields, &blank_line)) {
        return blank_line == 0 ||
               source_fail(&reader->source, (struct text_place){blank_line, 1},
                           "found a blank line inside a grid without a header, expected a row; "
                           "delete it if this is one grid, or give each grid a header 'N M'");
    }
    if (reader->grid.rows_read == 1 && reader->format.header == TEXT_HEADER_DETECT) {
        source_fail(&reader->source, (struct text_place){reader->grid.line, 1},
                    "found a single line of %zu numbers, expected a header 'N M' on a line of its "
                    "own, or more rows; for a grid of one row, give --no-header",
                    reader->grid.cols);
    }
    return false;
}

static bool find_row(struct text_reader *reader) {
    switch (reader->grid.form) {
    case GRID_WITH_HEADER:
        return find_row_under_header(reader);
    case GRID_WITHOUT_HEADER:
        return find_row_without_header(reader);
    default:
        return fields_next_bracket(&reader->fields, reader->grid.rows_read == 0);
    }
}

static bool band_is_full(const struct text_reader *reader) {
    size_t next = reader->used + reader->grid.cols;
    return reader->used > 0 && next > BAND_CELLS &&
           (reader->used >= BAND_ROWS * reader->grid.cols || next > MAX_BAND_CELLS);
}

bool text_next_band(struct text_reader *reader, struct text_band *band) {
    struct grid *grid = &reader->grid;
    while (reader_ok(reader) && !grid->ended && !band_is_full(reader)) {
        grid->ended = !find_row(reader) || !row_read(reader);
    }
    if (!reader_ok(reader) || reader->used == 0) {
        return false;
    }
    *band = (struct text_band){reader->cells, reader->used / grid->cols, grid->cols};
    reader->used = 0;
    return true;
}

static bool find_triple(struct text_reader *reader) {
    struct fields *fields = &reader->fields;
    struct title_numbers title;
    if (fields->bracketed && reader_ok(reader) && fields_next_bracket(fields, false)) {
        return true;
    }
    if (!find_case(reader, &title)) {
        return false;
    }
    if (title.closing_pair.line != 0) {
        return source_fail(&reader->source, title.closing_pair,
                           "found numbers at the end of a line that starts with a word, expected "
                           "three piles 'A B C' or a title; if it is a title, start it with #");
    }
    fields->bracketed = source_peek(&reader->source, 0) == '[';
    return !fields->bracketed || fields_next_bracket(fields, true);
}

bool text_next_triple(struct text_reader *reader, uint32_t piles[3]) {
    struct source *source = &reader->source;
    if (!find_triple(reader)) {
        return false;
    }
    reader->fields.separator = SEPARATOR_UNKNOWN;
    for (size_t count = 1; count <= 3; count++) {
        if (!fields_number(&reader->fields, &reader->values, &piles[count - 1])) {
            return false;
        }
        if (!fields_more(&reader->fields)) {
            return count == 3 ? reader_ok(reader)
                              : source_fail(source, source->place,
                                            "found %zu number%s, expected three piles 'A B C'",
                                            count, count == 1 ? "" : "s");
        }
    }
    return source_fail(source, source->place,
                       "found more than 3 numbers, expected three piles 'A B C' on a line");
}
