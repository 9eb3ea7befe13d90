#include "bench/formats/cell.h"

#include "bench/base/memory.h"
#include "bench/results/caveat.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HASH_DIGITS = 16 };

void cell_write(const struct column *column, const struct row *row, struct buffer *out) {
    const void *value = column_value(column, row);
    switch (column->type) {
    case COLUMN_TEXT:
    case COLUMN_HASH:
        buffer_puts(out, *(const char *const *)value);
        break;
    case COLUMN_COUNT:
        if (*(const int64_t *)value != UNKNOWN_COUNT) {
            buffer_printf(out, "%" PRId64, *(const int64_t *)value);
        }
        break;
    case COLUMN_REAL:
        if (column->flags & COLUMN_EXACT) {
            number_write_exact(out, *(const double *)value);
        } else {
            number_write(out, *(const double *)value);
        }
        break;
    case COLUMN_KIND:
        buffer_puts(out, row_kind_name(row->kind));
        break;
    case COLUMN_STATUS:
        buffer_puts(out, row_status_name(row->status));
        break;
    case COLUMN_SAMPLES:
        for (size_t i = 0; i < row->sample_count; i++) {
            buffer_puts(out, i > 0 ? " " : "");
            number_write(out, row->samples_ns[i]);
        }
        break;
    }
}

static void write_key_part(const char *label, const char *text, struct buffer *name) {
    if (text[0] != '\0') {
        buffer_printf(name, "/%s%s", label, text);
    }
}

static void write_key_count(const char *label, int64_t count, struct buffer *name) {
    if (count != UNKNOWN_COUNT) {
        buffer_printf(name, "/%s%" PRId64, label, count);
    }
}

void cell_write_key(const struct row *row, struct buffer *name) {
    buffer_puts(name, row->problem[0] != '\0' ? row->problem : row->variant);
    if (row->problem[0] != '\0') {
        write_key_part("", row->variant, name);
        write_key_part("", row->isa, name);
        write_key_part("", row->shape, name);
        write_key_count("n:", row->n, name);
        write_key_count("m:", row->m, name);
        buffer_puts(name, isfinite(row->density) ? "/density:" : "");
        number_write_exact(name, row->density);
        write_key_count("batch:", row->batch, name);
        write_key_count("seed:", row->seed, name);
        write_key_part("input_hash:", row->input_hash, name);
        write_key_count("threads:", row->threads, name);
    }
    buffer_puts(name, row->kind == KIND_PROCESS ? "/process" : "");
}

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

static const char NO_MEMORY[] = "";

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
    return *hash != NULL ? NULL : NO_MEMORY;
}

static const char *read_samples(const char *text, struct row_reader *reader) {
    // A list is text to a spreadsheet, so it keeps its points while the other cells get commas.
    struct marks marks = {.comma_expected = reader->marks.comma_expected};
    for (size_t count = 1; *text != '\0'; count++) {
        double *samples =
            array_grow(reader->samples, &reader->sample_capacity, count, sizeof *samples);
        if (samples == NULL) {
            return NO_MEMORY;
        }
        reader->record.row.samples_ns = reader->samples = samples;
        reader->record.row.sample_count = count;
        size_t length = strcspn(text, " \t");
        const char *fault = number_read_real(text, length, &marks, &samples[count - 1]);
        if (fault != NULL) {
            return fault;
        }
        text += length + strspn(text + length, " \t");
    }
    return NULL;
}

static const char *read_real(struct word word, bool is_signed, struct marks *marks, double *value) {
    size_t sign = is_signed && word.text[0] == '-';
    const char *fault = number_read_real(word.text + sign, word.length - sign, marks, value);
    *value = sign ? -*value : *value;
    return fault;
}

// Returns NULL, NO_MEMORY or what is wrong with the text.
static const char *read_cell(struct row_reader *reader, const struct column *column,
                             const char *text) {
    void *place = column_place(column, &reader->record.row);
    if (column->type == COLUMN_TEXT) {
        *(const char **)place = text;
        return NULL;
    }
    struct word word = trim(text);
    if (column->type == COLUMN_KIND || column->type == COLUMN_STATUS) {
        return (column->type == COLUMN_KIND ? read_kind : read_status)(word, &reader->record.row);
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

bool row_reader_expect(struct row_reader *reader, bool is_comparison, struct failure *failure) {
    reader->schema = schema_make(is_comparison, NULL, 0);
    return !is_comparison || reader->comparison != NULL ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "%s: this is a comparison, as `compare` and `gate` write, not a report; give "
                     "a file that `bench run` wrote, or show this one with `bench report`",
                     reader->name);
}

bool row_reader_check_format(const struct row_reader *reader, int64_t format,
                             struct failure *failure) {
    const char *place = buffer_text(&reader->place);
    if (format > STORED_FORMAT) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s: the file has format %" PRId64 ", which is newer than format %d "
                         "that this bench reads; use a newer bench",
                         place, format, STORED_FORMAT);
    }
    return format == STORED_FORMAT ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s must be the number %d", place,
                     reader->schema.format_name, STORED_FORMAT);
}

void row_reader_begin(struct row_reader *reader) {
    reader->record = record_blank();
    reader->record.row.extras = reader->extras;
}

// The column may be a user's own, so it says nothing of the file's decimal mark, and what would not
// be written back as the same value is kept as text.
static bool set_added(struct row_reader *reader, const struct column *column, const char *text,
                      struct failure *failure) {
    struct marks marks = reader->marks;
    bool fits = read_cell(reader, column, text) == NULL;
    reader->marks = marks;
    if (fits && column->type == COLUMN_REAL) {
        fits = number_survives_writing(*(const double *)column_value(column, &reader->record.row));
    }
    size_t index = 0;
    if (!fits) {
        if (!report_extra_column(reader->report, column->name, &index, failure)) {
            return false;
        }
        columns_clear(column, 1, &reader->record.row);
        row_reader_set_extra(reader, index, text);
    }
    return true;
}

bool row_reader_set(struct row_reader *reader, const struct column *column, const char *text,
                    struct failure *failure) {
    if (column->flags & COLUMN_ADDED) {
        return set_added(reader, column, text, failure);
    }
    const char *fault = read_cell(reader, column, text);
    if (fault == NO_MEMORY) {
        return fail_out_of_memory(failure);
    }
    return fault == NULL || fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s \"%.60s\" %s",
                                      buffer_text(&reader->place), column->name, text, fault);
}

void row_reader_set_extra(struct row_reader *reader, size_t index, const char *text) {
    while (reader->record.row.extra_count <= index) {
        reader->extras[reader->record.row.extra_count++] = "";
    }
    reader->extras[index] = text;
}

bool row_reader_end(struct row_reader *reader, struct failure *failure) {
    struct row *row = &reader->record.row;
    const char *place = buffer_text(&reader->place);
    if (row->variant[0] == '\0') {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: the row names no variant", place);
    }
    if (reader->schema.is_comparison) {
        return record_add_change(&reader->record, place, reader->comparison, failure);
    }
    if (row_is_measured(row) && row->problem[0] != '\0' && row->input_hash[0] == '\0') {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s: input_hash is empty, so what was measured is not known", place);
    }
    row_restore_caveats(row);
    report_add(reader->report, row);
    return true;
}

bool report_extra_column(struct report *report, const char *name, size_t *index,
                         struct failure *failure) {
    for (*index = 0; *index < report->extra_count; ++*index) {
        if (strcasecmp(report->extra_names[*index], name) == 0) {
            return true;
        }
    }
    if (report->extra_count == MAX_EXTRA_COLUMNS) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "there are more than %d unknown columns, the limit", MAX_EXTRA_COLUMNS);
    }
    const char **names = reallocarray(report->extra_names, *index + 1, sizeof *names);
    if (names == NULL) {
        return fail_out_of_memory(failure);
    }
    report->extra_names = names;
    names[*index] = arena_text(&report->arena, name);
    report->extra_count += names[*index] != NULL;
    return names[*index] != NULL || fail_out_of_memory(failure);
}
