// A report as a page: for each race its headline and its charts, and then all the rows.
#include "bench/render/html/page.h"

#include <stdlib.h>
#include <sys/param.h>

// How many charts a sweep gets along its axis, and along each other dimension; and how many inputs
// a gallery pictures.
enum { CHARTS_OF_AXIS = 4, CHARTS_OF_OTHERS = 2, THUMBNAILS = 10 };

static void write_agreement(struct page *page, const struct report *report) {
    say_if_busy(&page->document, report);
    buffer_puts(page->out, "<div class=\"badge\">");
    say_agreement(&page->document, report);
    buffer_puts(page->out, "</div>\n");
}

static struct phrase subject_of(const struct race *race, const struct races *races) {
    bool settings_differ = false;
    for (size_t i = 0; i < races->shown; i++) {
        settings_differ |=
            row_order(races->items[i].points->setting, race->points->setting, BY_SETTING) != 0;
    }
    struct phrase subject = race_title(race);
    phrase_join(&subject, race->is_sweep || race->count == 1
                              ? ""
                              : point_place(race->points, DIMENSION_THREADS).text);
    phrase_join(&subject, settings_differ ? row_setting(race->points->setting).text : "");
    return subject;
}

static struct headline headline_of(const struct race *race) {
    struct headline headline = point_headline(race, race->featured);
    if (race->is_sweep) {
        struct phrase place = race_place(race, race->featured, DIMENSION_COUNT);
        headline.verdict = phrase_of("%s: %s", place.text, headline.verdict.text);
    }
    return headline;
}

static void write_gallery(struct page *page, const struct race *race, enum dimension axis) {
    struct curves curves = race_curves(race, axis, 2, race->varies[axis] ? 1 : 0);
    card_open(page, phrase_of("The inputs, by %s", dimension_name(axis)).text, "How each begins.");
    struct buffer pictures = {0};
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
    buffer_free(&pictures);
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

void render_report_html(const struct report *report, const struct preview_source *previews,
                        struct buffer *out) {
    struct races races;
    races_build(report, &races);
    struct page page =
        page_open(out, races.count == 1 ? subject_of(races.items, &races).text : "Report");
    page.previews = previews;
    if (races.count != 1) {
        say_cut(&page.document, races.shown, races.count, "tables");
        write_agreement(&page, report);
    }
    for (const struct race *race = races.items; race < races.items + races.shown; race++) {
        buffer_puts(out, "<section>\n<header><div>\n");
        page_headline(&page, subject_of(race, &races).text, headline_of(race));
        say_contrasts(&page.document, race, race->featured);
        say_findings(&page.document, race, 1);
        if (races.count == 1) {
            write_agreement(&page, report);
        }
        say_remarks(&page.document, race);
        buffer_puts(out, "</div>\n");
        write_thumbnail(out, previews, race->featured->best,
                        race_place(race, race->featured, DIMENSION_THREADS).text);
        buffer_puts(out, "</header>\n");
        write_cards(&page, race);
        buffer_puts(out, "</section>\n");
    }
    const struct row **rows = rows_sorted(report->rows, report->count, BY_RUN);
    page_row_table(&page, report);
    page_provenance(&page, rows, report->count);
    page_close(&page);
    free(rows);
    arena_free(&races.arena);
}
