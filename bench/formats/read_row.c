// Cells of text into a row, whatever the file around them.
#include "bench/formats/internal.h"

#include "bench/base/text.h"
#include "bench/results/caveat.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HASH_DIGITS = 16 };

// As R, pandas and databases write an empty cell.
static bool is_unknown(const char *word) {
    return word[0] == '\0' || strcasecmp(word, "NA") == 0 || strcasecmp(word, "NaN") == 0 ||
           strcasecmp(word, "N/A") == 0 || strcasecmp(word, "null") == 0;
}

// These return NULL, or what is wrong with the text.

static const char *read_word(const char *word, const char *const *words, struct arena **arena,
                             unsigned *value) {
    struct phrase fault = {0};
    for (unsigned i = 0; words[i] != NULL; i++) {
        if (strcasecmp(word, words[i]) == 0) {
            *value = i;
            return NULL;
        }
        phrase_add(&fault, "%s %s", i == 0 ? "is none of" : ",", words[i]);
    }
    return arena_text(arena, fault.text);
}

static const char *read_hash(char *word, const char **hash) {
    *hash = word;
    size_t digits = 0;
    for (; isxdigit((unsigned char)word[digits]); digits++) {
        word[digits] = (char)tolower(word[digits]);
    }
    return digits == HASH_DIGITS && word[digits] == '\0'
               ? NULL
               : "is not 16 hex digits; if a spreadsheet took it for a number, use the original "
                 "file, or import this column as text";
}

static const char *read_samples(char *list, struct row_reader *reader) {
    // A list is text to a spreadsheet, so it keeps its points while the other cells get commas.
    struct decimal_marks marks = {.comma_expected = reader->marks.comma_expected};
    struct row *row = &reader->current.change.row;
    double *samples = arena_allocate(&reader->cells, strlen(list) / 2 + 1, sizeof *samples);
    const char *fault = NULL;
    row->samples_ns = samples;
    row->sample_count = 0;
    for (char *word; fault == NULL && (word = strtok_r(list, " \t", &list)) != NULL;) {
        fault = number_read_real(word, &marks, &samples[row->sample_count++]);
    }
    return fault;
}

static const char *read_real(char *word, bool is_signed, struct decimal_marks *marks,
                             double *value) {
    bool is_negative = is_signed && word[0] == '-';
    const char *fault = number_read_real(word + is_negative, marks, value);
    *value = is_negative ? -*value : *value;
    return fault;
}

// A copy without the blanks around it.
static char *trim(const char *text, struct arena **arena) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && isblank((unsigned char)text[length - 1])) {
        length--;
    }
    return memcpy(arena_allocate(arena, length + 1, 1), text, length);
}

static const char *read_cell(struct row_reader *reader, const struct column *column,
                             const char *text) {
    void *place = column_place(column, &reader->current.change.row);
    if (column->type == COLUMN_TEXT) {
        *(const char **)place = arena_text(&reader->cells, text);
        return NULL;
    }
    char *word = trim(text, &reader->cells);
    if (is_unknown(word) && !(column->type == COLUMN_WORD && column->flags & COLUMN_REQUIRED)) {
        return NULL;
    }
    switch (column->type) {
    case COLUMN_WORD:
        return read_word(word, column->words, &reader->cells, place);
    case COLUMN_HASH:
        return read_hash(word, place);
    case COLUMN_COUNT:
        return number_read_count(word, place);
    case COLUMN_REAL:
        return read_real(word, column->flags & COLUMN_SIGNED, &reader->marks, place);
    default:
        return read_samples(word, reader);
    }
}

bool reader_refuse(const struct row_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = xvasprintf(format, arguments);
    va_end(arguments);
    fail_with(reader->failure, OUTCOME_BAD_INPUT, "%s%s: %s", reader->name, reader->place, reason);
    free(reason);
    return false;
}

bool reader_expect(struct row_reader *reader, bool is_comparison) {
    reader->schema = schema_make(is_comparison, NULL, 0);
    return !is_comparison || reader->comparison != NULL ||
           reader_refuse(reader,
                         "this is a comparison, as `compare` and `gate` write, not a report; give "
                         "a file that `bench run` wrote, or show this one with `bench report`");
}

bool reader_check_format(const struct row_reader *reader, double format) {
    return format == STORED_FORMAT ||
           reader_refuse(reader, "the file has %s %g, but this bench reads only %d; %s",
                         reader->schema.format_name, format, STORED_FORMAT,
                         format > STORED_FORMAT ? "a newer format needs a newer bench"
                                                : "that number is missing, or is in quotes");
}

bool reader_find_extra(struct row_reader *reader, struct field *field) {
    struct report *report = reader->report;
    for (field->extra = 0; field->extra < report->extra_count; field->extra++) {
        if (strcasecmp(report->extra_names[field->extra], field->name) == 0) {
            return true;
        }
    }
    if (report->extra_count == MAX_EXTRA_COLUMNS) {
        return reader_refuse(reader, "there are more than %d unknown columns, the limit",
                             MAX_EXTRA_COLUMNS);
    }
    report->extra_names =
        xcheck(reallocarray(report->extra_names, field->extra + 1, sizeof(char *)));
    report->extra_names[report->extra_count++] = arena_text(&report->arena, field->name);
    return true;
}

static bool set_extra(struct row_reader *reader, struct field field, const char *text) {
    if (field.extra == SIZE_MAX && !reader_find_extra(reader, &field)) {
        return false;
    }
    while (reader->current.change.row.extra_count <= field.extra) {
        reader->extras[reader->current.change.row.extra_count++] = "";
    }
    reader->extras[field.extra] = arena_text(&reader->cells, text);
    return true;
}

bool reader_set_cell(struct row_reader *reader, struct field field, const char *text) {
    const struct column *column = field.column;
    if (column == NULL) {
        return set_extra(reader, field, text);
    }
    struct decimal_marks marks = reader->marks;
    const char *fault = read_cell(reader, column, text);
    if (!(column->flags & COLUMN_ADDED)) {
        return fault == NULL || reader_refuse(reader, "%s \"%.60s\" %s", column->name, text, fault);
    }
    // The column may be a user's own, so it says nothing of the file's decimal mark, and what would
    // not be written back as the same value is kept as text.
    reader->marks = marks;
    const void *value = column_value(column, &reader->current.change.row);
    if (fault == NULL &&
        (column->type != COLUMN_REAL || number_survives_writing(*(const double *)value))) {
        return true;
    }
    columns_clear(column, 1, &reader->current.change.row);
    return set_extra(reader, field, text);
}

bool reader_end_row(struct row_reader *reader) {
    struct row *row = &reader->current.change.row;
    if (row->variant[0] == '\0') {
        return reader_refuse(reader, "the row names no variant");
    }
    if (reader->schema.is_comparison) {
        return reader_add_change(reader);
    }
    if (row_is_measured(row) && row->problem[0] != '\0' && row->input_hash[0] == '\0') {
        return reader_refuse(reader, "input_hash is empty, so what was measured is not known");
    }
    row_restore_caveats(row);
    report_add(reader->report, row);
    return true;
}
