// Finds the first row of a table, and decides on its labels by the rules of docs/text-input.md.
#include "gen/text/table/table.h"

#include <string.h>
#include <sys/param.h>

enum { LONGEST_COMMENT = 1 << 20 }; // that may hold the names of columns

enum { SAMPLE_ROWS = 64, SAMPLE_BYTES = 16 << 20 }; // a sample of long rows ends early

// The top of a file: the first row, and the lines above it, any of which may name its columns.
struct table_top {
    struct source *source;
    const struct text_format *format;
    struct line title[MAX_TITLE_LINES + 1], row;
    size_t title_lines;
    struct line names;   // the last line of the title that has several fields, or else its first
    struct line comment; // the last at the very top, whose offsets are no longer valid
};

static bool labels_are_certain(const struct table_top *table) {
    return table->format->columns == COLUMNS_LABELLED;
}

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

// Whether the file starts with a header 'N M' or a matrix, under any title. A title that is the
// header of another format is entered in the report as an error.
static bool top_has_header(const struct table_top *table) {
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

// Fills in the lines of a table that has its source and format. False if there is no row.
static bool top_find_first_row(struct table_top *table) {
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

// The first few fields of the first rows.
struct row_sample {
    size_t rows, quoted_labels;
    int64_t values[SAMPLE_ROWS][LINE_KEPT_FIELDS];
};

static void sample_take(struct source *source, struct line first_row, struct row_sample *sample) {
    struct line line = first_row;
    for (sample->rows = 0; sample->rows < SAMPLE_ROWS && line.fields > 0;) {
        for (size_t i = 0; i < LINE_KEPT_FIELDS; i++) {
            sample->values[sample->rows][i] = line.first[i].value;
        }
        sample->rows++;
        sample->quoted_labels += has_quoted_label(&line);
        size_t end = line_end(source, line.start, SAMPLE_BYTES);
        line = end < SAMPLE_BYTES ? line_peek(source, end, LINE_KEPT_FIELDS) : (struct line){0};
    }
}

// Whether the first column counts up from 0 or 1.
static bool sample_counts_up(const struct row_sample *sample) {
    int64_t start = sample->values[0][0];
    bool counts = sample->rows > 1 && (start == 0 || start == 1);
    for (size_t row = 1; row < sample->rows; row++) {
        counts &= sample->values[row][0] == start + (int64_t)row;
    }
    return counts;
}

// Whether the first column holds a number twice.
static bool sample_repeats(const struct row_sample *sample) {
    bool repeats = false;
    for (size_t row = 1; row < sample->rows; row++) {
        for (size_t above = 0; above < row; above++) {
            repeats |=
                sample->values[row][0] >= 0 && sample->values[row][0] == sample->values[above][0];
        }
    }
    return repeats;
}

// As in a list that lacks some points: the rows come in order, and each runs on from left to right.
static bool has_sorted_points(const struct row_sample *sample, size_t fast, size_t slow) {
    enum { LEAST_POINTS = 6 }; // fewer are in that order too often by chance
    const int64_t(*at)[LINE_KEPT_FIELDS] = sample->values;
    size_t rows = 1;
    bool sorted = sample->rows >= LEAST_POINTS;
    for (size_t i = 1; sorted && i < sample->rows; i++) {
        bool is_new_row = at[i][slow] != at[i - 1][slow];
        sorted = is_new_row ? at[i][slow] > at[i - 1][slow] && at[i][fast] < at[i - 1][fast]
                            : at[i][fast] > at[i - 1][fast];
        rows += is_new_row;
    }
    return sorted && rows > 1 && 2 * rows <= sample->rows;
}

// Whether two columns go through the points of a grid, with the `fast` one along its rows.
static bool sample_lists_points(const struct row_sample *sample, size_t fast, size_t slow) {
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
    return regular || has_sorted_points(sample, fast, slow);
}

static bool may_be_xyz(const struct table_top *table, const struct row_sample *sample,
                       size_t labels) {
    if (labels > 1 || table->row.fields != labels + 3) {
        return false;
    }
    const struct line *names = &table->names;
    const char *const coordinates = "x y i j row col column lon lat longitude latitude ";
    const char *first = spells(table->source, names->first[0].start, coordinates);
    const char *second = spells(table->source, names->first[1].start, coordinates);
    // Four rows of zeros and ones look like 2 x 2 points too often by chance.
    bool telling = table->format->max_value > 1 || sample->rows > 4 || names->fields == 3;
    return (names->fields == 3 && first != NULL && second != NULL && first != second) ||
           (telling && (sample_lists_points(sample, labels, labels + 1) ||
                        sample_lists_points(sample, labels + 1, labels)));
}

// As in ",a,b,c".
static bool has_empty_first_name(const struct line *names, const struct line *row) {
    // A single word after empty cells may be an indented heading.
    return names->empty > 0 && row->empty == 0 && names->separator == row->separator &&
           (names->fields > 1 || (names->empty == 1 && row->fields == 2));
}

// The layouts that nothing but a table with labels has.
static bool shows_labels(const struct line *names, const struct line *row) {
    bool is_one_short = names->fields > 0 && names->fields + 1 == row->fields;
    return (has_empty_first_name(names, row) && names->empty + names->fields >= row->fields) ||
           (is_one_short && names->first[0].quoted && has_quoted_label(row)) ||
           (is_one_short && names->numbers == names->fields);
}

// How many columns of labels an index of several levels would have under these names, or 0. Words
// between blanks may be any heading, so there the first two columns must look like such an index.
static size_t count_levels(const struct line *names, const struct line *row,
                           const struct row_sample *sample) {
    size_t unnamed = row->fields - names->fields;
    bool are_names =
        names->indented || names->starts_series[0] ||
        (names->separator != ' ' ? names->numbers == 0 : sample_lists_points(sample, 1, 0));
    return names->fields > 1 && are_names && unnamed > 1 && unnamed <= MOST_LEVELS ? unnamed : 0;
}

// Whether the line can be read as the names of a table with labels.
static bool allows_labels(const struct line *names, const struct line *row,
                          const struct row_sample *sample) {
    if (names->fields == 0 || (names->separator != row->separator && !sample_counts_up(sample))) {
        return false;
    }
    if (has_empty_first_name(names, row) || count_levels(names, row, sample) > 0) {
        return true;
    }
    // Under a, b, c the first column is like the others; under id, a, b it is not.
    if (names->fields == row->fields) {
        return names->starts_series[0]
                   ? sample_counts_up(sample)
                   : names->numbers == 0 && (names->starts_series[1] || !sample_repeats(sample));
    }
    // Labels may repeat too, so a repeat settles it only under words that could be any heading.
    bool may_be_heading = names->separator == ' ' && !names->indented && !names->first[0].quoted &&
                          !names->starts_series[0];
    return names->fields + 1 == row->fields && !(may_be_heading && sample_repeats(sample));
}

static bool may_have_labels(const struct table_top *table, const struct row_sample *sample) {
    const struct line *row = &table->row, *comment = &table->comment;
    // np.savetxt writes the names as a comment, and a first column may be named "#".
    bool may = comment->empty + comment->fields == row->fields &&
               (comment->separator != ' ' || comment->starts_series[1]) &&
               allows_labels(comment, row, sample);
    for (size_t i = 0; i < table->title_lines; i++) {
        may |= allows_labels(&table->title[i], row, sample);
    }
    may |= table->names.fields == row->fields &&
           spells(table->source, table->names.first[0].start, "id index unnamed ") != NULL;
    if (row->first[0].kind != FIELD_NUMBER) {
        // Above numbers it is a damaged cell, which the reader will name.
        may = row->first[0].kind != FIELD_MISSING &&
              (sample->rows == 1 || sample->values[1][0] < 0) &&
              row->fields - table->names.fields <= 1;
    }
    return row->fields > 1 && (may || sample->quoted_labels == sample->rows);
}

static uint64_t line_number(const struct source *source, size_t offset) {
    uint64_t line = source->place.line;
    for (const uint8_t *at = source->at; at < source->at + offset; at++) {
        line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    }
    return line;
}

static void pass_title(const struct table_top *table) {
    struct source *source = table->source;
    source->report.title_line = table->title_lines > 0 ? source->place.line : 0;
    source->report.title_lines = table->title_lines;
    source->report.labels_line = source->first_row_line;
    source->at += table->row.start;
    source->place = (struct text_place){source->first_row_line, 1};
}

// pandas gives the name "Unnamed: 0" to labels that it has read back as a column.
static size_t count_old_labels(const struct table_top *table) {
    const struct line *names = &table->names;
    size_t count = 0;
    while (count + 1 < names->fields && count < LINE_KEPT_FIELDS &&
           spells(table->source, names->first[count].start, "unnamed ") != NULL &&
           source_peek(table->source, names->first[count].start + strlen("unnamed: ")) == '0') {
        count++;
    }
    return count;
}

static bool take_labels(const struct table_top *table, bool triples, struct labels *labels) {
    const struct line *names = &table->names, *row = &table->row;
    const struct text_place place = {table->source->first_row_line, 1};
    struct row_sample sample = {0};
    sample_take(table->source, *row, &sample);
    size_t old_labels = names->empty > 0 ? count_old_labels(table) : 0;
    size_t count = has_empty_first_name(names, row) ? names->empty + old_labels
                                                    : MAX(1, count_levels(names, row, &sample));
    // Three columns are the piles, whatever stands above them, unless R has quoted one.
    bool may_skip = !triples || row->fields > 3 || (has_quoted_label(row) && names->fields > 0);
    bool shown = may_skip && shows_labels(names, row);
    bool asks = table->format->columns == COLUMNS_DETECT && may_skip;
    if (asks && !triples && may_be_xyz(table, &sample, shown ? count : 0)) {
        return source_fail(table->source, place,
                           "found what may be an X,Y,Z list, with a line for each cell; give --xyz "
                           "if it is, or %s for a grid of 3 columns",
                           shown ? "--row-labels" : "--no-row-labels");
    }
    if (asks && !shown && may_have_labels(table, &sample)) {
        return source_fail(table->source, place,
                           "found a first column that may hold row labels; give --row-labels to "
                           "skip it%s",
                           triples || row->first[0].kind != FIELD_NUMBER
                               ? ""
                               : ", or --no-row-labels to read it as cells");
    }
    labels->is_one_table = names->fields == row->fields && names->separator != ' ';
    // The fourth column of a list of points can only be labels.
    if (shown || labels_are_certain(table) ||
        (table->format->columns == COLUMNS_XYZ && row->fields == 4 && names->fields == 3)) {
        *labels =
            (struct labels){count, row->separator, shown ? names->fields - old_labels : 0, true};
        pass_title(table);
    }
    return true;
}

bool labels_find(struct source *source, const struct text_format *format, bool triples,
                 struct labels *labels) {
    struct table_top table = {.source = source, .format = format};
    *labels = (struct labels){0};
    // However many comments come first, they need not be held.
    while (source_peek(source, 0) != SOURCE_END && line_is_void(source, 0)) {
        if (source_peek(source, 0) == '#' &&
            line_end(source, 0, LONGEST_COMMENT) < LONGEST_COMMENT) {
            table.comment = line_at(source, strlen("#"), SIZE_MAX);
        }
        source_skip_rest_of_line(source);
        source_skip_line_end(source);
    }
    bool has_header = top_has_header(&table);
    if (format->columns == COLUMNS_PLAIN || format->header == HEADER_PRESENT ||
        (format->columns == COLUMNS_DETECT && has_header)) {
        labels->count = labels_are_certain(&table);
        return source->report.error == TEXT_OK;
    }
    if (!top_find_first_row(&table)) {
        return !labels_are_certain(&table) ||
               source_fail(source, source->place,
                           "found no row of a label and numbers, expected one for --row-labels");
    }
    source->first_row_line = line_number(source, table.row.start);
    return source->report.error == TEXT_OK && take_labels(&table, triples, labels);
}
