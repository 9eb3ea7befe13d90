#include "bench/formats/csv_text.h"

#include "bench/base/escape.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_TITLE_LINES = 20, MAX_CELLS = 1024, PARSER_BLOCK_BYTES = 1 << 16 };

// Apostrophes are skipped too, so that text which only looks guarded is guarded and comes back.
static bool starts_like_formula(const char *text) {
    char first = text[strspn(text, "' ")];
    return first != '\0' && strchr("=+-@\t\r\n", first) != NULL;
}

static bool is_negative_number(const char *text) {
    return text[0] == '-' && text[1] != '\0' && text[1 + strspn(text + 1, "0123456789.")] == '\0';
}

void csv_text_write(struct buffer *out, const char *text) {
    struct buffer clean = {0};
    if (starts_like_formula(text) && !is_negative_number(text)) {
        buffer_putc(&clean, '\'');
    }
    escape_utf8(&clean, text);
    const char *rest = buffer_text(&clean);
    const char *quote = rest[strcspn(rest, "\",; \t\r\n")] != '\0' ? "\"" : "";
    buffer_puts(out, quote);
    for (; *rest != '\0'; rest++) {
        buffer_append(out, *rest == '"' ? "\"\"" : rest, *rest == '"' ? 2 : 1);
    }
    buffer_puts(out, quote);
    buffer_free_into(&clean, out);
}

// With its LF, CRLF or CR.
static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    length += text[length] == '\r';
    return length + (text[length] == '\n');
}

static bool is_delimiter(char character) {
    return character == ',' || character == ';' || character == '\t';
}

// The delimiter beside a cell of the first line that holds just `name`; NUL if there is none.
static char delimiter_beside(const char *line, const char *name) {
    char before = '\0';
    for (const char *cell = line;; cell++) {
        cell += strspn(cell, "\" ");
        if (strncasecmp(cell, name, strlen(name)) == 0) {
            const char *after = cell + strlen(name) + strspn(cell + strlen(name), "\" ");
            if (is_delimiter(*after)) {
                return *after;
            }
            if (strchr("\r\n", *after) != NULL) {
                return before;
            }
        }
        cell += strcspn(cell, ",;\t\r\n");
        before = *cell;
        if (!is_delimiter(before)) {
            return '\0';
        }
    }
}

bool csv_find_header(struct csv_source *source, const char *const *names) {
    for (source->first_line = 1; source->first_line <= MAX_TITLE_LINES; source->first_line++) {
        for (const char *const *name = names; *name != NULL; name++) {
            source->delimiter = delimiter_beside(source->text, *name);
            if (source->delimiter != '\0') {
                return true;
            }
        }
        source->text += line_length(source->text);
    }
    return false;
}

struct parse {
    const struct csv_source *source;
    csv_record_handler *handle;
    void *state;
    struct failure *failure;
    bool ok;
    size_t line, record_line;
    struct buffer cells; // each ends in NUL
    size_t count;
};

static void take_cell(void *bytes, size_t length, void *state) {
    struct parse *parse = state;
    buffer_append(&parse->cells, bytes, length);
    buffer_putc(&parse->cells, '\0');
    parse->count++;
}

static bool hand_over(struct parse *parse, bool terminated) {
    if (!buffer_check(&parse->cells, parse->failure)) {
        return false;
    }
    if (parse->cells.length == parse->count) {
        return true;
    }
    if (parse->count > MAX_CELLS) {
        return fail_with(parse->failure, OUTCOME_BAD_INPUT, "%s:%zu: more than %d cells, the limit",
                         parse->source->name, parse->record_line, MAX_CELLS);
    }
    const char *cells[MAX_CELLS];
    const char *cell = parse->cells.data;
    for (size_t i = 0; i < parse->count; i++, cell += strlen(cell) + 1) {
        cells[i] = cell + (cell[0] == '\'' && starts_like_formula(cell));
    }
    struct csv_record record = {cells, parse->count, parse->record_line, terminated};
    return parse->handle(parse->state, &record, parse->failure);
}

static void take_record(int terminator, void *state) {
    struct parse *parse = state;
    parse->ok = parse->ok && hand_over(parse, terminator != -1);
    buffer_truncate(&parse->cells, 0);
    parse->count = 0;
    parse->record_line = parse->line + 1;
}

// Line by line, since libcsv does not count them.
static bool feed(struct csv_parser *parser, struct parse *parse) {
    const char *name = parse->source->name;
    for (const char *text = parse->source->text; parse->ok && *text != '\0'; parse->line++) {
        size_t length = line_length(text);
        if (csv_parse(parser, text, length, take_cell, take_record, parse) != length) {
            return csv_error(parser) != CSV_EPARSE
                       ? fail_out_of_memory(parse->failure)
                       : fail_with(parse->failure, OUTCOME_BAD_INPUT,
                                   "%s:%zu: a quotation mark is out of place; a cell that holds "
                                   "one must be quoted, with that mark doubled",
                                   name, parse->line);
        }
        text += length;
    }
    if (parse->ok && csv_fini(parser, take_cell, take_record, parse) != 0) {
        return fail_with(parse->failure, OUTCOME_BAD_INPUT,
                         "%s:%zu: the file is cut off inside a quoted cell", name,
                         parse->record_line);
    }
    return parse->ok;
}

static int is_space(unsigned char character) {
    return character == ' ';
}

bool csv_text_parse(const struct csv_source *source, csv_record_handler *handle, void *state,
                    struct failure *failure) {
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0) {
        return fail_out_of_memory(failure);
    }
    csv_set_delim(&parser, (unsigned char)source->delimiter);
    csv_set_space_func(&parser, is_space); // its own would swallow a tab between cells
    csv_set_blk_size(&parser, PARSER_BLOCK_BYTES);
    struct parse parse = {.source = source,
                          .handle = handle,
                          .state = state,
                          .failure = failure,
                          .ok = true,
                          .line = source->first_line,
                          .record_line = source->first_line};
    bool parsed = feed(&parser, &parse);
    buffer_free(&parse.cells);
    csv_free(&parser);
    return parsed;
}
