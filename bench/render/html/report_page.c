// A report as a page: for each race its headline and its charts, and then all the rows.
#include "bench/render/html/page.h"

#include <stdlib.h>
#include <sys/param.h>

// How many charts a sweep gets along its axis, and along each other dimension; and how many inputs
// a gallery pictures.
enum { CHARTS_OF_AXIS = 4, CHARTS_OF_OTHERS = 2, THUMBNAILS = 10 };

static void write_gallery(struct page *page, const struct race *race, enum dimension axis) {
    struct curves curves = race_curves(race, axis, 2, race->varies[axis] ? 1 : 0);
    card_open(page, phrase_of("The inputs, by %s", DIMENSIONS[axis].name).text, "How each begins.");
    AUTO(buffer) pictures = {0};
    for (const struct curve *curve = curves.items; curve < curves.items + curves.count; curve++) {
        size_t shown = MIN(curve->count, THUMBNAILS);
        for (size_t i = 0; i < shown; i++) {
            const struct point *point = curve_at(curve, i, shown);
            write_thumbnail(&pictures, page->previews, point->best, point_value(point, axis).text);
        }
    }
    if (pictures.length > 0) {
        buffer_printf(page->out, "<div class=\"gallery\">\n%s</div>\n", pictures.data);
    }
    card_close(page);
}

static void write_cards(struct page *page, const struct race *race) {
    buffer_puts(page->out, "<div class=\"cards\">\n");
    bool has_commands = row_is_command(race->first) && !race->is_sweep;
    if (has_commands && race->metric == METRIC_TIME) {
        plot_commands(page, race);
    }
    plot_points(page, race);
    for (enum dimension axis = 0; race->is_sweep && axis < DIMENSION_COUNT; axis++) {
        if (race_sweeps(race, axis)) {
            size_t most = axis == race->axis ? CHARTS_OF_AXIS : CHARTS_OF_OTHERS;
            plot_curves(page, race_curves(race, axis, 2, most));
        }
    }
    buffer_puts(page->out, "</div>\n");
    write_gallery(page, race, DIMENSION_DENSITY);
    write_gallery(page, race, DIMENSION_SHAPE);
    card_open(page, "In figures", "");
    if (race->is_sweep) {
        write_sweep_table(&page->document, race);
    } else if (has_commands) {
        write_ranking_table(&page->document, race);
    }
    say_efficiency(&page->document, race);
    write_simulations(&page->document, race);
    card_close(page);
}

static void add_row(struct table *table, const struct row *row) {
    double time = row_cost(row, METRIC_TIME), count = row_cost(row, METRIC_INSTRUCTIONS);
    double speedup = row_is_flattered(row) ? NAN : row->speedup, floor = row->read_floor_ns / time;
    double uncertainty = isnan(speedup) ? NAN : row_speedup_uncertainty(row);
    table_begin_line(table, "variant", TONE_PLAIN, row->variant);
    table_text(table, "isa", TONE_PLAIN, row->isa);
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

static void write_rows(struct page *page, const struct report *report) {
    const struct row *rows = report->rows;
    size_t count = MIN(report->count, MOST_SORTABLE_LINES);
    struct table table = {.sortable = true};
    for (size_t i = 0; i < count; i++) {
        struct phrase workload = phrase_workload(&rows[i]), build = row_setting(&rows[i]);
        phrase_join(&workload, rows[i].kind == KIND_PROCESS ? "process" : "");
        phrase_join(&build, row_has_own_compiler(&rows[i]) ? rows[i].compiler : "");
        phrase_join(&build, row_is_command(&rows[i]) ? "" : rows[i].flags);
        add_row(&table, &rows[i]);
        table_text(&table, "workload", TONE_FAINT, workload.text);
        table_text(&table, "machine and build", TONE_FAINT, build.text);
    }
    card_open(page, "Rows", "Choose a column to sort by it.");
    table_finish(&table, &page->document);
    say_cut(&page->document, count, report->count, "rows");
    card_close(page);
}

void render_report_html(const struct report *report, const struct preview_source *previews,
                        struct buffer *out) {
    struct races races;
    races_build(report, &races);
    struct page page = page_open(out, races.count == 1 ? race_title(races.items).text : "Report");
    page.previews = previews;
    say_cut(&page.document, races.shown, races.count, "tables");
    say_if_busy(&page.document, report);
    buffer_puts(out, "<div class=\"badge\">");
    say_agreement(&page.document, report);
    buffer_puts(out, "</div>\n");
    for (const struct race *race = races.items; race < races.items + races.shown; race++) {
        buffer_puts(out, "<section>\n<header><div>\n");
        struct phrase subject = race_title(race);
        phrase_join(&subject, races.count > 1 ? row_setting(race->points->setting).text : "");
        page_headline(&page, subject.text, point_headline(race, race->featured));
        say_contrasts(&page.document, race, race->featured);
        say_findings(&page.document, race, 1);
        say_remarks(&page.document, race);
        buffer_puts(out, "</div>\n");
        write_thumbnail(out, previews, race->featured->best,
                        race_place(race, race->featured, DIMENSION_THREADS).text);
        buffer_puts(out, "</header>\n");
        write_cards(&page, race);
        buffer_puts(out, "</section>\n");
    }
    const struct row **rows = rows_sorted(report->rows, report->count, BY_RUN);
    write_rows(&page, report);
    page_provenance(&page, rows, report->count);
    page_close(&page);
    free(rows);
    arena_free(&races.arena);
}
