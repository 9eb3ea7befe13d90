// Cells of text into a row, whatever the file around them.
#include "bench/formats/internal.h"

#include "bench/results/caveat.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HASH_DIGITS = 16 };

// A cell without the blanks around it.
struct word {
    const char *text;
    size_t length;
};

static struct word trim(const char *text) {
    struct word word = {text + strspn(text, " \t"), 0};
    word.length = strlen(word.text);
    while (word.length > 0 && strchr(" \t", word.text[word.length - 1]) != NULL) {
        word.length--;
    }
    return word;
}

static bool word_is(struct word word, const char *name) {
    return strlen(name) == word.length && strncasecmp(word.text, name, word.length) == 0;
}

// As R, pandas and databases write an empty cell.
static bool is_unknown(struct word word) {
    return word.length == 0 || word_is(word, "NA") || word_is(word, "NaN") ||
           word_is(word, "N/A") || word_is(word, "null");
}

static const char *read_kind(struct word word, struct row *row) {
    row->kind = word_is(word, row_kind_name(KIND_PROCESS)) ? KIND_PROCESS : KIND_KERNEL;
    return word_is(word, row_kind_name(row->kind)) ? NULL : "is neither kernel nor process";
}

static const char *read_status(struct word word, struct row *row) {
    for (enum row_status status = ROW_OK; status <= ROW_UNVERIFIED; status++) {
        if (word_is(word, row_status_name(status))) {
            row->status = status;
            return NULL;
        }
    }
    return "is none of ok, wrong, crashed, timeout, skipped and unverified";
}

static const char *read_hash(struct word word, struct arena **arena, const char **hash) {
    if (word.length != HASH_DIGITS || strspn(word.text, "0123456789abcdefABCDEF") != HASH_DIGITS) {
        return "is not 16 hex digits; if a spreadsheet took it for a number, use the original "
               "file, or import this column as text";
    }
    char lower[HASH_DIGITS + 1] = "";
    for (size_t i = 0; i < HASH_DIGITS; i++) {
        lower[i] = (char)(word.text[i] | ('a' - 'A')); // digits have that bit already
    }
    *hash = arena_text(arena, lower);
    return NULL;
}

static const char *read_samples(const char *text, struct row_reader *reader) {
    // A list is text to a spreadsheet, so it keeps its points while the other cells get commas.
    struct decimal_marks marks = {.comma_expected = reader->marks.comma_expected};
    for (size_t count = 1; *text != '\0'; count++) {
        double *samples =
            array_grow(reader->samples, &reader->sample_capacity, count, sizeof *samples);
        reader->current.row.samples_ns = reader->samples = samples;
        reader->current.row.sample_count = count;
        size_t length = strcspn(text, " \t");
        const char *fault = number_read_real(text, length, &marks, &samples[count - 1]);
        if (fault != NULL) {
            return fault;
        }
        text += length + strspn(text + length, " \t");
    }
    return NULL;
}

static const char *read_real(struct word word, bool is_signed, struct decimal_marks *marks,
                             double *value) {
    size_t sign = is_signed && word.text[0] == '-';
    const char *fault = number_read_real(word.text + sign, word.length - sign, marks, value);
    *value = sign ? -*value : *value;
    return fault;
}

// Returns NULL, or what is wrong with the text.
static const char *read_cell(struct row_reader *reader, const struct column *column,
                             const char *text) {
    void *place = column_place(column, &reader->current.row);
    if (column->type == COLUMN_TEXT) {
        *(const char **)place = text;
        return NULL;
    }
    struct word word = trim(text);
    if (column->type == COLUMN_KIND || column->type == COLUMN_STATUS) {
        return (column->type == COLUMN_KIND ? read_kind : read_status)(word, &reader->current.row);
    }
    if (is_unknown(word)) {
        return NULL;
    }
    switch (column->type) {
    case COLUMN_HASH:
        return read_hash(word, &reader->report->arena, place);
    case COLUMN_COUNT:
        return number_read_count(word.text, word.length, place);
    case COLUMN_REAL:
        return read_real(word, column->flags & COLUMN_SIGNED, &reader->marks, place);
    default:
        return read_samples(word.text, reader);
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
    if (format > STORED_FORMAT) {
        return reader_refuse(reader,
                             "the file has format %g, which is newer than format %d that this "
                             "bench reads; use a newer bench",
                             format, STORED_FORMAT);
    }
    return format == STORED_FORMAT || reader_refuse(reader, "%s must be the number %d",
                                                    reader->schema.format_name, STORED_FORMAT);
}

bool reader_find_extra(struct row_reader *reader, const char *name, size_t *index) {
    struct report *report = reader->report;
    for (*index = 0; *index < report->extra_count; ++*index) {
        if (strcasecmp(report->extra_names[*index], name) == 0) {
            return true;
        }
    }
    if (report->extra_count == MAX_EXTRA_COLUMNS) {
        return reader_refuse(reader, "there are more than %d unknown columns, the limit",
                             MAX_EXTRA_COLUMNS);
    }
    report->extra_names = xcheck(reallocarray(report->extra_names, *index + 1, sizeof(char *)));
    report->extra_names[report->extra_count++] = arena_text(&report->arena, name);
    return true;
}

void reader_begin_row(struct row_reader *reader) {
    reader->current = stored_row_blank();
    reader->current.row.extras = reader->extras;
}

bool reader_set_cell(struct row_reader *reader, const struct column *column, const char *text) {
    struct decimal_marks marks = reader->marks;
    const char *fault = read_cell(reader, column, text);
    if (!(column->flags & COLUMN_ADDED)) {
        return fault == NULL || reader_refuse(reader, "%s \"%.60s\" %s", column->name, text, fault);
    }
    // The column may be a user's own, so it says nothing of the file's decimal mark, and what would
    // not be written back as the same value is kept as text.
    reader->marks = marks;
    const void *value = column_value(column, &reader->current.row);
    if (fault == NULL &&
        (column->type != COLUMN_REAL || number_survives_writing(*(const double *)value))) {
        return true;
    }
    columns_clear(column, 1, &reader->current.row);
    return reader_set_extra(reader, column->name, text);
}

bool reader_set_extra(struct row_reader *reader, const char *name, const char *text) {
    size_t index = 0;
    if (!reader_find_extra(reader, name, &index)) {
        return false;
    }
    while (reader->current.row.extra_count <= index) {
        reader->extras[reader->current.row.extra_count++] = "";
    }
    reader->extras[index] = text;
    return true;
}

bool reader_end_row(struct row_reader *reader) {
    struct row *row = &reader->current.row;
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
