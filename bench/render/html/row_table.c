// The sortable table of all the rows.
#include "bench/render/html/page.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

static void add_row(struct table *table, const struct row *row) {
    double time = row_cost(row, METRIC_TIME), count = row_cost(row, METRIC_INSTRUCTIONS);
    double speedup = row_is_flattered(row) ? NAN : row->speedup, floor = row->read_floor_ns / time;
    double uncertainty = isnan(speedup) ? NAN : row_speedup_uncertainty(row);
    table_begin_line(table, "variant", TONE_PLAIN, row->variant);
    table_text(table, "isa", TONE_FAINT, row->isa);
    table_keyed(table, "threads", (double)row->threads,
                row->threads < 0 ? "-" : units_count((uint64_t)row->threads).text);
    table_text(table, "status", status_tone(row), row_status_name(row->status));
    table_keyed(table, "time", time, units_time(time).text);
    table_keyed(table, "95% CI", row_uncertainty(row),
                figure_uncertainty(row_uncertainty(row)).text);
    table_keyed(table, "ns/item", row->ns_per_item, figure_compact(row->ns_per_item).text);
    table_keyed(table, "floor", floor, figure_share(floor).text);
    table_keyed(table, "instructions", count, figure_cost(count, METRIC_INSTRUCTIONS).text);
    table_keyed(table, "speed-up", speedup, figure_ratio(speedup).text);
    table_keyed(table, "its 95% CI", uncertainty, figure_uncertainty(uncertainty).text);
    table_keyed(table, "memory", row_memory(row), units_bytes(row_memory(row)).text);
}

void page_row_table(struct page *page, const struct report *report) {
    const struct row *rows = report->rows;
    size_t count = MIN(report->count, MOST_SORTABLE_LINES);
    bool workloads_differ = false, builds_differ = false;
    for (size_t i = 0; i < count; i++) {
        workloads_differ |= row_order(rows, &rows[i], BY_WORKLOAD | BY_KIND) != 0;
        builds_differ |= row_order(rows, &rows[i], BY_SETTING) != 0 ||
                         (strcmp(rows->flags, rows[i].flags) != 0 && !row_is_command(&rows[i]));
    }
    struct table table = {.sortable = true};
    for (size_t i = 0; i < count; i++) {
        struct phrase workload = phrase_workload(&rows[i]), build = row_setting(&rows[i]);
        phrase_join(&workload, rows[i].kind == KIND_PROCESS ? "process" : "");
        phrase_join(&build, row_has_own_compiler(&rows[i]) ? rows[i].compiler : "");
        phrase_join(&build, rows[i].flags);
        add_row(&table, &rows[i]);
        table_text(&table, "workload", TONE_FAINT, workloads_differ ? workload.text : "");
        table_text(&table, "machine and build", TONE_FAINT, builds_differ ? build.text : "");
    }
    card_open(page, "Rows", "Choose a column to sort by it.");
    table_finish(&table, &page->document);
    say_cut(&page->document, count, report->count, "rows");
    card_close(page);
}
