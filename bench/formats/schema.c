// The columns of each kind of file, a comparison's changes as stored rows, and rows as text.
#include "bench/formats/internal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define AT(title, member) .name = #title, offsetof(struct stored_row, member)
#define MEMBER(name) AT(name, name)
#define OF_CHANGE(name) AT(name, change.name)
#define OF_ROW(name) AT(name, change.row.name)

// In the order of enum metric.
static const char *const METRIC_NAMES[] = {"time_ns", "instructions", "memory_bytes", "cpu_ns",
                                           "figure",  "figure_ns",    "figure_rate",  NULL};
static const char *const NO_OR_YES[] = {"no", "yes", NULL};

static const struct column change_columns[] = {
    {OF_CHANGE(verdict), COLUMN_WORD, COLUMN_REQUIRED, VERDICT_NAMES},
    {MEMBER(allowed), COLUMN_WORD, 0, NO_OR_YES},
    {OF_CHANGE(metric), COLUMN_WORD, COLUMN_REQUIRED, METRIC_NAMES},
    {OF_CHANGE(base), COLUMN_REAL, 0},
    {OF_CHANGE(head), COLUMN_REAL, 0},
    {MEMBER(change_percent), COLUMN_REAL, COLUMN_SIGNED},
    {MEMBER(ci_low_percent), COLUMN_REAL, COLUMN_SIGNED},
    {MEMBER(ci_high_percent), COLUMN_REAL, COLUMN_SIGNED},
    {OF_CHANGE(threshold_percent), COLUMN_REAL, COLUMN_REQUIRED},
    {OF_CHANGE(pairs), COLUMN_COUNT, 0},
    {MEMBER(base_name), COLUMN_TEXT, 0},
    {MEMBER(head_name), COLUMN_TEXT, 0},
    {OF_CHANGE(base_commit), COLUMN_TEXT, COLUMN_ADDED},
    {OF_CHANGE(head_commit), COLUMN_TEXT, COLUMN_ADDED},
    {OF_CHANGE(subject), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(cpu), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(timestamp), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(compiler), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(build_type), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(commit), COLUMN_TEXT, COLUMN_ADDED},
    {OF_ROW(command), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(comparison_threshold_percent), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(comparison_strict), COLUMN_WORD, COLUMN_ADDED, NO_OR_YES},
    {MEMBER(comparison_notes), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(commit_number), COLUMN_COUNT, COLUMN_ADDED},
    {MEMBER(step_percent), COLUMN_REAL, COLUMN_ADDED | COLUMN_SIGNED},
    {AT(base_cpu_ns, change.cpu_ns[0]), COLUMN_REAL, COLUMN_ADDED},
    {AT(head_cpu_ns, change.cpu_ns[1]), COLUMN_REAL, COLUMN_ADDED},
    {AT(base_memory_bytes, change.memory_bytes[0]), COLUMN_REAL, COLUMN_ADDED},
    {AT(head_memory_bytes, change.memory_bytes[1]), COLUMN_REAL, COLUMN_ADDED},
};

// The index of the field of that name, or the count of fields.
static size_t index_of(const struct schema *schema, const char *name) {
    size_t i = 0;
    while (i < schema->count && strcasecmp(schema->fields[i].name, name) != 0) {
        i++;
    }
    return i;
}

struct schema schema_make(bool is_comparison, const char *const *extra_names, size_t extra_count) {
    struct schema schema = {.is_comparison = is_comparison,
                            .format_name = is_comparison ? COMPARISON_COLUMN : FORMAT_COLUMN};
    for (const struct column *each = columns; each < columns + column_count; each++) {
        if (!is_comparison || each->flags & COLUMN_COMPARED) {
            schema.fields[schema.count++] = (struct field){each->name, each, SIZE_MAX};
        }
    }
    for (size_t i = 0; is_comparison && i < COUNT_OF(change_columns); i++) {
        const struct column *each = &change_columns[i];
        schema.fields[schema.count++] = (struct field){each->name, each, SIZE_MAX};
    }
    for (size_t i = 0; i < extra_count; i++) {
        size_t at = index_of(&schema, extra_names[i]);
        if (at == schema.count) {
            schema.fields[schema.count++].name = extra_names[i];
        }
        schema.fields[at].extra = i;
    }
    return schema;
}

struct field schema_find(const struct schema *schema, const char *name) {
    size_t at = index_of(schema, name);
    return at < schema->count ? schema->fields[at] : (struct field){name, NULL, SIZE_MAX};
}

void reader_begin_row(struct row_reader *reader) {
    arena_free(&reader->cells);
    reader->current = (struct stored_row){.change = change_blank()};
    columns_clear(change_columns, COUNT_OF(change_columns), &reader->current.change.row);
    reader->current.change.row.extras = reader->extras;
}

static double percent_of(double ratio) {
    return round((ratio - 1) * 1e6) / 1e4 + 0.0; // adding 0 turns -0 into 0
}

struct stored_row stored_row_of_change(const struct comparison *comparison, size_t index,
                                       struct buffer *notes) {
    for (size_t i = 0; index == 0 && i < comparison->note_count; i++) {
        buffer_printf(notes, "%s%s", i > 0 ? "\n\n" : "", comparison->notes[i]);
    }
    struct change change = comparison->changes[index];
    change.metric = change_metric(comparison, &change);
    change.threshold_percent = change_threshold(comparison, &change);
    for (size_t side = 0; side < 2; side++) {
        change.cpu_ns[side] = change.cpu_ns[side] > 0 ? change.cpu_ns[side] : NAN;
        change.memory_bytes[side] = change.memory_bytes[side] > 0 ? change.memory_bytes[side] : NAN;
    }
    return (struct stored_row){
        .change = change,
        .change_percent = percent_of(change.ratio),
        .ci_low_percent = percent_of(change.low),
        .ci_high_percent = percent_of(change.high),
        .step_percent = change.step > 0 ? percent_of(change.step) : NAN,
        .commit_number = change.commit_number > 0 ? (int64_t)change.commit_number : UNKNOWN_COUNT,
        .allowed = change.allowed,
        .base_name = comparison->base_name != NULL ? comparison->base_name : "",
        .head_name = comparison->head_name != NULL ? comparison->head_name : "",
        .comparison_notes = index == 0 ? buffer_text(notes) : "",
        .comparison_threshold_percent = comparison->threshold_percent,
        .comparison_strict = comparison->strict,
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

bool reader_add_change(struct row_reader *reader) {
    const struct stored_row *stored = &reader->current;
    struct comparison *comparison = reader->comparison;
    struct change change = stored->change;
    if (isnan(change.threshold_percent)) {
        return reader_refuse(reader, "threshold_percent is empty");
    }
    if (comparison->count == 0) {
        comparison->metric = change.metric;
        comparison->threshold_percent = isnan(stored->comparison_threshold_percent)
                                            ? change.threshold_percent
                                            : stored->comparison_threshold_percent;
        comparison->base_name = arena_text(&comparison->arena, stored->base_name);
        comparison->head_name = arena_text(&comparison->arena, stored->head_name);
    } else if (strcmp(comparison->base_name, stored->base_name) != 0 ||
               strcmp(comparison->head_name, stored->head_name) != 0) {
        return reader_refuse(reader, "this row compares other sides than those before it; give one "
                                     "comparison at a time");
    }
    comparison->strict |= stored->comparison_strict;
    add_notes(stored->comparison_notes, comparison);

    change.ratio = 1 + stored->change_percent / 100;
    change.low = 1 + stored->ci_low_percent / 100;
    change.high = 1 + stored->ci_high_percent / 100;
    change.step = 1 + stored->step_percent / 100;
    change.commit_number = stored->commit_number > 0 ? (size_t)stored->commit_number : 0;
    change.allowed = stored->allowed;
    change.has_metric = true;
    change.has_threshold = change.threshold_percent != comparison->threshold_percent;
    const char *ending = strrchr(change.row.detail, ';');
    change.fails_alike = ending != NULL && strcmp(ending, FAILS_ALIKE) == 0;
    comparison_add(comparison, &change);
    return true;
}

enum column_type cell_write(struct field field, const struct row *row, struct buffer *cell) {
    const struct column *column = field.column;
    buffer_truncate(cell, 0);
    buffer_puts(cell, row_extra(row, field.extra));
    if (column == NULL || cell->length > 0) {
        return COLUMN_TEXT;
    }
    const void *value = column_value(column, row);
    switch (column->type) {
    case COLUMN_TEXT:
    case COLUMN_HASH:
        buffer_puts(cell, *(const char *const *)value);
        break;
    case COLUMN_COUNT:
        if (*(const int64_t *)value != UNKNOWN_COUNT) {
            buffer_printf(cell, "%" PRId64, *(const int64_t *)value);
        }
        break;
    case COLUMN_REAL:
        (column->flags & COLUMN_EXACT ? number_write_exact : number_write)(cell,
                                                                           *(const double *)value);
        break;
    case COLUMN_WORD:
        buffer_puts(cell, column->words[*(const unsigned *)value]);
        break;
    case COLUMN_SAMPLES:
        for (size_t i = 0; i < row->sample_count; i++) {
            buffer_puts(cell, i > 0 ? " " : "");
            number_write(cell, row->samples_ns[i]);
        }
        break;
    }
    return column->type;
}

void row_write_key(const struct row *row, struct buffer *name) {
    static const char *const parts[] = {"variant", "isa",   "shape", "n",          "m",
                                        "density", "batch", "seed",  "input_hash", "threads"};
    const struct schema schema = schema_make(false, NULL, 0);
    AUTO(buffer) cell = {0};
    bool has_problem = row->problem[0] != '\0';
    buffer_puts(name, has_problem ? row->problem : row->variant);
    for (size_t i = 0; has_problem && i < COUNT_OF(parts); i++) {
        bool is_word = cell_write(schema_find(&schema, parts[i]), row, &cell) == COLUMN_TEXT;
        if (cell.length > 0) {
            buffer_printf(name, "/%s%s%s", is_word ? "" : parts[i], is_word ? "" : ":", cell.data);
        }
    }
    buffer_puts(name, row->kind == KIND_PROCESS ? "/process" : "");
}
