#include "bench/formats/write.h"

#include "bench/base/array.h"
#include "bench/formats/cell.h"
#include "bench/formats/csv_text.h"
#include "bench/formats/number.h"

#include <math.h>

// RFC 4180 has CRLF; every reader takes LF, which line tools need.
static const char LINE_END[] = "\n";

// Of the columns that have all of `flags`; each with a comma before it.
static void write_names(unsigned flags, struct buffer *out) {
    for (size_t i = 0; i < column_count; i++) {
        if ((columns[i].flags & flags) == flags) {
            buffer_printf(out, ",%s", columns[i].name);
        }
    }
}

static void write_cells(const struct row *row, unsigned flags, struct buffer *out) {
    for (const struct column *column = columns; column < columns + column_count; column++) {
        if ((column->flags & flags) != flags) {
            continue;
        }
        buffer_putc(out, ',');
        if (column_holds_text(column)) {
            csv_text_write(out, *(const char *const *)column_value(column, row));
        } else {
            cell_write(column, row, out);
        }
    }
}

static void write_extras(const char *const *texts, size_t known, size_t count, struct buffer *out) {
    for (size_t i = 0; i < count; i++) {
        buffer_putc(out, ',');
        csv_text_write(out, i < known ? texts[i] : "");
    }
    buffer_puts(out, LINE_END);
}

void report_write_csv(const struct report *report, size_t first, struct buffer *out) {
    if (first == 0) {
        buffer_puts(out, FORMAT_COLUMN "," ROWS_COLUMN);
        write_names(0, out);
        write_extras(report->extra_names, report->extra_count, report->extra_count, out);
    }
    for (size_t i = first; i < report->count; i++) {
        const struct row *row = &report->rows[i];
        buffer_printf(out, "%d,%zu", REPORT_FORMAT, report->count);
        write_cells(row, 0, out);
        write_extras(row->extras, row->extra_count, report->extra_count, out);
    }
}

static double percent(double ratio) {
    return round((ratio - 1) * 1e6) / 1e4 + 0.0; // adding 0 turns -0 into 0
}

static void write_change(const struct comparison *comparison, const struct change *change,
                         struct buffer *out) {
    buffer_printf(out, "%d,%zu", COMPARISON_FORMAT, comparison->count);
    write_cells(&change->row, COLUMN_COMPARED, out);
    buffer_printf(out, ",%s,%s,%s", verdict_name(change->verdict), change->allowed ? "yes" : "no",
                  comparison->metric == METRIC_TIME ? "time_ns" : "instructions");
    const double numbers[] = {
        change->base,
        change->head,
        percent(change->ratio),
        percent(change->low),
        percent(change->high),
        comparison->threshold_percent,
        change->pairs == UNKNOWN_COUNT ? NAN : (double)change->pairs,
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_putc(out, ',');
        number_write(out, numbers[i]);
    }
    const char *names[] = {comparison->base_name != NULL ? comparison->base_name : "",
                           comparison->head_name != NULL ? comparison->head_name : ""};
    write_extras(names, COUNT_OF(names), COUNT_OF(names), out);
}

void comparison_write_csv(const struct comparison *comparison, struct buffer *out) {
    buffer_puts(out, COMPARISON_COLUMN "," ROWS_COLUMN);
    write_names(COLUMN_COMPARED, out);
    buffer_puts(out, ",verdict,allowed,metric,base,head,change_percent,ci_low_percent,"
                     "ci_high_percent,threshold_percent,pairs,base_name,head_name");
    buffer_puts(out, LINE_END);
    for (size_t i = 0; i < comparison->count; i++) {
        write_change(comparison, &comparison->changes[i], out);
    }
}
