// The rules are those of "Row labels" in docs/text-input.md.
#include "gen/text/table/table.h"

#include <string.h>

enum {
    MOST_LEVELS = 3,           // of the labels of a printed table
    LONGEST_COMMENT = 1 << 20, // that may hold the names of columns
};

static bool has_text_label(const struct line *row) {
    return row->first[0].kind == FIELD_WORD || row->first[0].kind == FIELD_OTHER;
}

// Its place in the list, from 1, or 0.
static size_t coordinate_name(struct source *source, const struct line_field *field) {
    static const char *const names[] = {"x",      "y",   "i",   "j",         "row",     "col",
                                        "column", "lon", "lat", "longitude", "latitude"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (field->kind == FIELD_WORD && spells(source, field->start, names[i])) {
            return i + 1;
        }
    }
    return 0;
}

static bool may_be_xyz(const struct table_top *table, const struct row_sample *sample,
                       size_t labels) {
    if (labels > 1 || table->row.fields != labels + 3) {
        return false;
    }
    const struct line *names = &table->names;
    size_t first = coordinate_name(table->source, &names->first[0]);
    size_t second = coordinate_name(table->source, &names->first[1]);
    // Four rows of zeros and ones look like 2 x 2 points too often by chance.
    bool telling = table->format->max_value > 1 || sample->rows > 4 || names->fields == 3;
    return (names->fields == 3 && first != 0 && second != 0 && first != second) ||
           (telling && (sample_lists_points(sample, labels, labels + 1) ||
                        sample_lists_points(sample, labels + 1, labels)));
}

// Such as "Height map", whose words are not the names of two columns.
static bool is_sentence(const struct table_top *table) {
    const struct line_field *words = table->names.first;
    if (table->names.fields < 2 || words[0].kind != FIELD_WORD || words[1].kind != FIELD_WORD) {
        return false;
    }
    const uint8_t *text = table->source->at;
    return text[words[1].start - 1] == ' ' && text[words[1].start] >= 'a' &&
           (text[words[0].start] < 'a' || text[words[0].start] > 'z');
}

// Whether the names are lined up with the rows, as when a table is printed, and none stands over
// the first column.
static bool has_blank_corner(const struct table_top *table) {
    const struct line *names = &table->names, *row = &table->row;
    size_t first_end =
        row->first[0].start + line_field_length(table->source, row->first[0].start, ' ');
    return names->separator == ' ' && row->separator == ' ' &&
           names->fields + (names->fields > 1 ? MOST_LEVELS : 1) >= row->fields &&
           names->first[0].start - names->start > first_end - row->start &&
           lines_have_one_length(table->source, names, row);
}

enum first_column { HOLDS_CELLS, HOLDS_LABELS, HOLDS_EITHER };

static enum first_column under_one_name_fewer(const struct table_top *table,
                                              const struct row_sample *sample) {
    const struct line *names = &table->names, *row = &table->row;
    bool counts = sample_counts_up(sample);
    if (names->words == 0 &&
        (names->fields > 1 || names->indented)) { // numbers that are unlike cells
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
    // One space is the empty first name of to_csv(sep=' '), whose labels may repeat.
    bool set_off = names->indented && !row->indented;
    return sample_repeats(sample) && !set_off ? HOLDS_CELLS : HOLDS_EITHER;
}

static bool has_empty_first_name(const struct table_top *table) {
    const struct line *names = &table->names, *row = &table->row;
    // A single word after tabs may be an indented heading.
    return names->empty > 0 && row->empty == 0 && names->separator == row->separator &&
           (names->fields > 1 || (names->empty == 1 && row->fields == 2));
}

static enum first_column judge_first_column(const struct table_top *table,
                                            const struct row_sample *sample) {
    const struct line *names = &table->names, *row = &table->row;
    bool as_many = names->fields == row->fields, counts = sample_counts_up(sample);
    if (has_empty_first_name(table) || (table->named_index && as_many)) {
        return HOLDS_LABELS;
    }
    if (names->fields > 0 && names->fields + 1 == row->fields) {
        return under_one_name_fewer(table, sample);
    }
    bool named =
        as_many && names->separator == row->separator && (!is_sentence(table) || sample->rows > 2);
    // A first column that is named "#", or names that np.savetxt has made a comment.
    const struct line *comment = &table->comment;
    named |= names->fields == 0 && row->separator != ' ' && comment->separator == row->separator &&
             comment->empty + comment->fields == row->fields;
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
           spells(table->source, names->first[count].start, "unnamed") &&
           source_peek(table->source, names->first[count].start + strlen("unnamed: ")) == '0') {
        count++;
    }
    return count;
}

static size_t count_labels(const struct table_top *table) {
    const struct line *names = &table->names, *row = &table->row;
    if (has_empty_first_name(table)) {
        return names->empty + count_old_labels(table);
    }
    return names->fields + 1 < row->fields && has_blank_corner(table) ? row->fields - names->fields
                                                                      : 1;
}

static bool take_labels(const struct table_top *table, bool triples, struct labels *labels) {
    const struct text_place place = {table->source->first_row_line, 1};
    struct row_sample sample = {0};
    sample_take(table->source, table->row, &sample);
    enum first_column holds = judge_first_column(table, &sample);
    size_t count = count_labels(table);
    size_t cols = holds == HOLDS_LABELS && !table->named_index ? table->names.fields : 0;
    cols -= has_empty_first_name(table) ? count_old_labels(table) : 0;
    if (labels_are_certain(table)) {
        holds = HOLDS_LABELS;
    } else if (triples) {
        // Three columns are the piles, whatever stands above them, unless R has quoted one.
        bool fits = table->row.fields == count + 3 && table->row.numbers >= 3;
        holds = holds == HOLDS_LABELS && (fits || has_quoted_label(&table->row)) ? HOLDS_LABELS
                                                                                 : HOLDS_CELLS;
    } else if (table->format->columns == COLUMNS_DETECT &&
               may_be_xyz(table, &sample, holds == HOLDS_LABELS ? count : 0)) {
        return source_fail(table->source, place,
                           "found what may be an X,Y,Z list, with a line for each cell; give --xyz "
                           "if it is, or %s for a grid of 3 columns",
                           holds == HOLDS_LABELS ? "--row-labels" : "--no-row-labels");
    } else if (table->format->columns == COLUMNS_DETECT && holds == HOLDS_EITHER) {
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
    struct table_top table = {.source = source, .format = format};
    *labels = (struct labels){0};
    if (format->columns == COLUMNS_PLAIN || format->header == HEADER_PRESENT) {
        labels->count = labels_are_certain(&table);
        return true;
    }
    // However many comments come first, they need not be held.
    while (source_peek(source, 0) != SOURCE_END && line_is_void(source, 0)) {
        if (source_peek(source, 0) == '#' &&
            line_end(source, 0, LONGEST_COMMENT) < LONGEST_COMMENT) {
            table.comment = line_at(source, strlen("#"), SIZE_MAX);
        }
        source_skip_rest_of_line(source);
        source_skip_line_end(source);
    }
    if (format->columns == COLUMNS_DETECT && top_has_header(&table)) {
        return true;
    }
    if (!top_find_first_row(&table)) {
        return !labels_are_certain(&table) ||
               source_fail(source, source->place,
                           "found no row of a label and numbers, expected one for --row-labels");
    }
    source->first_row_line = line_number(source, table.row.start);
    return take_labels(&table, triples, labels);
}
