#include "gen/text/table/table.h"

static struct line peek_after(const struct table_top *table, const struct line *line,
                              size_t enough) {
    return line_peek(table->source, line_end(table->source, line->start, SIZE_MAX), enough);
}

static bool has_empty_cell_first(const struct line *line) {
    return line->empty > 0 && line->separator != '\t';
}

// The header of a map's raster would pass for a title, and its first row perhaps for 'N M'.
static void refuse_raster(struct source *source, const struct line *line) {
    size_t at = line->first[0].start;
    bool is_esri = spells(source, at, "xllcorner xllcenter ") != NULL;
    if (is_esri ||
        (spells(source, at, "west: ") != NULL && line->fields == 2 && line->numbers == 1)) {
        source_fail(source, source->place,
                    "found %s ASCII grid, expected rows of numbers; convert it with "
                    "grep -v '^ *[A-Za-z]', and give --no-header",
                    is_esri ? "an ESRI" : "a GRASS");
    }
}

bool top_has_header(const struct table_top *table) {
    struct line line = line_peek(table->source, 0, LINE_KEPT_FIELDS);
    for (size_t i = 0;
         i < MAX_TITLE_LINES && line.first[0].kind == FIELD_WORD && !has_empty_cell_first(&line);
         i++) {
        refuse_raster(table->source, &line);
        line = peek_after(table, &line, LINE_KEPT_FIELDS);
    }
    if (line.fields > 0 && source_peek(table->source, line.first[0].start) == '[') {
        return true;
    }
    return table->format->header == HEADER_DETECT && line.fields == 2 && line.numbers == 2 &&
           line.first[0].value > 0 && !has_empty_cell_first(&line) && !has_quoted_label(&line);
}

static bool counts_from(const struct line *line, int64_t start, size_t fields) {
    return line->run >= fields && line->last + 1 == start + (int64_t)fields;
}

// For a line that does not start with a word: pandas names columns 0, 1, 2 by default.
static bool is_names(const struct table_top *table, const struct line *line) {
    bool set_off = line->empty > 0 || line->indented;
    bool from_zero = counts_from(line, 0, line->fields) && (set_off || line->fields > 2);
    bool unlike_cells = from_zero || (set_off && line->cells == 0) || line->words > 0 ||
                        (line->first[0].quoted && counts_from(line, 1, line->fields));
    if (!unlike_cells && !labels_are_certain(table)) {
        return false;
    }
    struct line next = peek_after(table, line, line->fields + MOST_LEVELS + 1);
    size_t unnamed = next.fields - line->fields,
           levels = counts_from(line, 0, line->fields) ? MOST_LEVELS : 1;
    bool index_name = line->indented && next.fields == 1 && next.words == 1;
    return next.empty == 0 &&
           (line->empty > 0 || (unnamed >= 1 && unnamed <= levels) || index_name);
}

// For a line that starts with a word, which may be a label.
static bool is_labelled_row(const struct table_top *table, const struct line *line) {
    const struct line *names = &table->names;
    if (line->empty > 0) {
        return false;
    }
    bool fits_names = names->empty > 0 ? line->separator == names->separator &&
                                             (names->fields > 1 || line->fields > 1)
                                       : names->fields > 1 && line->fields - names->fields <= 1;
    if (fits_names) {
        // A row whose cells are all missing is still a row, and must not pass for a title.
        return line->numbers > 0 || line->cells + 1 == line->fields;
    }
    return labels_are_certain(table) && line->numbers > 0 && line->words == 1 &&
           !(line->fields > 3 && counts_from(line, 0, line->fields - 1)) &&
           peek_after(table, line, 1).first[0].kind != FIELD_NUMBER;
}

bool top_find_first_row(struct table_top *table) {
    // With --row-labels any numbers may be names, so all of them are counted.
    const size_t spare = labels_are_certain(table) ? TEXT_MAX_SIDE + 2 : LINE_KEPT_FIELDS;
    struct line line = line_peek(table->source, 0, spare);
    for (; line.fields > 0 && table->title_lines <= MAX_TITLE_LINES; table->title_lines++) {
        bool word = line.first[0].kind == FIELD_WORD;
        if (word ? is_labelled_row(table, &line)
                 : table->names.empty > 0 || !is_names(table, &line)) {
            table->row = line;
            return true;
        }
        table->title[table->title_lines] = line;
        table->names =
            line.empty + line.fields > 1 || table->title_lines == 0 ? line : table->names;
        line = peek_after(table, &line, table->names.empty + table->names.fields + spare);
    }
    return false;
}
