#include "gen/text/table/table.h"

// The start of a line is enough to tell its separator.
enum { SEPARATOR_SAMPLE_BYTES = 4096 };

size_t line_end(struct source *source, size_t at, size_t limit) {
    while (at < limit && !ends_line(source_peek(source, at))) {
        at++;
    }
    return at;
}

// With tabs as the separator, only the other blanks are padding.
static size_t skip_padding(struct source *source, size_t at, uint8_t separator) {
    for (;;) {
        struct character next = source_character(source, at);
        if (!is_blank(next) || (next.code == '\t' && separator == '\t')) {
            return at;
        }
        at += next.length;
    }
}

bool line_is_void(struct source *source, size_t at) {
    at = skip_padding(source, at, ' ');
    if (is_comment(source, at)) {
        return true;
    }
    for (;; at = skip_padding(source, at + 1, ' ')) {
        int byte = source_peek(source, at);
        if (byte == '"' && source_peek(source, at + 1) == '"') {
            at++;
        } else if (byte != ',' && byte != ';') {
            return ends_line(byte);
        }
    }
}

size_t line_field_length(struct source *source, size_t at, uint8_t separator) {
    size_t end = at;
    bool quoted = false;
    for (int byte; !ends_line(byte = source_peek(source, end));) {
        struct character next = source_character(source, end);
        bool ends = separator == 0     ? ends_field(source, end)
                    : separator == ' ' ? is_blank(next)
                                       : byte == separator;
        if (ends && !quoted) {
            break;
        }
        quoted ^= byte == '"' && source->at[at] == '"';
        end += next.length;
    }
    return end - at;
}

static struct line_field peek_field(struct source *source, size_t at, size_t end,
                                    uint8_t separator) {
    bool quoted = source_peek(source, at) == '"';
    struct line_field field = {FIELD_OTHER, at + quoted, end, quoted, -1};
    struct number number = number_scan(source, field.start, separator == ';');
    if (skip_padding(source, field.start + number.length + quoted, separator) >= end) {
        field.kind = number.length > 0 ? FIELD_NUMBER : FIELD_EMPTY;
        bool whole = number.length > 0 && !number.fraction && !number.negative;
        field.value = whole ? (int64_t)number.value : -1;
    } else if (is_missing_value(source, field.start) || source_peek(source, field.start) == '#') {
        field.kind = FIELD_MISSING;
    } else if (is_word(source, field.start)) {
        field.kind = FIELD_WORD;
    }
    return field;
}

static void add_field(struct line *line, struct line_field field, size_t index) {
    if (field.kind == FIELD_EMPTY) {
        line->empty += line->fields == 0;
        return;
    }
    index -= line->empty;
    if (index < LINE_KEPT_FIELDS) {
        line->first[index] = field;
    }
    line->fields = index + 1;
    line->numbers += field.kind == FIELD_NUMBER;
    line->words += field.kind == FIELD_WORD;
    line->cells += field.kind == FIELD_MISSING || (field.value >= 0 && field.value <= UINT8_MAX);
    line->run = field.value < 0 ? 0 : field.value == line->last + 1 ? line->run + 1 : 1;
    line->last = field.value;
}

// Whether two names differ only in one character, which goes up by one.
static bool are_series(const struct source *source, const struct line_field names[2]) {
    size_t length = names[0].end - names[0].start, changes = 0;
    if (names[1].end - names[1].start != length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        int step = source->at[names[1].start + i] - source->at[names[0].start + i];
        changes += step == 0 ? 0 : step == 1 ? 1 : 2;
    }
    return changes == 1;
}

static struct line split(struct source *source, size_t at, uint8_t separator, size_t enough) {
    struct line line = {.start = at, .separator = separator};
    line.indented = is_blank(source_character(source, at));
    for (size_t index = 0;; index++) {
        at = skip_padding(source, at, separator);
        size_t end = at + line_field_length(source, at, separator);
        add_field(&line, peek_field(source, at, end, separator), index);
        bool is_row = line.first[0].kind == FIELD_NUMBER && line.run < line.fields &&
                      line.cells > 0 && line.words == 0 && line.empty == 0;
        if (ends_line(source_peek(source, end)) || (is_row && line.fields >= enough)) {
            line.starts_series[0] = are_series(source, &line.first[0]);
            line.starts_series[1] = are_series(source, &line.first[1]);
            return line;
        }
        at = separator == ' ' ? end : end + 1;
    }
}

struct line line_at(struct source *source, size_t at, size_t enough) {
    size_t semicolons = 0, commas = 0, tabs = 0, spaces = 0;
    bool quoted = false;
    for (size_t i = at, end = line_end(source, at, at + SEPARATOR_SAMPLE_BYTES); i < end; i++) {
        int byte = source->at[i];
        if (byte < ' ' && byte != '\t') {
            return (struct line){0}; // binary data, which the reader will refuse
        }
        quoted ^= byte == '"';
        semicolons += !quoted && byte == ';';
        commas += !quoted && byte == ',';
        tabs += !quoted && byte == '\t';
        spaces += byte == ' ' || byte >= 0x80;
    }
    if (semicolons > 0 || (commas > 0 && commas >= tabs)) {
        return split(source, at, semicolons > 0 ? ';' : ',', enough);
    }
    // A name may hold spaces between its tabs, but a row of numbers may mix the two.
    struct line line = split(source, at, ' ', enough);
    return tabs == 0 || (spaces > 0 && line.numbers == line.fields)
               ? line
               : split(source, at, '\t', enough);
}

struct line line_peek(struct source *source, size_t at, size_t enough) {
    while (source_peek(source, at) != SOURCE_END && line_is_void(source, at)) {
        at = line_end(source, at, SIZE_MAX) + 1;
    }
    return line_at(source, at, enough);
}
