// `benchmarks` has an entry for each sample of each timed row, and nothing else: compare.py takes
// every entry for a time, and so do tools that know no aggregates. `kernelrace` has the rows whole.
// Each entry is one line, and its numbers have the digits that they have in the CSV.
#include "bench/formats/write.h"

#include "bench/formats/internal.h"
#include "bench/formats/json_text.h"

#include <inttypes.h>
#include <math.h>

static char last_written(const struct buffer *out) {
    return out->data[out->length - 1];
}

static void open_entry(struct buffer *out) {
    buffer_puts(out, last_written(out) == '[' ? "\n    {" : ",\n    {");
}

static void write_times(const struct row *row, const char *name, bool by_sample,
                        struct buffer *out) {
    by_sample &= row->sample_count > 0;
    size_t count = by_sample ? row->sample_count : 1;
    // A row has one CPU time. Repeating it would pass for a sample without noise.
    double cost = row_cost(row, METRIC_TIME);
    double cpu_share = row->cpu_ns >= 0 && cost > 0 ? row->cpu_ns / cost : 1;
    for (size_t i = 0; isfinite(cost) && i < count; i++) {
        double time = by_sample ? row->samples_ns[i] : cost;
        open_entry(out);
        buffer_puts(out, "\"name\": ");
        json_text_write(out, name);
        buffer_puts(out, ", \"run_name\": ");
        json_text_write(out, name);
        buffer_printf(
            out,
            ", \"run_type\": \"iteration\", \"repetitions\": %zu, \"repetition_index\": %zu"
            ", \"threads\": %" PRId64 ", \"iterations\": 1, \"real_time\": ",
            count, i, row->threads > 0 ? row->threads : 1);
        number_write(out, time);
        buffer_puts(out, ", \"cpu_time\": ");
        number_write(out, time * cpu_share);
        buffer_puts(out, ", \"time_unit\": \"ns\"}");
    }
}

// A key that was measured again gets a name of its own, or its samples would be pooled.
static void write_benchmarks(const struct report *report, bool by_sample, struct buffer *out) {
    json_auto_t *runs = json_object(); // how often each name has come
    for (size_t i = 0; i < report->count; i++) {
        AUTO(buffer) name = {0};
        row_write_key(&report->rows[i], &name);
        json_int_t run = 1 + json_integer_value(json_object_get(runs, buffer_text(&name)));
        json_object_set_new_nocheck(runs, buffer_text(&name), json_integer(run));
        if (run > 1) {
            buffer_printf(&name, "/run:%" JSON_INTEGER_FORMAT, run);
        }
        write_times(&report->rows[i], buffer_text(&name), by_sample, out);
    }
}

// What is not known is left out, except in an extra column, which would otherwise be lost.
static void write_row(const struct schema *schema, const struct row *row, struct buffer *out) {
    AUTO(buffer) cell = {0};
    open_entry(out);
    for (const struct field *field = schema->fields; field < schema->fields + schema->count;
         field++) {
        enum column_type type = cell_write(*field, row, &cell);
        if (cell.length == 0 && field->column != NULL) {
            continue;
        }
        buffer_puts(out, last_written(out) == '{' ? "" : ", ");
        json_text_write(out, field->name);
        buffer_puts(out, ": ");
        if (type == COLUMN_SAMPLES) {
            for (size_t i = 0; i < row->sample_count; i++) {
                buffer_puts(out, i == 0 ? "[" : ", ");
                number_write(out, row->samples_ns[i]);
            }
            buffer_putc(out, ']');
        } else {
            bool is_number = type == COLUMN_COUNT || type == COLUMN_REAL;
            (is_number ? buffer_puts : json_text_write)(out, buffer_text(&cell));
        }
    }
    buffer_putc(out, '}');
}

// Bencher insists on `caches`. Rows do not record them, and need not be from this machine.
static void write_report(const struct report *report, bool by_sample, struct buffer *out) {
    struct schema schema = schema_make(false, report->extra_names, report->extra_count);
    buffer_puts(out, "{\n  \"context\": {\"executable\": \"bench\", \"date\": ");
    json_text_write(out, report->count > 0 ? report->rows[0].timestamp : "");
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
    json_text_write(out, summary);
    buffer_printf(out, ",\n  \"kernelrace\": {\"" COMPARISON_COLUMN "\": %d, \"rows\": [",
                  STORED_FORMAT);
    AUTO(buffer) notes = {0};
    for (size_t i = 0; i < comparison->count; i++) {
        struct stored_row stored = stored_row_of_change(comparison, i, &notes);
        write_row(&schema, &stored.change.row, out);
    }
    buffer_puts(out, "\n  ]}\n}\n");
}
