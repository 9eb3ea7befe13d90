// The rules are those of "Row labels" in docs/text-input.md.
#include "gen/text/table/labels.h"

#include "gen/text/table/line.h"
#include "gen/text/word.h"

// How far down the first columns are followed.
enum { SAMPLE_ROWS = 64, SAMPLE_BYTES = 16 << 20 };

// The top of a file: the first row, and the line above it that may name its columns.
struct table {
    struct source *source;
    const struct text_format *format;
    struct line names, row;
    size_t title_lines;
    bool named_index; // a line with the labels' own name stands between the two
};

static bool labels_are_certain(const struct table *table) {
    return table->format->columns == TEXT_COLUMNS_LABELLED;
}

static struct line peek_after(const struct table *table, const struct line *line, size_t enough) {
    return line_peek(table->source, line_end(table->source, line->start, SIZE_MAX), enough);
}

// R quotes a label and not the numbers after it.
static bool has_quoted_label(const struct line *row) {
    return row->fields > 1 && row->first[0].quoted && !row->first[1].quoted;
}

static bool has_text_label(const struct line *row) {
    return row->first[0].kind == FIELD_WORD || row->first[0].kind == FIELD_OTHER;
}

static bool has_empty_cell_first(const struct line *line) {
    return line->empty > 0 && line->separator != '\t';
}

// Whether the file starts with a header 'N M' or a matrix, under any title.
static bool has_header(const struct table *table) {
    struct line line = line_peek(table->source, 0, LINE_KEPT_FIELDS);
    for (size_t i = 0;
         i < MAX_TITLE_LINES && line.first[0].kind == FIELD_WORD && !has_empty_cell_first(&line);
         i++) {
        line = peek_after(table, &line, LINE_KEPT_FIELDS);
    }
    if (line.fields > 0 && source_peek(table->source, line.first[0].start) == '[') {
        return true;
    }
    return table->format->header == TEXT_HEADER_DETECT && line.fields == 2 && line.numbers == 2 &&
           line.first[0].value > 0 && !has_empty_cell_first(&line) && !has_quoted_label(&line);
}

static bool counts_from(const struct line *line, int64_t start, size_t fields) {
    return line->run >= fields && line->last + 1 == start + (int64_t)fields;
}

// For a line that does not start with a word: pandas names columns 0, 1, 2 by default.
static bool is_names(const struct table *table, const struct line *line) {
    bool set_off = line->empty > 0 || line->indented;
    bool from_zero = counts_from(line, 0, line->fields) && (set_off || line->fields > 2);
    bool unlike_cells = from_zero || (set_off && line->cells == 0) || line->words > 0 ||
                        (line->first[0].quoted && counts_from(line, 1, line->fields));
    if (!unlike_cells && !labels_are_certain(table)) {
        return false;
    }
    struct line next = peek_after(table, line, line->fields + 2);
    bool index_name = line->indented && next.fields == 1 && next.words == 1;
    return next.empty == 0 && (line->empty > 0 || next.fields == line->fields + 1 || index_name);
}

// For a line that starts with a word, which may be a label.
static bool is_labelled_row(const struct table *table, const struct line *line) {
    const struct line *names = &table->names;
    if (line->empty > 0) {
        return false;
    }
    // A row whose cells are all missing is still a row, and must not pass for a title.
    if (names->empty > 0
            ? line->separator == names->separator && (names->fields > 1 || line->fields > 1)
            : names->fields > 1 && line->fields - names->fields <= 1) {
        return line->numbers > 0 || line->words == 1;
    }
    return labels_are_certain(table) && line->numbers > 0 && line->words == 1 &&
           !(line->fields > 3 && counts_from(line, 0, line->fields - 1)) &&
           peek_after(table, line, 1).first[0].kind != FIELD_NUMBER;
}

static bool have_one_length(struct source *source, const struct line *one,
                            const struct line *other) {
    return line_end(source, one->start, SIZE_MAX) - one->start ==
           line_end(source, other->start, SIZE_MAX) - other->start;
}

// to_string writes the labels' name on a line of its own, padded to the table's width.
static bool is_index_name(const struct table *table, const struct line *line) {
    const struct line *names = &table->names;
    if (line->fields != 1 || line->separator != ' ' || names->separator != ' ') {
        return false;
    }
    return names->indented || (names->fields > 1 && have_one_length(table->source, names, line));
}

static bool find_first_row(struct table *table) {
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
        table->named_index = word && is_index_name(table, &line);
        table->names = table->named_index ? table->names : line;
        line = peek_after(table, &line, table->names.empty + table->names.fields + spare);
    }
    return false;
}

// The first few fields of the first rows.
struct sample {
    size_t rows;
    int64_t values[SAMPLE_ROWS][LINE_KEPT_FIELDS];
};

static void take_sample(const struct table *table, struct sample *sample) {
    struct line line = table->row;
    for (sample->rows = 0; sample->rows < SAMPLE_ROWS && line.fields > 0;) {
        for (size_t i = 0; i < LINE_KEPT_FIELDS; i++) {
            sample->values[sample->rows][i] = line.first[i].value;
        }
        sample->rows++;
        size_t end = line_end(table->source, line.start, SAMPLE_BYTES);
        line =
            end < SAMPLE_BYTES ? line_peek(table->source, end, LINE_KEPT_FIELDS) : (struct line){0};
    }
}

static bool first_column_counts_up(const struct sample *sample) {
    int64_t start = sample->values[0][0];
    bool counts = sample->rows > 1 && (start == 0 || start == 1);
    for (size_t row = 1; row < sample->rows; row++) {
        counts &= sample->values[row][0] == start + (int64_t)row;
    }
    return counts;
}

static bool first_column_repeats(const struct sample *sample) {
    bool repeats = false;
    for (size_t row = 1; row < sample->rows; row++) {
        for (size_t above = 0; above < row; above++) {
            repeats |= sample->values[row][0] == sample->values[above][0];
        }
    }
    return repeats;
}

// Whether two columns go through the points of a grid, with the `fast` one along its rows.
static bool lists_points(const struct sample *sample, size_t fast, size_t slow) {
    const int64_t(*at)[LINE_KEPT_FIELDS] = sample->values;
    size_t cols = 1;
    while (cols < sample->rows && at[cols][slow] == at[0][slow]) {
        cols++;
    }
    bool regular =
        cols > 1 && at[1][fast] != at[0][fast] &&
        (sample->rows == SAMPLE_ROWS || (sample->rows > cols && sample->rows % cols == 0));
    for (size_t i = 1; regular && i < sample->rows; i++) {
        regular = at[i][fast] == at[0][fast] + (int64_t)(i % cols) * (at[1][fast] - at[0][fast]) &&
                  (i < cols || at[i][slow] == at[0][slow] + (int64_t)(i / cols) *
                                                                (at[cols][slow] - at[0][slow]));
    }
    return regular;
}

// Its place in the list, from 1, or 0.
static size_t coordinate_name(struct source *source, const struct field *field) {
    static const char *const names[] = {"x",      "y",   "i",   "j",         "row",     "col",
                                        "column", "lon", "lat", "longitude", "latitude"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (field->kind == FIELD_WORD && spells(source, field->start, names[i])) {
            return i + 1;
        }
    }
    return 0;
}

static bool may_be_xyz(const struct table *table, const struct sample *sample, size_t labels) {
    if (labels > 1 || table->row.fields != labels + 3) {
        return false;
    }
    const struct line *names = &table->names;
    size_t first = coordinate_name(table->source, &names->first[0]);
    size_t second = coordinate_name(table->source, &names->first[1]);
    // Four rows of zeros and ones look like 2 x 2 points too often by chance.
    bool telling = table->format->max_value > 1 || sample->rows > 4 || names->fields == 3;
    return (names->fields == 3 && first != 0 && second != 0 && first != second) ||
           (telling &&
            (lists_points(sample, labels, labels + 1) || lists_points(sample, labels + 1, labels)));
}

// Such as "Height map", whose words are not the names of two columns.
static bool is_sentence(const struct table *table) {
    const struct field *words = table->names.first;
    if (table->names.fields < 2 || words[0].kind != FIELD_WORD || words[1].kind != FIELD_WORD) {
        return false;
    }
    const uint8_t *text = table->source->at;
    return text[words[1].start - 1] == ' ' && text[words[1].start] >= 'a' &&
           (text[words[0].start] < 'a' || text[words[0].start] > 'z');
}

// Whether the names are lined up with the rows, as when a table is printed, and none stands over
// the first column.
static bool has_blank_corner(const struct table *table) {
    const struct line *names = &table->names, *row = &table->row;
    size_t first_end =
        row->first[0].start + line_field_length(table->source, row->first[0].start, ' ');
    return names->separator == ' ' && row->separator == ' ' && names->fields + 1 >= row->fields &&
           names->first[0].start - names->start > first_end - row->start &&
           have_one_length(table->source, names, row);
}

enum first_column { HOLDS_CELLS, HOLDS_LABELS, HOLDS_EITHER };

static enum first_column under_one_name_fewer(const struct table *table,
                                              const struct sample *sample) {
    const struct line *names = &table->names, *row = &table->row;
    bool counts = first_column_counts_up(sample);
    if (names->words == 0 && (names->fields > 1 || names->indented)) { // as is_names found
        return HOLDS_LABELS;
    }
    if (names->fields == 1) { // most often a heading
        return has_quoted_label(row) || (names->indented && counts) ? HOLDS_LABELS : HOLDS_CELLS;
    }
    if (names->numbers > 0 && !names->indented && !names->first[0].quoted) {
        return has_text_label(row) ? HOLDS_EITHER : HOLDS_CELLS; // the line may be a row itself
    }
    if (has_text_label(row) || has_quoted_label(row)) {
        return HOLDS_LABELS;
    }
    if (is_sentence(table) || (names->separator != row->separator && !counts)) {
        return counts ? HOLDS_EITHER : HOLDS_CELLS;
    }
    if (counts || has_blank_corner(table) || names->first[0].quoted || names->separator != ' ') {
        return HOLDS_LABELS;
    }
    return first_column_repeats(sample) ? HOLDS_CELLS : HOLDS_EITHER;
}

static bool has_empty_first_name(const struct table *table) {
    const struct line *names = &table->names, *row = &table->row;
    // A single word after tabs may be an indented heading.
    return names->empty > 0 && row->empty == 0 && names->separator == row->separator &&
           (names->fields > 1 || (names->empty == 1 && row->fields == 2));
}

static enum first_column judge_first_column(const struct table *table,
                                            const struct sample *sample) {
    const struct line *names = &table->names, *row = &table->row;
    bool as_many = names->fields == row->fields, counts = first_column_counts_up(sample);
    if (has_empty_first_name(table) || (table->named_index && as_many)) {
        return HOLDS_LABELS;
    }
    if (names->fields > 0 && names->fields + 1 == row->fields) {
        return under_one_name_fewer(table, sample);
    }
    bool named =
        as_many && names->separator == row->separator && (!is_sentence(table) || sample->rows > 2);
    bool doubtful = (names->fields > 0 && has_blank_corner(table)) ||
                    (counts && (named || has_quoted_label(row))) ||
                    (as_many && (has_text_label(row) || has_quoted_label(row)));
    return doubtful && row->fields > 1 ? HOLDS_EITHER : HOLDS_CELLS;
}

static uint64_t line_number(const struct source *source, size_t offset) {
    uint64_t line = source->place.line;
    for (const uint8_t *at = source->at; at < source->at + offset; at++) {
        line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    }
    return line;
}

static void pass_title(const struct table *table) {
    struct source *source = table->source;
    source->report.title_line = table->title_lines > 0 ? source->place.line : 0;
    source->report.title_lines = table->title_lines;
    source->report.labels_line = source->first_row_line;
    source->at += table->row.start;
    source->place = (struct text_place){source->first_row_line, 1};
}

static bool settle(const struct table *table, bool triples, struct labels *labels) {
    const struct text_place place = {table->source->first_row_line, 1};
    struct sample sample = {0};
    take_sample(table, &sample);
    enum first_column holds = judge_first_column(table, &sample);
    size_t count = has_empty_first_name(table) ? table->names.empty : 1;
    size_t cols = holds == HOLDS_LABELS && !table->named_index ? table->names.fields : 0;
    if (labels_are_certain(table)) {
        holds = HOLDS_LABELS;
    } else if (triples) {
        // Three columns are the piles, whatever stands above them.
        bool fits = table->row.fields == count + 3 && table->row.numbers >= 3;
        holds = holds == HOLDS_LABELS && fits ? HOLDS_LABELS : HOLDS_CELLS;
    } else if (table->format->columns == TEXT_COLUMNS_DETECT &&
               may_be_xyz(table, &sample, holds == HOLDS_LABELS ? count : 0)) {
        return source_fail(table->source, place,
                           "found what may be an X,Y,Z list, with a line for each cell; give --xyz "
                           "if it is, or %s for a grid of 3 columns",
                           holds == HOLDS_LABELS ? "--row-labels" : "--no-row-labels");
    } else if (table->format->columns == TEXT_COLUMNS_DETECT && holds == HOLDS_EITHER) {
        return source_fail(table->source, place,
                           "found a first column that may hold row labels; give --row-labels to "
                           "skip it, or --no-row-labels to read it as cells");
    }
    if (holds == HOLDS_LABELS) {
        *labels = (struct labels){count, table->row.separator, cols};
        pass_title(table);
    }
    return true;
}

bool labels_find(struct source *source, const struct text_format *format, bool triples,
                 struct labels *labels) {
    struct table table = {.source = source, .format = format};
    *labels = (struct labels){0};
    if (format->columns == TEXT_COLUMNS_PLAIN || format->header == TEXT_HEADER_PRESENT) {
        labels->count = labels_are_certain(&table);
        return true;
    }
    // However many comments come first, they need not be held.
    while (source_peek(source, 0) != SOURCE_END && line_is_void(source, 0)) {
        source_skip_rest_of_line(source);
        source_skip_line_end(source);
    }
    if (format->columns == TEXT_COLUMNS_DETECT && has_header(&table)) {
        return true;
    }
    if (!find_first_row(&table)) {
        return !labels_are_certain(&table) ||
               source_fail(source, source->place,
                           "found no row of a label and numbers, expected one for --row-labels");
    }
    source->first_row_line = line_number(source, table.row.start);
    return settle(&table, triples, labels);
}
