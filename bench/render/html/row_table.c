#include "bench/render/html/row_table.h"

#include "bench/render/content/remarks.h"
#include "bench/render/document/table.h"
#include "bench/results/key.h"

#include <math.h>
#include <string.h>

// The columns that only some reports need.
struct needs {
    bool times, instructions, paired, setting, workload;
};

static struct needs find_needs(const struct row *rows, size_t count) {
    struct needs needs = {0};
    for (const struct row *row = rows; row < rows + count; row++) {
        needs.times |= !isnan(row_cost(row, METRIC_TIME));
        needs.instructions |= !isnan(row_cost(row, METRIC_INSTRUCTIONS));
        needs.paired |= !isnan(row->speedup_low);
        needs.setting |= row_order_setting(rows, row) != 0 || strcmp(rows->flags, row->flags) != 0;
        needs.workload |= row_order_workload(rows, row) != 0 || row->kind != rows->kind;
    }
    return needs;
}

static void add_row(struct table *table, struct needs needs, const struct row *row) {
    table_text(table, "variant", TONE_PLAIN, row->variant);
    table_text(table, "isa", TONE_FAINT, row->isa);
    table_figure(table, "threads", (double)row->threads,
                 row->threads < 0 ? "-" : units_count((uint64_t)row->threads).text);
    table_text(table, "status", status_tone(row), row_status_name(row->status));
    if (needs.times) {
        double time = row_cost(row, METRIC_TIME);
        table_figure(table, "time", time, units_time(time).text);
        table_figure(table, "95% CI", row_uncertainty(row),
                     figure_uncertainty(row_uncertainty(row)).text);
        table_figure(table, "ns/item", row->ns_per_item, figure_compact(row->ns_per_item).text);
        table_figure(table, "floor", row->read_floor_ns / time,
                     figure_share(row->read_floor_ns / time).text);
    }
    if (needs.instructions) {
        double count = row_cost(row, METRIC_INSTRUCTIONS);
        table_figure(table, "instructions", count, figure_cost(count, METRIC_INSTRUCTIONS).text);
    }
    double speedup = row_is_flattered(row) ? NAN : row->speedup;
    table_figure(table, "speed-up", speedup, figure_ratio(speedup).text);
    if (needs.paired) {
        double uncertainty = isnan(speedup) ? NAN : row_speedup_uncertainty(row);
        table_figure(table, "its 95% CI", uncertainty, figure_uncertainty(uncertainty).text);
    }
    table_figure(table, "memory", row_memory(row), units_bytes(row_memory(row)).text);
    if (needs.workload) {
        struct phrase workload = phrase_workload(row);
        phrase_join(&workload, row->kind == KIND_PROCESS ? "process" : "");
        table_text(table, "workload", TONE_FAINT, workload.text);
    }
    if (needs.setting) {
        struct phrase setting = phrase_setting(row);
        phrase_join(&setting, row_has_own_compiler(row) ? row->compiler : "");
        phrase_join(&setting, row->flags);
        table_text(table, "machine and build", TONE_FAINT, setting.text);
    }
}

void page_row_table(struct page *page, const struct report *report) {
    size_t count = report->count < MOST_TABLE_ROWS ? report->count : MOST_TABLE_ROWS;
    if (count == 0) {
        return;
    }
    struct needs needs = find_needs(report->rows, count);
    struct table table = {.sortable = true};
    for (size_t i = 0; i < count; i++) {
        add_row(&table, needs, &report->rows[i]);
    }
    struct phrase explanation = phrase_of("Choose a column to sort by it.");
    if (count < report->count) {
        phrase_add(&explanation, " These are the first %s of %s rows; the CSV has them all.",
                   units_count(count).text, units_count(report->count).text);
    }
    card_open(page, "Rows", explanation.text);
    table_finish(&table, &page->document);
    card_close(page);
}
