// The columns of each kind of file, and a comparison's changes as stored rows and back.
#include "bench/formats/internal.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define MEMBER(name) #name, offsetof(struct stored_row, name)
#define OF_ROW(name) #name, offsetof(struct row, name)

static const struct column change_columns[] = {
    {MEMBER(verdict), COLUMN_TEXT, COLUMN_REQUIRED},
    {MEMBER(allowed), COLUMN_TEXT, 0},
    {MEMBER(metric), COLUMN_TEXT, COLUMN_REQUIRED},
    {MEMBER(base), COLUMN_REAL, 0},
    {MEMBER(head), COLUMN_REAL, 0},
    {MEMBER(change_percent), COLUMN_REAL, COLUMN_SIGNED},
    {MEMBER(ci_low_percent), COLUMN_REAL, COLUMN_SIGNED},
    {MEMBER(ci_high_percent), COLUMN_REAL, COLUMN_SIGNED},
    {MEMBER(threshold_percent), COLUMN_REAL, COLUMN_REQUIRED},
    {MEMBER(pairs), COLUMN_COUNT, 0},
    {MEMBER(base_name), COLUMN_TEXT, 0},
    {MEMBER(head_name), COLUMN_TEXT, 0},
    {MEMBER(base_commit), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(head_commit), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(subject), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(cpu), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(timestamp), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(compiler), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(build_type), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(commit), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(command), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(comparison_threshold_percent), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(comparison_strict), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(comparison_notes), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(commit_number), COLUMN_COUNT, COLUMN_ADDED},
    {MEMBER(step_percent), COLUMN_REAL, COLUMN_ADDED | COLUMN_SIGNED},
    {MEMBER(base_cpu_ns), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(head_cpu_ns), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(base_memory_bytes), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(head_memory_bytes), COLUMN_REAL, COLUMN_ADDED},
};

static const char *const METRIC_NAMES[] = {
    [METRIC_TIME] = "time_ns",           [METRIC_INSTRUCTIONS] = "instructions",
    [METRIC_MEMORY] = "memory_bytes",    [METRIC_CPU] = "cpu_ns",
    [METRIC_FIGURE] = "figure",          [METRIC_FIGURE_TIME] = "figure_ns",
    [METRIC_FIGURE_RATE] = "figure_rate"};

struct schema schema_make(bool is_comparison, const char *const *extra_names, size_t extra_count) {
    struct schema schema = {.is_comparison = is_comparison,
                            .format_name = is_comparison ? COMPARISON_COLUMN : FORMAT_COLUMN,
                            .extra_names = extra_names,
                            .extra_count = extra_count};
    for (size_t i = 0; i < column_count; i++) {
        if (!is_comparison || columns[i].flags & COLUMN_COMPARED) {
            schema.columns[schema.count++] = &columns[i];
        }
    }
    for (size_t i = 0; is_comparison && i < COUNT_OF(change_columns); i++) {
        schema.columns[schema.count++] = &change_columns[i];
    }
    return schema;
}

const struct column *schema_find(const struct schema *schema, const char *name) {
    for (size_t i = 0; i < schema->count; i++) {
        if (strcasecmp(schema->columns[i]->name, name) == 0) {
            return schema->columns[i];
        }
    }
    return NULL;
}

const char *schema_kept_text(const struct schema *schema, const struct column *column,
                             const struct row *row) {
    for (size_t i = 0; column->flags & COLUMN_ADDED && i < row->extra_count; i++) {
        if (row->extras[i][0] != '\0' && strcmp(schema->extra_names[i], column->name) == 0) {
            return row->extras[i];
        }
    }
    return NULL;
}

struct stored_row stored_row_blank(void) {
    struct stored_row stored = {.row = row_blank()};
    columns_clear(change_columns, COUNT_OF(change_columns), &stored.row);
    return stored;
}

static double percent_of(double ratio) {
    return round((ratio - 1) * 1e6) / 1e4 + 0.0; // adding 0 turns -0 into 0
}

static double if_known(double cost) {
    return cost > 0 ? cost : NAN;
}

struct stored_row stored_row_of_change(const struct comparison *comparison, size_t index,
                                       struct buffer *notes) {
    for (size_t i = 0; index == 0 && i < comparison->note_count; i++) {
        buffer_printf(notes, "%s%s", i > 0 ? "\n\n" : "", comparison->notes[i]);
    }
    const struct change *change = &comparison->changes[index];
    return (struct stored_row){
        .row = change->row,
        .verdict = verdict_name(change->verdict),
        .allowed = change->allowed ? "yes" : "no",
        .metric = METRIC_NAMES[change_metric(comparison, change)],
        .base = change->base,
        .head = change->head,
        .base_cpu_ns = if_known(change->cpu_ns[0]),
        .head_cpu_ns = if_known(change->cpu_ns[1]),
        .base_memory_bytes = if_known(change->memory_bytes[0]),
        .head_memory_bytes = if_known(change->memory_bytes[1]),
        .change_percent = percent_of(change->ratio),
        .ci_low_percent = percent_of(change->low),
        .ci_high_percent = percent_of(change->high),
        .threshold_percent = change_threshold(comparison, change),
        .pairs = change->pairs,
        .base_name = comparison->base_name != NULL ? comparison->base_name : "",
        .head_name = comparison->head_name != NULL ? comparison->head_name : "",
        .base_commit = change->base_commit,
        .head_commit = change->head_commit,
        .subject = change->subject,
        .step_percent = change->step > 0 ? percent_of(change->step) : NAN,
        .commit_number = change->commit_number > 0 ? (int64_t)change->commit_number : UNKNOWN_COUNT,
        .comparison_threshold_percent = comparison->threshold_percent,
        .comparison_strict = comparison->strict ? "yes" : "no",
        .comparison_notes = index == 0 ? buffer_text(notes) : "",
    };
}

static void add_notes(const char *text, struct comparison *comparison) {
    while (*(text += strspn(text, "\n")) != '\0') {
        const char *gap = strstr(text, "\n\n");
        size_t length = gap != NULL ? (size_t)(gap - text) : strlen(text);
        comparison_note(comparison, "%.*s", (int)length, text);
        text += length;
    }
}

static bool take_settings(struct row_reader *reader, struct change *change) {
    const struct stored_row *stored = &reader->current;
    struct comparison *comparison = reader->comparison;
    size_t metric = 0;
    while (metric < COUNT_OF(METRIC_NAMES) &&
           strcasecmp(stored->metric, METRIC_NAMES[metric]) != 0) {
        metric++;
    }
    if (metric == COUNT_OF(METRIC_NAMES)) {
        return reader_refuse(reader,
                             "metric \"%.60s\" is none of time_ns, cpu_ns, memory_bytes, "
                             "instructions and the figures",
                             stored->metric);
    }
    change->has_metric = true;
    change->metric = (enum metric)metric;
    comparison->strict |= strcasecmp(stored->comparison_strict, "yes") == 0;
    if (comparison->count > 0) {
        return (strcmp(comparison->base_name, stored->base_name) == 0 &&
                strcmp(comparison->head_name, stored->head_name) == 0) ||
               reader_refuse(reader, "this row compares other sides than "
                                     "those before it; give one comparison at a time");
    }
    comparison->metric = (enum metric)metric;
    comparison->threshold_percent = isnan(stored->comparison_threshold_percent)
                                        ? stored->threshold_percent
                                        : stored->comparison_threshold_percent;
    comparison->base_name = arena_text(&comparison->arena, stored->base_name);
    comparison->head_name = arena_text(&comparison->arena, stored->head_name);
    return true;
}

bool reader_add_change(struct row_reader *reader) {
    const struct stored_row *stored = &reader->current;
    struct change change = {
        .row = stored->row,
        .base = stored->base,
        .head = stored->head,
        .ratio = 1 + stored->change_percent / 100,
        .low = 1 + stored->ci_low_percent / 100,
        .high = 1 + stored->ci_high_percent / 100,
        .cpu_ns = {stored->base_cpu_ns, stored->head_cpu_ns},
        .memory_bytes = {stored->base_memory_bytes, stored->head_memory_bytes},
        .pairs = stored->pairs,
        .allowed = strcasecmp(stored->allowed, "yes") == 0,
        .threshold_percent = stored->threshold_percent,
        .base_commit = stored->base_commit,
        .head_commit = stored->head_commit,
        .subject = stored->subject,
        .step = 1 + stored->step_percent / 100,
        .commit_number = stored->commit_number > 0 ? (size_t)stored->commit_number : 0,
    };
    const char *ending = strrchr(change.row.detail, ';');
    change.fails_alike = ending != NULL && strcmp(ending, FAILS_ALIKE) == 0;
    while (strcasecmp(stored->verdict, verdict_name(change.verdict)) != 0) {
        if (change.verdict++ == VERDICT_MISSING) {
            return reader_refuse(
                reader,
                "verdict \"%.60s\" is none of slower, faster, same, inconclusive, new and missing",
                stored->verdict);
        }
    }
    if (!change.allowed && stored->allowed[0] != '\0' && strcasecmp(stored->allowed, "no") != 0) {
        return reader_refuse(reader, "allowed \"%.60s\" is neither yes nor no", stored->allowed);
    }
    if (isnan(stored->threshold_percent)) {
        return reader_refuse(reader, "threshold_percent is empty");
    }
    if (!take_settings(reader, &change)) {
        return false;
    }
    change.has_threshold = change.threshold_percent != reader->comparison->threshold_percent;
    add_notes(stored->comparison_notes, reader->comparison);
    comparison_add(reader->comparison, &change);
    return true;
}
