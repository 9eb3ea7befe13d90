#include "bench/formats/record.h"

#include "bench/base/memory.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define MEMBER(name) #name, offsetof(struct record, name)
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
};

static const char *const METRIC_NAMES[] = {[METRIC_TIME] = "time_ns",
                                           [METRIC_INSTRUCTIONS] = "instructions",
                                           [METRIC_MEMORY] = "memory_bytes"};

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

struct record record_blank(void) {
    struct record record = {.row = row_blank()};
    columns_clear(change_columns, COUNT_OF(change_columns), &record.row);
    return record;
}

static double percent_of(double ratio) {
    return round((ratio - 1) * 1e6) / 1e4 + 0.0; // adding 0 turns -0 into 0
}

struct record record_of_change(const struct comparison *comparison, size_t index,
                               struct buffer *notes) {
    for (size_t i = 0; index == 0 && i < comparison->note_count; i++) {
        buffer_printf(notes, "%s%s", i > 0 ? "\n\n" : "", comparison->notes[i]);
    }
    const struct change *change = &comparison->changes[index];
    return (struct record){
        .row = change->row,
        .verdict = verdict_name(change->verdict),
        .allowed = change->allowed ? "yes" : "no",
        .metric = METRIC_NAMES[comparison->metric],
        .base = change->base,
        .head = change->head,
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

// A note that several shards share is kept once.
static bool add_notes(const char *text, struct comparison *comparison, struct failure *failure) {
    while (*text != '\0') {
        const char *gap = strstr(text, "\n\n");
        size_t length = gap != NULL ? (size_t)(gap - text) : strlen(text);
        bool known = length == 0;
        for (size_t i = 0; i < comparison->note_count; i++) {
            const char *note = comparison->notes[i];
            known |= strncmp(note, text, length) == 0 && note[length] == '\0';
        }
        if (!known && !(comparison_note(comparison, "%.*s", (int)length, text), true)) {
            return false;
        }
        text += length + strspn(text + length, "\n");
    }
    return true;
}

static bool take_settings(const struct record *record, const char *place,
                          struct comparison *comparison, struct failure *failure) {
    size_t metric = 0;
    while (metric < COUNT_OF(METRIC_NAMES) &&
           strcasecmp(record->metric, METRIC_NAMES[metric]) != 0) {
        metric++;
    }
    if (metric == COUNT_OF(METRIC_NAMES)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s: metric \"%.60s\" is none of time_ns, instructions and memory_bytes",
                         place, record->metric);
    }
    comparison->strict |= strcasecmp(record->comparison_strict, "yes") == 0;
    if (comparison->count > 0) {
        return (comparison->metric == (enum metric)metric &&
                strcmp(comparison->base_name, record->base_name) == 0 &&
                strcmp(comparison->head_name, record->head_name) == 0) ||
               fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s: this row compares other sides, or by another metric, than those "
                         "before it; give one comparison at a time",
                         place);
    }
    comparison->metric = (enum metric)metric;
    comparison->threshold_percent = isnan(record->comparison_threshold_percent)
                                        ? record->threshold_percent
                                        : record->comparison_threshold_percent;
    comparison->base_name = arena_text(&comparison->arena, record->base_name);
    comparison->head_name = arena_text(&comparison->arena, record->head_name);
    return (comparison->base_name != NULL && comparison->head_name != NULL) ||
           fail_out_of_memory(failure);
}

bool record_add_change(const struct record *record, const char *place,
                       struct comparison *comparison, struct failure *failure) {
    struct change change = {
        .row = record->row,
        .base = record->base,
        .head = record->head,
        .ratio = 1 + record->change_percent / 100,
        .low = 1 + record->ci_low_percent / 100,
        .high = 1 + record->ci_high_percent / 100,
        .pairs = record->pairs,
        .allowed = strcasecmp(record->allowed, "yes") == 0,
        .threshold_percent = record->threshold_percent,
        .base_commit = record->base_commit,
        .head_commit = record->head_commit,
        .subject = record->subject,
        .step = 1 + record->step_percent / 100,
        .commit_number = record->commit_number > 0 ? (size_t)record->commit_number : 0,
    };
    const char *ending = strrchr(change.row.detail, ';');
    change.fails_alike = ending != NULL && strcmp(ending, FAILS_ALIKE) == 0;
    while (strcasecmp(record->verdict, verdict_name(change.verdict)) != 0) {
        if (change.verdict++ == VERDICT_MISSING) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "%s: verdict \"%.60s\" is none of slower, faster, same, "
                             "inconclusive, new and missing",
                             place, record->verdict);
        }
    }
    if (!change.allowed && record->allowed[0] != '\0' && strcasecmp(record->allowed, "no") != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: allowed \"%.60s\" is neither yes nor no",
                         place, record->allowed);
    }
    if (isnan(record->threshold_percent)) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: threshold_percent is empty", place);
    }
    if (!take_settings(record, place, comparison, failure)) {
        return false;
    }
    change.has_threshold = change.threshold_percent != comparison->threshold_percent;
    return add_notes(record->comparison_notes, comparison, failure) &&
           (comparison_add(comparison, &change), true);
}
