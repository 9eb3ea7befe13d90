#include "gen/text/table/table.h"

// A sample of long rows ends early.
enum { SAMPLE_BYTES = 16 << 20 };

void sample_take(struct source *source, struct line first_row, struct row_sample *sample) {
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

bool sample_counts_up(const struct row_sample *sample) {
    int64_t start = sample->values[0][0];
    bool counts = sample->rows > 1 && (start == 0 || start == 1);
    for (size_t row = 1; row < sample->rows; row++) {
        counts &= sample->values[row][0] == start + (int64_t)row;
    }
    return counts;
}

bool sample_repeats(const struct row_sample *sample) {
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

bool sample_lists_points(const struct row_sample *sample, size_t fast, size_t slow) {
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
