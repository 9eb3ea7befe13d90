// What stands above the rows. A title is a few lines at the top that start with a word: a heading,
// or the names of columns. A grid then starts with a header, a bracket, or its first row.
#include "gen/text/internal.h"

#include <inttypes.h>
#include <string.h>

static bool splits_words(struct source *source, size_t ahead) {
    int byte = source_peek(source, ahead);
    return ends_field(source, ahead) || (byte != 0 && strchr("\"[()=", byte) != NULL);
}

static bool skip_title_line(struct source *source, bool triples, struct text_place *number) {
    struct text_place last = {0}, before_last = {0}; // of the last two words, if they are numbers
    bool in_word = false;
    for (int byte; !ends_line(byte = source_peek(source, 0)); source_skip_character(source)) {
        if (byte < ' ' && byte != '\t') {
            return refuse_found(source, "text");
        }
        bool was_in_word = in_word;
        in_word = !splits_words(source, 0);
        if (in_word && !was_in_word) {
            size_t length = number_scan(source, 0, false).length;
            bool is_number = length > 0 && splits_words(source, length);
            before_last = is_number ? last : (struct text_place){0};
            last = is_number ? source->place : (struct text_place){0};
            *number = number->line == 0 && !triples ? last : *number;
        }
    }
    *number = number->line == 0 ? before_last : *number;
    return true;
}

bool title_skip(struct fields *fields, bool triples, struct text_place *number) {
    struct source *source = fields->source;
    struct text_report *report = &source->report;
    while (fields_next_line(fields)) {
        if (report->title_lines == MAX_TITLE_LINES ||
            !is_word(source, source_peek(source, 0) == '"')) {
            return true;
        }
        if (report->title_lines++ == 0) {
            report->title_line = source->place.line;
        }
        if (!skip_title_line(source, triples, number)) {
            return false;
        }
    }
    if (report->title_lines == 0) {
        return refuse_found(source, "a case");
    }
    return source_fail(
        source, source->place,
        "found the end of the input, expected a case; line %" PRIu64
        " starts with a word, so it was taken for a title (if it is a label, give --row-labels)",
        report->title_line);
}

// A line of which it is not yet known whether it is a header. Its cells wait in the band.
struct first_line {
    size_t count;
    uint32_t values[2];
    struct text_place places[2];
    bool counts_up;     // 0, 1, 2, ...
    uint32_t too_large; // the first value too large for a cell, or 0
    struct text_place too_large_place;
};

static bool read_first_line(struct text_reader *reader, struct first_line *line) {
    static const struct value_range any_number = {UINT32_MAX, "a whole number"};
    struct source *source = &reader->source;
    *line = (struct first_line){.counts_up = true};
    do {
        struct text_place place = source->place;
        uint32_t value;
        if (!row_make_room(reader, line->count) ||
            !fields_number(&reader->fields, &any_number, &value)) {
            return false;
        }
        if (line->count < 2) {
            line->values[line->count] = value;
            line->places[line->count] = place;
        }
        if (value > reader->values.max && line->too_large == 0) {
            line->too_large = value;
            line->too_large_place = place;
        }
        line->counts_up &= value == line->count;
        reader->cells[line->count++] = (uint8_t)value;
    } while (fields_more(&reader->fields));
    return reader_ok(reader);
}

static bool take_as_header(struct text_reader *reader, const struct first_line *line) {
    reader->grid.form = GRID_WITH_HEADER;
    if (reader->format.header == HEADER_DETECT && reader->cases == 1) {
        reader->grid.header_hint = "; if the first line is a row of the grid, give --no-header";
    }
    for (size_t i = 0; i < 2; i++) {
        if (line->values[i] == 0 || line->values[i] > TEXT_MAX_SIDE) {
            return source_fail(&reader->source, line->places[i],
                               "found %" PRIu32 " %s in the header, expected 1 to %zu%s",
                               line->values[i], i == 0 ? "rows" : "columns", TEXT_MAX_SIDE,
                               line->too_large == 0 ? reader->grid.header_hint : "");
        }
    }
    reader->grid.rows = line->values[0];
    reader->grid.cols = line->values[1];
    // The rows choose their own separator, but a single column has none to show that 1,0 is 1.
    if (reader->grid.cols > 1 || reader->fields.separator != ';') {
        reader->fields.separator = SEPARATOR_UNKNOWN;
    }
    return true;
}

static bool take_as_row(struct text_reader *reader, const struct first_line *line) {
    if (line->counts_up) {
        return source_fail(&reader->source, line->places[0], COUNTING_LINE);
    }
    if (line->too_large != 0) {
        return source_fail(&reader->source, line->too_large_place,
                           "found '%" PRIu32 "', which is out of range, expected %s; a line of "
                           "more than two numbers is a row, not a header",
                           line->too_large, reader->values.name);
    }
    reader->grid.cols = reader->used = line->count;
    reader->grid.rows_read = 1;
    return true;
}

static bool refuse_first_line(struct text_reader *reader, const struct first_line *line,
                              const struct grid *before) {
    const char *plural = line->count == 1 ? "" : "s";
    if (before->rows > 0) {
        return source_fail(&reader->source, line->places[0],
                           "found a line of %zu number%s, expected a header 'N M' or the end: the "
                           "grid from line %" PRIu64 " already has its %zu row%s",
                           line->count, plural, before->line, before->rows,
                           before->rows == 1 ? "" : "s");
    }
    bool one_column = reader->format.header == HEADER_DETECT && line->count == 1;
    return source_fail(&reader->source, line->places[0],
                       "found a line of %zu number%s, expected a header 'N M'%s", line->count,
                       plural, one_column ? "; for a grid of one column, give --no-header" : "");
}

// A line such as 010011 or 0412, which would otherwise be refused as a strange number.
static bool at_digits_only(struct source *source, size_t least) {
    enum { ENOUGH = 64 };
    size_t length = count_digits(source, 0, ENOUGH);
    return length == ENOUGH || (length >= least && ends_line(source_peek(source, length)));
}

bool header_read(struct text_reader *reader) {
    struct source *source = &reader->source;
    enum header_rule rule = reader->format.header;
    const struct grid before = reader->grid;
    reader->grid =
        (struct grid){.form = GRID_WITHOUT_HEADER, .line = source->place.line, .header_hint = ""};
    reader->grid.leading_tabs = reader->fields.leading_tabs;
    reader->fields = (struct fields){.source = source};
    reader->used = 0;
    if (reader->format.columns == COLUMNS_XYZ || source->report.labels_line > 0) {
        bool list = reader->format.columns == COLUMNS_XYZ;
        reader->grid.form = list ? GRID_XYZ : GRID_WITHOUT_HEADER;
        reader->grid.cols = list ? 0 : reader->labels.cols;
        return true;
    }
    if (source_peek(source, 0) == '[' && rule != HEADER_PRESENT) {
        reader->grid.form = GRID_BRACKETED;
        reader->fields.bracketed = true;
        return true;
    }
    if (reader->values.max == 1 && before.rows == 0 && at_digits_only(source, 3)) {
        return refuse_found(source, "a header 'N M' above rows without separators");
    }
    if (rule == HEADER_ABSENT) {
        return true;
    }
    if (reader->values.max > 1 && before.rows == 0 && at_digits_only(source, 2)) {
        return refuse_found(source,
                            ROW_NEEDS_SEPARATORS "; for a grid of one column, give --no-header");
    }
    struct first_line line;
    if (!read_first_line(reader, &line)) {
        return false;
    }
    if (line.count == 2) {
        return take_as_header(reader, &line);
    }
    return line.count > 2 && rule == HEADER_DETECT && reader->cases == 1
               ? take_as_row(reader, &line)
               : refuse_first_line(reader, &line, &before);
}

bool header_read_clean(struct text_reader *reader) {
    struct source *source = &reader->source;
    const uint8_t *at = source->at;
    const struct text_place place = source->place;
    uint32_t sides[2];
    if (reader->grid.rows == 0 || reader->format.no_fast_path || !reader_ok(reader) ||
        !fast_line(source, TEXT_MAX_SIDE, sides, 2)) {
        return false;
    }
    if (sides[0] == 0 || sides[1] < 2) {
        source->at = at;
        source->place = place;
        return false;
    }
    reader->cases++;
    reader->grid = (struct grid){.form = GRID_WITH_HEADER,
                                 .line = source->place.line,
                                 .rows = sides[0],
                                 .cols = sides[1],
                                 .header_hint = ""};
    reader->fields.separator = SEPARATOR_UNKNOWN;
    return true;
}
