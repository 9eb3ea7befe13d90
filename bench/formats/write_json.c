// `benchmarks` has an entry for each sample of each timed row, and nothing else: compare.py takes
// every entry for a time, and so do tools that know no aggregates. `kernelrace` has the rows whole.
// Jansson writes one entry at a time, each on a line, so that a long report is never held as a
// tree.
#include "bench/formats/write.h"

#include "bench/formats/cell.h"
#include "bench/formats/json_text.h"
#include "bench/results/key.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// A list's entry while it is built.
struct entry {
    json_t *object;
    int digits; // that its numbers need; more would show 0.1 as 0.10000000000000001
    struct buffer cell;
    struct buffer *out;
};

static void put(struct entry *entry, const char *key, json_t *value) {
    entry->out->failed |= json_object_set_new(entry->object, key, value) != 0;
}

// The number whose text is in the entry's cell, so that it equals the CSV's.
static json_t *number_in_cell(struct entry *entry) {
    double number = strtod(buffer_text(&entry->cell), NULL);
    if (number == floor(number) && fabs(number) < 0x1p63) {
        return json_integer((json_int_t)number);
    }
    entry->digits = entry->cell.length > DBL_DIG + 1 ? DBL_DECIMAL_DIG : entry->digits;
    return json_real(number);
}

static json_t *number_of(struct entry *entry, double value) {
    buffer_truncate(&entry->cell, 0);
    number_write(&entry->cell, value);
    return number_in_cell(entry);
}

static void write_entry(const struct entry *entry) {
    struct buffer *out = entry->out;
    buffer_puts(out, out->failed || out->data[out->length - 1] == '[' ? "\n    " : ",\n    ");
    json_text_write(out, entry->object, entry->digits);
}

static void write_times(const struct row *row, const char *name, bool by_sample,
                        struct buffer *out) {
    by_sample &= row->sample_count > 0;
    size_t count = by_sample ? row->sample_count : 1;
    json_t *text = json_text_string(name);
    struct entry entry = {.object = json_pack("{sO sO ss sI si sI si}", "name", text, "run_name",
                                              text, "run_type", "iteration", "repetitions",
                                              (json_int_t)count, "repetition_index", 0, "threads",
                                              (json_int_t)(row->threads > 0 ? row->threads : 1),
                                              "iterations", 1),
                          .digits = DBL_DIG,
                          .out = out};
    // A row has one CPU time. Repeating it would pass for a sample without noise.
    double cost = row_cost(row, METRIC_TIME);
    double cpu_share = row->cpu_ns >= 0 && cost > 0 ? row->cpu_ns / cost : 1;
    for (size_t i = 0; i < count; i++) {
        double time = by_sample ? row->samples_ns[i] : cost;
        put(&entry, "repetition_index", json_integer((json_int_t)i));
        put(&entry, "real_time", number_of(&entry, time));
        put(&entry, "cpu_time", number_of(&entry, time * cpu_share));
        put(&entry, "time_unit", json_string("ns"));
        write_entry(&entry);
    }
    json_decref(text);
    json_decref(entry.object);
    buffer_free_into(&entry.cell, out);
}

// A key that was measured again gets a name of its own, or its samples would be pooled.
static void write_benchmarks(const struct report *report, bool by_sample, struct buffer *out) {
    const struct row **sorted = rows_sorted(report->rows, report->count, row_order_key);
    size_t *repeats = calloc(report->count + 1, sizeof *repeats);
    bool ready = sorted != NULL && repeats != NULL;
    for (size_t i = 1; ready && i < report->count; i++) {
        if (row_order_key(sorted[i - 1], sorted[i]) == 0) {
            repeats[sorted[i] - report->rows] = repeats[sorted[i - 1] - report->rows] + 1;
        }
    }
    for (size_t i = 0; ready && i < report->count; i++) {
        struct buffer name = {0};
        cell_write_key(&report->rows[i], &name);
        if (repeats[i] > 0) {
            buffer_printf(&name, "/run:%zu", repeats[i] + 1);
        }
        if (isfinite(row_cost(&report->rows[i], METRIC_TIME))) {
            write_times(&report->rows[i], buffer_text(&name), by_sample, out);
        }
        buffer_free_into(&name, out);
    }
    out->failed |= !ready;
    free(repeats);
    free(sorted);
}

static json_t *samples_of(struct entry *entry, const struct row *row) {
    json_t *samples = json_array();
    for (size_t i = 0; i < row->sample_count; i++) {
        json_t *sample = number_of(entry, row->samples_ns[i]);
        entry->out->failed |= json_array_append_new(samples, sample) != 0;
    }
    return samples;
}

// What is not known is left out.
static void write_row(const struct schema *schema, const struct row *row, struct buffer *out) {
    struct entry entry = {.object = json_object(), .digits = DBL_DIG, .out = out};
    for (size_t i = 0; i < schema->count; i++) {
        const struct column *column = schema->columns[i];
        buffer_truncate(&entry.cell, 0);
        cell_write(column, row, &entry.cell);
        if (entry.cell.length > 0) {
            bool is_number = column->type == COLUMN_COUNT || column->type == COLUMN_REAL;
            put(&entry, column->name,
                column->type == COLUMN_SAMPLES ? samples_of(&entry, row)
                : is_number                    ? number_in_cell(&entry)
                                               : json_text_string(entry.cell.data));
        }
    }
    for (size_t i = 0; i < schema->extra_count; i++) {
        const char *text = i < row->extra_count ? row->extras[i] : "";
        if (text[0] != '\0' || schema_find(schema, schema->extra_names[i]) == NULL) {
            put(&entry, schema->extra_names[i], json_text_string(text));
        }
    }
    write_entry(&entry);
    json_decref(entry.object);
    buffer_free_into(&entry.cell, out);
}

static void write_string(const char *text, struct buffer *out) {
    json_t *string = json_text_string(text);
    json_text_write(out, string, DBL_DIG);
    json_decref(string);
}

// Bencher insists on `caches`. Rows do not record them, and need not be from this machine.
static void write_report(const struct report *report, bool by_sample, struct buffer *out) {
    struct schema schema = schema_make(false, report->extra_names, report->extra_count);
    buffer_puts(out, "{\n  \"context\": {\"executable\": \"bench\", \"date\": ");
    write_string(report->count > 0 ? report->rows[0].timestamp : "", out);
    buffer_puts(out, ", \"caches\": []},\n  \"benchmarks\": [");
    write_benchmarks(report, by_sample, out);
    buffer_printf(out, "\n  ],\n  \"kernelrace\": {\"format\": %d, \"rows\": [", STORED_FORMAT);
    for (size_t i = 0; i < report->count; i++) {
        write_row(&schema, &report->rows[i], out);
    }
    buffer_puts(out, "\n  ]}\n}\n");
}

void report_write_json(const struct report *report, struct buffer *out) {
    write_report(report, true, out);
}

void report_write_json_rows(const struct report *report, struct buffer *out) {
    write_report(report, false, out);
}

void comparison_write_json(const struct comparison *comparison, struct buffer *out) {
    struct schema schema = schema_make(true, comparison->extra_names, comparison->extra_count);
    char summary[512];
    enum outcome outcome = comparison_outcome(comparison, summary, sizeof summary);
    buffer_printf(out, "{\n  \"exit_code\": %d,\n  \"summary\": ", (int)outcome);
    write_string(summary, out);
    buffer_printf(out, ",\n  \"kernelrace\": {\"" COMPARISON_COLUMN "\": %d, \"rows\": [",
                  STORED_FORMAT);
    struct buffer notes = {0};
    for (size_t i = 0; i < comparison->count; i++) {
        struct record record = record_of_change(comparison, i, &notes);
        write_row(&schema, &record.row, out);
    }
    buffer_free_into(&notes, out);
    buffer_puts(out, "\n  ]}\n}\n");
}
