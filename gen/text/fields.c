#include "gen/text/internal.h"

static bool is_punctuation(int byte) {
    return byte == ',' || byte == ';';
}

// A comma is a decimal mark only between semicolons, so a row's first number must look ahead.
static bool takes_decimal_comma(const struct fields *fields, size_t quote) {
    enum { MOST_BLANKS = 64 };
    if (fields->separator != SEPARATOR_UNKNOWN) {
        return fields->separator == ';';
    }
    size_t end = number_scan(fields->source, quote, true).length + 2 * quote;
    for (size_t i = 0; i < MOST_BLANKS && is_blank(source_character(fields->source, end)); i++) {
        end += source_character(fields->source, end).length;
    }
    return source_peek(fields->source, end) == ';';
}

// Why a number will not do, or NULL if it will.
static const char *number_error(const struct number *number, const struct value_range *range) {
    if (number->leading_zero) {
        return range->max == 1 ? " with a leading zero (rows without separators need a header, "
                                 "and all rows must be alike)"
                               : " with a leading zero (thousands take no separators)";
    }
    if (number->fraction) {
        return ", a fraction";
    }
    if (number->value > range->max || (number->negative && number->value > 0)) {
        return ", which is out of range";
    }
    if (number->may_be_thousands && number->value * 1000 <= range->max && range->max < UINT32_MAX) {
        return ", whose last three zeros may be decimals or thousands (write it without the mark)";
    }
    return NULL;
}

bool fields_number(struct fields *fields, const struct value_range *range, uint32_t *value) {
    struct source *source = fields->source;
    size_t quote = source_peek(source, 0) == '"';
    struct number number = number_scan(source, quote, takes_decimal_comma(fields, quote));
    size_t length = number.length + 2 * quote;
    if (number.length == 0 || (quote && source_peek(source, length - 1) != '"') ||
        !ends_field(source, length)) {
        return refuse_found(source, range->name);
    }
    const char *remark = number_error(&number, range);
    if (remark != NULL) {
        return refuse_text(source, length, remark, range->name);
    }
    *value = (uint32_t)number.value;
    source_skip(source, length);
    return true;
}

static void skip_space_in_brackets(struct source *source) {
    source_skip_blanks(source);
    while (source_skip_line_end(source)) {
        source_skip_blanks(source);
        if (is_comment(source, 0)) {
            source_skip_rest_of_line(source);
        }
    }
}

bool fields_refuse_empty(struct source *source, struct text_place place) {
    bool corner = place.line == source->first_row_line && place.column == 1;
    return source_fail(
        source, place, "found an empty cell, expected a number%s",
        corner ? "; if the line names the columns above row labels, give --row-labels" : "");
}

// Passes empty cells, which may stand only at the end of a line.
static bool skip_empty_cells(struct source *source) {
    struct text_place start = source->place;
    for (;; source_skip_blanks(source)) {
        int byte = source_peek(source, 0);
        if (is_punctuation(byte)) {
            source_skip(source, 1);
        } else if (byte == '"' && source_peek(source, 1) == '"') {
            source_skip(source, 2);
        } else {
            return ends_line(byte) || source->place.column == start.column ||
                   fields_refuse_empty(source, start);
        }
    }
}

static const char *separator_name(uint8_t separator) {
    return separator == ',' ? "a comma" : separator == ';' ? "a semicolon" : "a blank";
}

static bool check_separator(struct fields *fields, uint8_t separator, struct text_place place) {
    uint8_t known = fields->separator;
    if (known == SEPARATOR_UNKNOWN) {
        fields->separator = separator;
    } else if (separator != known && (is_punctuation(separator) || is_punctuation(known))) {
        return source_fail(fields->source, place,
                           "found %s between numbers, expected %s as between the ones before",
                           separator_name(separator), separator_name(known));
    }
    return true;
}

// Returns how many tabs separate cells there, which in brackets none do.
static size_t skip_gap(struct fields *fields) {
    if (fields->bracketed) {
        skip_space_in_brackets(fields->source);
        return 0;
    }
    return source_skip_blanks(fields->source);
}

bool fields_more(struct fields *fields) {
    struct source *source = fields->source;
    struct text_place place = source->place;
    uint8_t separator = source_peek(source, 0) == '\t' ? '\t' : ' ';
    size_t tabs = skip_gap(fields);
    if (is_punctuation(source_peek(source, 0))) {
        place = source->place;
        separator = *source->at;
        source_skip(source, 1);
        skip_gap(fields);
    } else if (tabs > 0) {
        separator = '\t';
    }
    if (!skip_empty_cells(source)) {
        return false;
    }
    int next = source_peek(source, 0);
    if (fields->bracketed ? next == ']' : ends_line(next)) {
        return false;
    }
    if (ends_line(next) || next == ']' || next == '#') {
        return refuse_found(source, fields->bracketed ? "a number or ']'"
                                                      : "a number or the end of the line");
    }
    if (separator == '\t' && tabs > 1) {
        return fields_refuse_empty(source, (struct text_place){place.line, place.column + 1});
    }
    return check_separator(fields, separator, place);
}

bool fields_skip_labels(struct fields *fields, const struct labels *labels) {
    struct source *source = fields->source;
    for (size_t i = 0; i < labels->count; i++) {
        for (size_t left = line_field_length(source, 0, labels->separator); left > 0;) {
            left -= source_skip_character(source);
        }
        if (!fields_more(fields)) {
            return refuse_found(source, "numbers after the row's label");
        }
    }
    return true;
}

bool fields_three(struct fields *fields, const struct value_range *const ranges[3],
                  const char *expected, uint32_t values[3]) {
    struct source *source = fields->source;
    for (size_t count = 1; count <= 3; count++) {
        if (!fields_number(fields, ranges[count - 1], &values[count - 1])) {
            return false;
        }
        if (!fields_more(fields)) {
            return count == 3
                       ? source->report.error == TEXT_OK
                       : source_fail(source, source->place, "found %zu number%s, expected %s",
                                     count, count == 1 ? "" : "s", expected);
        }
    }
    bool first = source->place.line == source->first_row_line && source->report.labels_line == 0;
    return source_fail(source, source->place, "found more than 3 numbers, expected %s on a line%s",
                       expected, first ? "; if the first is a label, give --row-labels" : "");
}

// Passes the character if it is next.
static bool accept(struct source *source, int character) {
    if (source_peek(source, 0) != character) {
        return false;
    }
    source_skip(source, 1);
    skip_space_in_brackets(source);
    return true;
}

bool fields_next_bracket(struct fields *fields, bool first) {
    struct source *source = fields->source;
    accept(source, first ? '[' : ']');
    if (!first) {
        accept(source, ',');
        if (accept(source, ']')) {
            fields->bracketed = false;
            return false;
        }
    }
    return accept(source, '[') ||
           refuse_found(source, first ? "'[' to open the first row, as in [[1,2],[3,4]]"
                                      : "'[' to open a row, or ']' to close the matrix");
}

bool fields_next_line(struct fields *fields) {
    struct source *source = fields->source;
    fields->blank_line = 0;
    do {
        bool whole_line = source->place.column == 1;
        size_t tabs = source_skip_blanks(source);
        fields->leading_tabs = whole_line ? tabs : fields->leading_tabs;
        if (is_comment(source, 0)) {
            source_skip_rest_of_line(source);
        } else if (!skip_empty_cells(source)) {
            return false;
        } else if (!ends_line(source_peek(source, 0))) {
            return source->report.error == TEXT_OK;
        } else if (whole_line && fields->blank_line == 0 &&
                   (source->place.column == 1 || fields->separator == ' ')) {
            fields->blank_line = source->place.line;
        }
    } while (source_skip_line_end(source));
    return false;
}
