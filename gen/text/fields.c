#include "gen/text/fields.h"

#include "gen/text/number.h"

#include <string.h>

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
static const char *number_error(const struct number *number, const struct range *range) {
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

bool fields_number(struct fields *fields, const struct range *range, uint32_t *value) {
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

// After a '#': the rest of a cell such as #N/A, #DIV/0! or #NAME?, in any language. Taking it for a
// comment would drop its row unnoticed.
static bool at_spreadsheet_error(struct source *source, size_t ahead) {
    static const char *const unmarked[] = {"N/A", "N/B", "N/D", "NV"};
    char code[16] = "";
    size_t length = 0;
    for (; length + 1 < sizeof code && !ends_field(source, ahead + length); length++) {
        int byte = source->at[ahead + length];
        if (byte == '"' || (byte >= 'a' && byte <= 'z')) {
            break;
        }
        code[length] = (char)byte;
    }
    bool is_code = length >= 4 && (code[length - 1] == '!' || code[length - 1] == '?');
    for (size_t i = 0; i < sizeof unmarked / sizeof unmarked[0]; i++) {
        is_code |= strcmp(code, unmarked[i]) == 0;
    }
    int next = source_peek(source, ahead + length);
    return is_code && (next == ' ' ? is_digit(source_peek(source, ahead + length + 1))
                                   : next == '"' || ends_field(source, ahead + length));
}

static bool at_comment(struct source *source) {
    size_t quote = source_peek(source, 0) == '"';
    return source_peek(source, quote) == '#' && !at_spreadsheet_error(source, quote + 1);
}

static void skip_rest_of_line(struct source *source) {
    while (!ends_line(source_peek(source, 0))) {
        source_skip_character(source);
    }
}

static void skip_space_in_brackets(struct source *source) {
    source_skip_blanks(source);
    while (source_skip_line_end(source)) {
        source_skip_blanks(source);
        if (at_comment(source)) {
            skip_rest_of_line(source);
        }
    }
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
                   source_fail(source, start, "found an empty cell, expected a number");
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

static bool skip_gap(struct fields *fields) {
    if (fields->bracketed) {
        skip_space_in_brackets(fields->source);
    } else {
        source_skip_blanks(fields->source);
    }
    return is_punctuation(source_peek(fields->source, 0));
}

bool fields_more(struct fields *fields) {
    struct source *source = fields->source;
    struct text_place place = source->place;
    uint8_t separator = source_peek(source, 0) == '\t' ? '\t' : ' ';
    if (skip_gap(fields)) {
        place = source->place;
        separator = *source->at;
        source_skip(source, 1);
        skip_gap(fields);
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
    return check_separator(fields, separator, place);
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

bool fields_next_line(struct fields *fields, uint64_t *blank_line) {
    struct source *source = fields->source;
    *blank_line = 0;
    do {
        bool whole_line = source->place.column == 1;
        source_skip_blanks(source);
        if (at_comment(source)) {
            skip_rest_of_line(source);
        } else if (!skip_empty_cells(source)) {
            return false;
        } else if (!ends_line(source_peek(source, 0))) {
            return source->report.fault == TEXT_FINE;
        } else if (whole_line && *blank_line == 0) {
            *blank_line = source->place.line;
        }
    } while (source_skip_line_end(source));
    return false;
}
