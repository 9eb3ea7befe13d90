// The CSV of a report or a comparison, also as a spreadsheet saves it.
#include "bench/formats/internal.h"

#include <csv.h>
#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { MAX_TITLE_LINES = 20, MAX_CELLS = 1024, PARSER_BLOCK_BYTES = 1 << 16 };
static const size_t NOWHERE = SIZE_MAX;

struct csv_reader {
    struct row_reader *rows;
    bool ok;
    size_t line; // of the file, from 1

    // The cells that the parser has given since the last line that it ended.
    struct arena *texts;
    char *cells[MAX_CELLS];
    size_t cell_count, first_line;
    bool has_text;
    bool terminated; // by a line end, rather than by the end of the file

    struct field fields[MAX_CELLS];
    size_t field_count, needed_cells;
    size_t format_at, rows_at;
    int64_t rows_read;
    int64_t rows_promised; // a sweep that was killed left running totals, so the largest counts
};

static bool check_row_count(const struct csv_reader *reader) {
    return reader->rows_promised == UNKNOWN_COUNT || reader->rows_promised == reader->rows_read ||
           reader_refuse(reader->rows,
                         "the file is cut off or edited: it has %" PRId64 " of %" PRId64
                         " rows. If it was edited on purpose, delete its `rows` column",
                         reader->rows_read, reader->rows_promised);
}

static bool read_field(struct csv_reader *reader, size_t at) {
    const char *name = reader->cells[at];
    for (size_t i = 0; i < at && name[0] != '\0'; i++) {
        if (strcasecmp(reader->cells[i], name) == 0) {
            return reader_refuse(reader->rows, "two columns are named \"%.60s\"", name);
        }
    }
    const struct schema *schema = &reader->rows->schema;
    reader->fields[at] = schema_find(schema, arena_text(&reader->rows->report->arena, name));
    const struct column *column = reader->fields[at].column;
    reader->format_at = strcasecmp(name, schema->format_name) == 0 ? at : reader->format_at;
    reader->rows_at = strcasecmp(name, ROWS_COLUMN) == 0 ? at : reader->rows_at;
    if (column != NULL || at == reader->format_at || at == reader->rows_at) {
        bool may_be_dropped = column != NULL && column->flags & COLUMN_ADDED;
        reader->needed_cells = may_be_dropped ? reader->needed_cells : at + 1;
        return true;
    }
    return name[0] == '\0' || reader_find_extra(reader->rows, &reader->fields[at]);
}

// A second header starts another report, as after `cat a.csv b.csv`.
static bool read_header(struct csv_reader *reader) {
    if (!reader->terminated) {
        return reader_refuse(reader->rows, "the file is cut off in its header");
    }
    bool is_comparison = false;
    for (size_t at = 0; at < reader->cell_count; at++) {
        is_comparison |= strcasecmp(reader->cells[at], COMPARISON_COLUMN) == 0;
    }
    bool read = check_row_count(reader) && reader_expect(reader->rows, is_comparison);
    reader->field_count = reader->cell_count;
    reader->format_at = reader->rows_at = NOWHERE;
    reader->rows_read = 0;
    reader->rows_promised = UNKNOWN_COUNT;
    for (size_t at = 0; read && at < reader->cell_count; at++) {
        read = read_field(reader, at);
    }
    return read && (reader->format_at != NOWHERE ||
                    reader_refuse(reader->rows, "the header has no `format` column"));
}

static bool check_columns(const struct csv_reader *reader) {
    for (size_t i = 0; i < reader->rows->schema.count; i++) {
        const struct column *column = reader->rows->schema.fields[i].column;
        bool found = !(column->flags & COLUMN_REQUIRED);
        for (size_t at = 0; !found && at < reader->field_count; at++) {
            found = reader->fields[at].column == column;
        }
        if (!found) {
            return reader_refuse(reader->rows, "the file has no `%s` column", column->name);
        }
    }
    return true;
}

// Every run records its command, so a file that ends just where that would start was cut there.
static bool ends_before_command(const struct csv_reader *reader) {
    size_t last = reader->field_count - 1;
    return !reader->terminated && reader->cell_count == reader->field_count &&
           reader->fields[last].column != NULL &&
           strcmp(reader->fields[last].column->name, "command") == 0 &&
           reader->cells[last][0] == '\0' && reader->cells[last - 1][0] != '\0';
}

// Spreadsheets add empty cells at the end of a line, or drop them.
static bool check_width(const struct csv_reader *reader) {
    size_t count = reader->cell_count - ends_before_command(reader);
    while (count > reader->field_count && reader->cells[count - 1][0] == '\0') {
        count--;
    }
    size_t least = reader->terminated ? reader->needed_cells : reader->field_count;
    return (count >= least && count <= reader->field_count) ||
           reader_refuse(reader->rows, "%sthe row has %zu cells, the header %zu",
                         count < least && !reader->terminated ? "the file is cut off: " : "", count,
                         reader->field_count);
}

static bool read_count(const struct csv_reader *reader, const char *name, size_t at,
                       int64_t *count) {
    char *text = reader->cells[at];
    const char *fault = number_read_count(text, count);
    return fault == NULL || reader_refuse(reader->rows, "%s \"%.60s\" %s", name, text, fault);
}

// A column without a name, such as a data frame's index, is kept once it holds something.
static void invent_name(struct csv_reader *reader, size_t at) {
    char name[32];
    bool taken = true;
    for (size_t number = at + 1; taken; number++) {
        snprintf(name, sizeof name, "unnamed_%zu", number);
        taken = false;
        for (size_t i = 0; i < reader->field_count; i++) {
            taken |= strcasecmp(reader->fields[i].name, name) == 0;
        }
    }
    reader->fields[at].name = arena_text(&reader->rows->report->arena, name);
}

static bool read_csv_cell(struct csv_reader *reader, size_t at) {
    const char *text = reader->cells[at];
    if ((text[0] == '\0' && reader->fields[at].column == NULL) || at == reader->format_at ||
        at == reader->rows_at) {
        return true;
    }
    if (reader->fields[at].name[0] == '\0') {
        invent_name(reader, at);
    }
    return reader_set_cell(reader->rows, reader->fields[at], text);
}

// The format is checked first, since a newer one explains any other surprise.
static bool read_csv_row(struct csv_reader *reader) {
    int64_t format = 0;
    int64_t rows = UNKNOWN_COUNT;
    bool read =
        check_width(reader) && read_count(reader, FORMAT_COLUMN, reader->format_at, &format) &&
        reader_check_format(reader->rows, (double)format) &&
        (reader->rows_read > 0 || check_columns(reader)) &&
        (reader->rows_at == NOWHERE || read_count(reader, ROWS_COLUMN, reader->rows_at, &rows));
    reader->rows_promised = rows > reader->rows_promised ? rows : reader->rows_promised;
    reader->rows_read++;
    reader_begin_row(reader->rows);
    for (size_t at = 0; read && at < reader->cell_count && at < reader->field_count; at++) {
        read = read_csv_cell(reader, at);
    }
    return read && reader_end_row(reader->rows);
}

static struct row_reader *at_line(const struct csv_reader *reader, size_t line) {
    snprintf(reader->rows->place, sizeof reader->rows->place, ":%zu", line);
    return reader->rows;
}

static bool read_line(struct csv_reader *reader) {
    struct row_reader *rows = at_line(reader, reader->first_line);
    if (reader->cell_count > MAX_CELLS) {
        return reader_refuse(rows, "more than %d cells, the limit", MAX_CELLS);
    }
    const char *format =
        reader->format_at < reader->cell_count ? reader->cells[reader->format_at] : "";
    bool is_header = reader->field_count == 0 || strcasecmp(format, FORMAT_COLUMN) == 0 ||
                     strcasecmp(format, COMPARISON_COLUMN) == 0;
    return is_header ? read_header(reader) : read_csv_row(reader);
}

// Keeps the cell without the apostrophes that guard it.
static void on_cell(void *bytes, size_t length, void *state) {
    struct csv_reader *reader = state;
    const char *text = bytes;
    char *end = arena_allocate(&reader->texts, length + 1, 1);
    reader->cells[MIN(reader->cell_count, MAX_CELLS - 1)] = end;
    reader->cell_count++;
    reader->has_text |= length > 0;
    for (const char *at = text; at < text + length; at++) {
        if (*at != '\'' || !csv_guards(text, at == text ? at : at + 1)) {
            *end++ = *at;
        }
    }
}

static void on_line_end(int terminator, void *state) {
    struct csv_reader *reader = state;
    reader->terminated = terminator != -1;
    reader->ok = reader->ok && (!reader->has_text || read_line(reader));
    arena_free(&reader->texts);
    reader->has_text = false;
    reader->cell_count = 0;
    reader->first_line = reader->line + 1;
}

// With its LF, CRLF or CR.
static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    length += text[length] == '\r';
    return length + (text[length] == '\n');
}

// The delimiter beside the cell of the first line that names the format; NUL if there is none.
static int find_delimiter(const char *line) {
    regex_t cell;
    regmatch_t parts[4] = {{.rm_eo = (regoff_t)strcspn(line, "\r\n")}};
    if (regcomp(&cell, "(^|[,;\t])[\" ]*(" FORMAT_COLUMN "|" COMPARISON_COLUMN ")[\" ]*([,;\t]|$)",
                REG_EXTENDED | REG_ICASE) != 0) {
        die_out_of_memory();
    }
    bool found = regexec(&cell, line, COUNT_OF(parts), parts, REG_STARTEND) == 0;
    regfree(&cell);
    regmatch_t beside = parts[3].rm_eo > parts[3].rm_so ? parts[3] : parts[1];
    return found && beside.rm_eo > beside.rm_so ? line[beside.rm_so] : '\0';
}

// Line by line, since libcsv does not count them.
static bool feed(struct csv_parser *parser, struct csv_reader *reader, const char *text) {
    for (reader->first_line = reader->line; reader->ok && *text != '\0'; reader->line++) {
        size_t length = line_length(text);
        if (csv_parse(parser, text, length, on_cell, on_line_end, reader) != length) {
            if (csv_error(parser) != CSV_EPARSE) {
                die_out_of_memory();
            }
            return reader_refuse(at_line(reader, reader->line),
                                 "a quotation mark is out of place; a cell that holds one must be "
                                 "quoted, with that mark doubled");
        }
        text += length;
    }
    if (reader->ok && csv_fini(parser, on_cell, on_line_end, reader) != 0) {
        return reader_refuse(at_line(reader, reader->first_line),
                             "the file is cut off inside a quoted cell");
    }
    return reader->ok;
}

static int is_space(unsigned char character) {
    return character == ' ';
}

bool read_csv(struct row_reader *rows, const char *text) {
    struct csv_reader reader = {
        .rows = rows, .ok = true, .line = 1, .rows_promised = UNKNOWN_COUNT};
    // A title, or Excel's "sep=;", may stand above the header.
    int delimiter = '\0';
    while ((delimiter = find_delimiter(text)) == '\0') {
        if (++reader.line > MAX_TITLE_LINES) {
            return reader_refuse(
                rows, "this is not a report: expected bench's CSV, whose header has a `format` "
                      "column, or Google Benchmark's JSON (--benchmark_out_format=json)");
        }
        text += line_length(text);
    }
    rows->marks.comma_expected = delimiter == ';';
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_space); // its own would swallow a tab between cells
    csv_set_blk_size(&parser, PARSER_BLOCK_BYTES);
    bool read = reader_check_utf8(rows, text, reader.line) && feed(&parser, &reader, text);
    arena_free(&reader.texts);
    csv_free(&parser);
    rows->place[0] = '\0';
    return read && check_row_count(&reader);
}
