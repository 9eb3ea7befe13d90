#include "bench/formats/readers.h"

#include "bench/formats/csv_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const size_t NOWHERE = SIZE_MAX;

// What one place of the header stands for.
struct field {
    const struct column *column;
    size_t extra; // or NOWHERE
};

struct csv_reader {
    struct row_reader *rows;
    struct field *fields; // NULL before the header
    size_t field_count, needed_cells;
    size_t format_at, rows_at;
    size_t rows_read;
    int64_t rows_promised; // a sweep that was killed left running totals, so the largest counts
};

static bool check_row_count(const struct csv_reader *reader, struct failure *failure) {
    if (reader->rows_promised == UNKNOWN_COUNT ||
        (uint64_t)reader->rows_promised == reader->rows_read) {
        return true;
    }
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "%s: %s: it has %zu of %" PRId64 " rows. If it was edited on purpose, delete "
                     "its `rows` column",
                     reader->rows->name,
                     reader->rows_read < (uint64_t)reader->rows_promised
                         ? "the file is cut off"
                         : "the file has more rows than were written",
                     reader->rows_read, reader->rows_promised);
}

static bool read_field(struct csv_reader *reader, const struct csv_record *header, size_t at,
                       struct failure *failure) {
    const char *name = header->cells[at];
    for (size_t i = 0; i < at && name[0] != '\0'; i++) {
        if (strcasecmp(header->cells[i], name) == 0) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s: two columns are named \"%.60s\"",
                             buffer_text(&reader->rows->place), name);
        }
    }
    struct field *field = &reader->fields[at];
    const struct schema *schema = &reader->rows->schema;
    *field = (struct field){schema_find(schema, name), NOWHERE};
    reader->format_at = strcasecmp(name, schema->format_name) == 0 ? at : reader->format_at;
    reader->rows_at = strcasecmp(name, ROWS_COLUMN) == 0 ? at : reader->rows_at;
    if (field->column != NULL || at == reader->format_at || at == reader->rows_at) {
        bool may_be_dropped = field->column != NULL && field->column->flags & COLUMN_ADDED;
        reader->needed_cells = may_be_dropped ? reader->needed_cells : at + 1;
        return true;
    }
    return name[0] == '\0' ||
           report_extra_column(reader->rows->report, name, &field->extra, failure);
}

// A second header starts another report, as after `cat a.csv b.csv`.
static bool read_header(struct csv_reader *reader, const struct csv_record *header,
                        struct failure *failure) {
    if (!header->terminated) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: the file is cut off in its header",
                         buffer_text(&reader->rows->place));
    }
    bool is_comparison = false;
    for (size_t at = 0; at < header->count; at++) {
        is_comparison |= strcasecmp(header->cells[at], COMPARISON_COLUMN) == 0;
    }
    if (!check_row_count(reader, failure) ||
        !row_reader_expect(reader->rows, is_comparison, failure)) {
        return false;
    }
    free(reader->fields);
    reader->fields = calloc(header->count + 1, sizeof *reader->fields);
    if (reader->fields == NULL) {
        return fail_out_of_memory(failure);
    }
    reader->field_count = header->count;
    reader->format_at = reader->rows_at = NOWHERE;
    reader->rows_read = 0;
    reader->rows_promised = UNKNOWN_COUNT;
    for (size_t at = 0; at < header->count; at++) {
        if (!read_field(reader, header, at, failure)) {
            return false;
        }
    }
    return reader->format_at != NOWHERE ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: the header has no `format` column",
                     buffer_text(&reader->rows->place));
}

static bool check_columns(const struct csv_reader *reader, struct failure *failure) {
    for (size_t i = 0; i < reader->rows->schema.count; i++) {
        const struct column *column = reader->rows->schema.columns[i];
        bool found = !(column->flags & COLUMN_REQUIRED);
        for (size_t at = 0; !found && at < reader->field_count; at++) {
            found = reader->fields[at].column == column;
        }
        if (!found) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s: the file has no `%s` column",
                             reader->rows->name, column->name);
        }
    }
    return true;
}

// Every run records its command, so a file that ends just where that would start was cut there.
static bool ends_before_command(const struct csv_reader *reader, const struct csv_record *record) {
    size_t last = reader->field_count - 1;
    return !record->terminated && record->count == reader->field_count &&
           reader->fields[last].column != NULL &&
           strcmp(reader->fields[last].column->name, "command") == 0 &&
           record->cells[last][0] == '\0' && record->cells[last - 1][0] != '\0';
}

// Spreadsheets add empty cells at the end of a line, or drop them.
static bool check_width(const struct csv_reader *reader, const struct csv_record *record,
                        struct failure *failure) {
    size_t count = record->count - ends_before_command(reader, record);
    while (count > reader->field_count && record->cells[count - 1][0] == '\0') {
        count--;
    }
    size_t least = record->terminated ? reader->needed_cells : reader->field_count;
    if (count >= least && count <= reader->field_count) {
        return true;
    }
    return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %sthe row has %zu cells, the header %zu",
                     buffer_text(&reader->rows->place),
                     count < least && !record->terminated ? "the file is cut off: " : "", count,
                     reader->field_count);
}

static bool read_count(const struct csv_reader *reader, const char *column, const char *text,
                       int64_t *count, struct failure *failure) {
    const char *fault = number_read_count(text, strlen(text), count);
    return fault == NULL || fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s \"%.60s\" %s",
                                      buffer_text(&reader->rows->place), column, text, fault);
}

// The format comes first, since a newer one explains any other surprise.
static bool read_framing(struct csv_reader *reader, const struct csv_record *record,
                         struct failure *failure) {
    int64_t format = 0;
    int64_t rows = UNKNOWN_COUNT;
    bool read =
        check_width(reader, record, failure) &&
        read_count(reader, FORMAT_COLUMN, record->cells[reader->format_at], &format, failure) &&
        row_reader_check_format(reader->rows, format, failure) &&
        (reader->rows_read > 0 || check_columns(reader, failure)) &&
        (reader->rows_at == NOWHERE ||
         read_count(reader, ROWS_COLUMN, record->cells[reader->rows_at], &rows, failure));
    reader->rows_promised = rows > reader->rows_promised ? rows : reader->rows_promised;
    reader->rows_read++;
    return read;
}

// A column without a name, such as a data frame's index, is kept once it holds something.
static bool name_field(struct csv_reader *reader, size_t at, struct failure *failure) {
    size_t index = 0;
    bool taken = true;
    for (size_t number = at + 1; taken; number++) {
        char name[32];
        snprintf(name, sizeof name, "unnamed_%zu", number);
        if (!report_extra_column(reader->rows->report, name, &index, failure)) {
            return false;
        }
        taken = false;
        for (size_t i = 0; i < reader->field_count; i++) {
            taken |= reader->fields[i].extra == index;
        }
    }
    reader->fields[at].extra = index;
    return true;
}

static bool read_cell(struct csv_reader *reader, size_t at, const char *text,
                      struct failure *failure) {
    struct field *field = &reader->fields[at];
    if (field->column != NULL) {
        return row_reader_set(reader->rows, field->column, text, failure);
    }
    if (text[0] == '\0' || at == reader->format_at || at == reader->rows_at) {
        return true;
    }
    if (field->extra == NOWHERE && !name_field(reader, at, failure)) {
        return false;
    }
    row_reader_set_extra(reader->rows, field->extra, text);
    return true;
}

static bool read_record(void *state, const struct csv_record *record, struct failure *failure) {
    struct csv_reader *reader = state;
    buffer_truncate(&reader->rows->place, 0);
    buffer_printf(&reader->rows->place, "%s:%zu", reader->rows->name, record->line);
    const char *format = reader->format_at < record->count ? record->cells[reader->format_at] : "";
    if (reader->fields == NULL || strcasecmp(format, FORMAT_COLUMN) == 0 ||
        strcasecmp(format, COMPARISON_COLUMN) == 0) {
        return read_header(reader, record, failure);
    }
    bool read = read_framing(reader, record, failure);
    row_reader_begin(reader->rows);
    for (size_t at = 0; read && at < record->count && at < reader->field_count; at++) {
        read = read_cell(reader, at, record->cells[at], failure);
    }
    return read && row_reader_end(reader->rows, failure);
}

bool read_csv(struct row_reader *rows, const char *text, struct failure *failure) {
    struct csv_source source = {.name = rows->name, .text = text};
    if (!csv_find_header(&source, (const char *const[]){FORMAT_COLUMN, COMPARISON_COLUMN, NULL})) {
        return fail_with(
            failure, OUTCOME_BAD_INPUT,
            "%s: this is not a report: expected bench's CSV, whose header has a "
            "`format` column, or Google Benchmark's JSON (--benchmark_out_format=json)",
            rows->name);
    }
    struct csv_reader reader = {.rows = rows, .rows_promised = UNKNOWN_COUNT};
    rows->marks.comma_expected = source.delimiter == ';';
    bool read =
        csv_text_parse(&source, read_record, &reader, failure) && check_row_count(&reader, failure);
    free(reader.fields);
    return read;
}
