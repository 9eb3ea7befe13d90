// What one line of a stored report or comparison holds, and under which columns.
#pragma once

#include "bench/base/buffer.h"
#include "bench/results/columns.h"
#include "bench/results/comparison.h"

// A report's line is just the row. That comes first, so that one offset serves both kinds of file.
struct record {
    struct row row;
    const char *verdict, *allowed, *metric, *base_name, *head_name;
    double base, head, change_percent, ci_low_percent, ci_high_percent, threshold_percent;
    int64_t pairs, commit_number;
    const char *base_commit, *head_commit, *subject;
    double comparison_threshold_percent, step_percent;
    const char *comparison_strict, *comparison_notes;
};

enum { MAX_KNOWN_COLUMNS = 64 };

// A file's columns, in the order in which they are written.
struct schema {
    bool is_comparison;
    const char *format_name; // of the column that holds the format's number
    const struct column *columns[MAX_KNOWN_COLUMNS];
    size_t count;
    const char *const *extra_names;
    size_t extra_count;
};

struct schema schema_make(bool is_comparison, const char *const *extra_names, size_t extra_count);
// NULL if it has no column of that name, in any case.
const struct column *schema_find(const struct schema *schema, const char *name);
// What a user's own column of the same name held in this row, or NULL; see COLUMN_ADDED.
const char *schema_kept_text(const struct schema *schema, const struct column *column,
                             const struct row *row);

// A record in which nothing is known.
struct record record_blank(void);
// It borrows from the comparison and from `notes`, which the caller frees after the last record.
struct record record_of_change(const struct comparison *comparison, size_t index,
                               struct buffer *notes);
// Adds the change. The first one also sets the comparison's names, metric and threshold.
bool record_add_change(const struct record *record, const char *place,
                       struct comparison *comparison, struct failure *failure);
