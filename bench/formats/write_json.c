// `benchmarks` has an entry for each sample of each timed row, and nothing else: compare.py takes
// every entry for a time, and so do tools that know no aggregates. `kernelrace` has the rows whole.
#include "bench/formats/write.h"

#include "bench/base/array.h"
#include "bench/base/escape.h"
#include "bench/formats/cell.h"
#include "bench/formats/number.h"
#include "bench/results/key.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static int append_dumped(const char *bytes, size_t size, void *out) {
    buffer_append(out, bytes, size);
    return 0;
}

static void write_string(struct buffer *out, const char *text) {
    struct buffer clean = {0};
    escape_utf8(&clean, text);
    json_t *string = json_string(buffer_text(&clean));
    out->failed |=
        clean.failed || string == NULL ||
        json_dump_callback(string, append_dumped, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0;
    json_decref(string);
    buffer_free(&clean);
}

// Such as donut/shrink/avx2/random/n:1000/.../threads:1. It holds the whole key, so that tools
// which match by name never compare different inputs.
static void write_name(const struct row *row, size_t repeat, struct buffer *name) {
    static const char *const parts[] = {"problem", "variant", "isa",  "shape",      "n",      "m",
                                        "density", "batch",   "seed", "input_hash", "threads"};
    bool foreign = row->problem[0] == '\0';
    for (size_t i = 0; i < COUNT_OF(parts) && !foreign; i++) {
        const struct column *column = column_find(parts[i]);
        size_t before = name->length;
        buffer_puts(name, before > 0 ? "/" : "");
        if (column->type != COLUMN_TEXT) {
            buffer_printf(name, "%s:", column->name);
        }
        size_t labelled = name->length;
        cell_write(column, row, name);
        if (name->length == labelled) {
            buffer_truncate(name, before);
        }
    }
    buffer_puts(name, foreign ? row->variant : "");
    buffer_puts(name, row->kind == KIND_PROCESS ? "/process" : "");
    if (repeat > 0) {
        buffer_printf(name, "/run:%zu", repeat + 1);
    }
}

static void write_samples(const struct row *row, size_t repeat, const char **separator,
                          struct buffer *out) {
    struct buffer plain = {0};
    struct buffer name = {0};
    write_name(row, repeat, &plain);
    write_string(&name, buffer_text(&plain));
    size_t count = row->sample_count > 0 ? row->sample_count : 1;
    // A row has one CPU time. Repeating it would pass for a sample without noise.
    double cpu_share = row->cpu_ns >= 0 && row->median_ns > 0 ? row->cpu_ns / row->median_ns : 1;
    for (size_t i = 0; i < count; i++, *separator = ",") {
        double time = row->sample_count > 0 ? row->samples_ns[i] : row->median_ns;
        buffer_printf(out,
                      "%s\n    {\"name\": %s, \"run_name\": %s, \"run_type\": \"iteration\", "
                      "\"repetitions\": %zu, \"repetition_index\": %zu, \"threads\": %" PRId64
                      ", \"iterations\": 1, \"real_time\": ",
                      *separator, buffer_text(&name), buffer_text(&name), count, i,
                      row->threads > 0 ? row->threads : 1);
        number_write(out, time);
        buffer_puts(out, ", \"cpu_time\": ");
        number_write(out, time * cpu_share);
        buffer_puts(out, ", \"time_unit\": \"ns\"}");
    }
    out->failed |= plain.failed || name.failed;
    buffer_free(&plain);
    buffer_free(&name);
}

// A key that was measured again gets a name of its own, or its samples would be pooled.
static void write_benchmarks(const struct report *report, struct buffer *out) {
    struct failure failure = {0};
    const struct row **sorted = rows_sorted(report->rows, report->count, row_order_key, &failure);
    size_t *repeats = calloc(report->count + 1, sizeof *repeats);
    if (sorted == NULL || repeats == NULL) {
        out->failed = true;
    } else {
        for (size_t i = 1; i < report->count; i++) {
            if (row_order_key(sorted[i - 1], sorted[i]) == 0) {
                repeats[sorted[i] - report->rows] = repeats[sorted[i - 1] - report->rows] + 1;
            }
        }
        const char *separator = "";
        for (size_t i = 0; i < report->count; i++) {
            if (isfinite(row_cost(&report->rows[i], METRIC_TIME))) {
                write_samples(&report->rows[i], repeats[i], &separator, out);
            }
        }
    }
    free(repeats);
    free(sorted);
}

static void write_value(const struct column *column, const struct row *row, const char *text,
                        struct buffer *out) {
    if (column->type == COLUMN_SAMPLES) {
        for (size_t i = 0; i < row->sample_count; i++) {
            buffer_puts(out, i == 0 ? "[" : ", ");
            number_write(out, row->samples_ns[i]);
        }
        buffer_putc(out, ']');
    } else if (column->type == COLUMN_COUNT || column->type == COLUMN_REAL) {
        buffer_puts(out, text);
    } else {
        write_string(out, text);
    }
}

// What is not known is left out.
static void write_row(const struct report *report, const struct row *row, struct buffer *out) {
    struct buffer cell = {0};
    const char *separator = "{";
    for (size_t i = 0; i < column_count; i++) {
        buffer_truncate(&cell, 0);
        cell_write(&columns[i], row, &cell);
        if (cell.length > 0) {
            buffer_printf(out, "%s\"%s\": ", separator, columns[i].name);
            write_value(&columns[i], row, cell.data, out);
            separator = ", ";
        }
    }
    for (size_t i = 0; i < report->extra_count; i++) {
        buffer_puts(out, separator);
        write_string(out, report->extra_names[i]);
        buffer_puts(out, ": ");
        write_string(out, i < row->extra_count ? row->extras[i] : "");
    }
    buffer_putc(out, '}');
    out->failed |= cell.failed;
    buffer_free(&cell);
}

void report_write_json(const struct report *report, struct buffer *out) {
    buffer_puts(out, "{\n  \"context\": {\"executable\": \"bench\", \"date\": ");
    write_string(out, report->count > 0 ? report->rows[0].timestamp : "");
    buffer_puts(out, "},\n  \"benchmarks\": [");
    write_benchmarks(report, out);
    buffer_printf(out, "\n  ],\n  \"kernelrace\": {\"format\": %d, \"rows\": [", REPORT_FORMAT);
    for (size_t i = 0; i < report->count; i++) {
        buffer_puts(out, i > 0 ? ",\n    " : "\n    ");
        write_row(report, &report->rows[i], out);
    }
    buffer_puts(out, "\n  ]}\n}\n");
}
