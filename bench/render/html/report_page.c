// A report as a page: for each race its finding and its charts, and then all the rows.
#include "bench/render/content/agreement.h"
#include "bench/render/content/finding.h"
#include "bench/render/content/pairs.h"
#include "bench/render/content/ranking_table.h"
#include "bench/render/content/remarks.h"
#include "bench/render/content/simulation.h"
#include "bench/render/content/sweep_table.h"
#include "bench/render/html/plots.h"
#include "bench/render/html/row_table.h"
#include "bench/results/key.h"

enum { MOST_CURVES_OF_AXIS = 4, MOST_CURVES_OF_OTHERS = 2, MOST_THUMBNAILS = 10 };

struct report_page {
    struct page page;
    const struct report *report;
    bool has_agreement;
};

static void write_agreement(struct report_page *state) {
    if (!state->has_agreement) {
        say_if_busy(&state->page.document, state->report);
        buffer_puts(state->page.out, "<div class=\"badge\">");
        say_agreement(&state->page.document, state->report);
        buffer_puts(state->page.out, "</div>\n");
    }
    state->has_agreement = true;
}

static void open_hero(struct page *page, const char *subject, struct finding finding) {
    buffer_puts(page->out, "<section>\n<header><div>\n");
    page_headline(page, subject, finding.verdict.text);
    if (finding.margin.text[0] != '\0') {
        page_text(page, "<p class=\"margin\">", finding.margin.text, "</p>\n");
    }
}

// `race` is NULL where its remarks have been made already.
static void close_hero(struct report_page *state, const struct race *race, const struct row *row,
                       const char *place) {
    write_agreement(state);
    if (race != NULL) {
        say_remarks(&state->page.document, race);
    }
    buffer_puts(state->page.out, "</div>\n");
    page_thumbnail(&state->page, row, place);
    buffer_puts(state->page.out, "</header>\n<div class=\"cards\">\n");
}

static bool races_differ_in_setting(const struct races *races) {
    for (size_t i = 1; i < races->count; i++) {
        if (row_order_setting(races->items[0].setting, races->items[i].setting) != 0) {
            return true;
        }
    }
    return false;
}

static struct phrase subject_of(const struct race *race, const struct sweep_point *point,
                                const struct races *races) {
    struct phrase subject = race_is_sweep(race) ? sweep_title(race) : workload_title(race, point);
    phrase_join(&subject, race_is_sweep(race) ? "" : point_place(point, DIMENSION_THREADS).text);
    phrase_join(&subject, races_differ_in_setting(races) ? phrase_setting(race->setting).text : "");
    return subject;
}

static void write_simulation_card(struct page *page, const struct race *race,
                                  const struct sweep_point *point, const char *place) {
    if (point_is_simulated(point)) {
        buffer_puts(page->out, "<div class=\"card\">\n");
        write_simulation(&page->document, race, point, place);
        card_close(page);
    }
}

static void write_workload(struct report_page *state, const struct curve *workload,
                           const char *subject, bool with_remarks) {
    struct page *page = &state->page;
    const struct race *race = workload->race;
    const struct sweep_point *first = workload->points, *end = first + workload->count;
    open_hero(page, subject, point_finding(race, first));
    say_pairs(&page->document, race, first, "");
    for (const struct sweep_point *point = first + 1; point < end; point++) {
        document_say(&page->document, TONE_PLAIN,
                     finding_at(race, point, point_place(point, DIMENSION_THREADS).text).text);
        say_pairs(&page->document, race, point, "");
    }
    say_efficiency(&page->document, workload);
    close_hero(state, with_remarks ? race : NULL, first->rows[0], "");
    for (const struct sweep_point *point = first; point < end; point++) {
        plot_ranking(page, workload, point, point_place(point, DIMENSION_THREADS).text);
    }
    for (const struct sweep_point *point = first; point < end; point++) {
        plot_samples(page, race, point, point_place(point, DIMENSION_THREADS).text);
    }
    buffer_puts(page->out, "</div>\n");
    for (const struct sweep_point *point = first; point < end; point++) {
        write_simulation_card(page, race, point, point_place(point, DIMENSION_THREADS).text);
    }
    buffer_puts(page->out, "</section>\n");
}

static struct finding sweep_finding(const struct race *race, const struct sweep_point *focus) {
    return (struct finding){sweep_verdict(race),
                            finding_at(race, focus, race_place(race, focus, DIMENSION_COUNT).text)};
}

static void write_curves(struct page *page, struct race *race) {
    for (enum dimension axis = 0; axis < DIMENSION_COUNT; axis++) {
        if (race_sweeps(race, axis)) {
            struct curve curves[MOST_CURVES_OF_AXIS];
            size_t most = axis == race_axis(race) ? MOST_CURVES_OF_AXIS : MOST_CURVES_OF_OTHERS;
            plot_curves(page, curves, race_long_curves(race, axis, curves, most));
        }
    }
}

static void write_gallery(struct page *page, struct race *race, enum dimension axis) {
    struct curve curve;
    if (!race->varies[axis] || race_long_curves(race, axis, &curve, 1) == 0) {
        return;
    }
    size_t start = page->out->length;
    card_open(page, phrase_of("The inputs, by %s", dimension_name(axis)).text, "How each begins.");
    buffer_puts(page->out, "<div class=\"gallery\">\n");
    size_t empty = page->out->length;
    size_t shown = curve.count < MOST_THUMBNAILS ? curve.count : MOST_THUMBNAILS;
    for (size_t i = 0; i < shown; i++) {
        const struct sweep_point *point = &curve.points[spread_index(i, shown, curve.count)];
        page_thumbnail(page, point->rows[0], point_value(point, axis).text);
    }
    if (page->out->length == empty) {
        buffer_truncate(page->out, start);
        return;
    }
    buffer_puts(page->out, "</div>\n");
    card_close(page);
}

static void write_sweep(struct report_page *state, struct race *race, const struct races *races) {
    struct page *page = &state->page;
    struct sweep_point focus = race_focus(race);
    open_hero(page, subject_of(race, &focus, races).text, sweep_finding(race, &focus));
    say_sweep_pairs(&page->document, race);
    close_hero(state, race, focus.rows[0], race_place(race, &focus, DIMENSION_THREADS).text);
    struct phrase place = race_place(race, &focus, DIMENSION_COUNT);
    plot_ranking(page, &(struct curve){race, &focus, 1, DIMENSION_THREADS}, &focus, place.text);
    plot_samples(page, race, &focus, place.text);
    write_curves(page, race);
    buffer_puts(page->out, "</div>\n");
    write_simulation_card(page, race, &focus, place.text);
    write_gallery(page, race, DIMENSION_DENSITY);
    write_gallery(page, race, DIMENSION_SHAPE);
    card_open(page, "The sweep in figures", "");
    write_sweep_table(&page->document, race);
    card_close(page);
    buffer_puts(page->out, "</section>\n");
}

static void write_race(struct report_page *state, struct race *race, const struct races *races) {
    if (race_is_sweep(race)) {
        write_sweep(state, race, races);
        return;
    }
    struct curve workloads[MOST_POINTS_IN_TABLES];
    size_t count = race_workloads(race, workloads);
    for (size_t i = 0; i < count; i++) {
        write_workload(state, &workloads[i], subject_of(race, workloads[i].points, races).text,
                       i == 0);
    }
}

// With several races, their findings come first, together.
static void write_overview(struct report_page *state, struct races *races) {
    struct page *page = &state->page;
    buffer_puts(page->out, "<ul class=\"overview\">\n");
    for (struct race *race = races->items; race < races->items + races->count; race++) {
        struct sweep_point focus = race_focus(race);
        struct finding finding =
            race_is_sweep(race) ? sweep_finding(race, &focus) : point_finding(race, &focus);
        page_text(page, "<li><p class=\"subject\">", subject_of(race, &focus, races).text, "</p>");
        page_text(page, "<b>", finding.verdict.text, "</b>");
        page_text(page, "", finding.margin.text, "</li>\n");
    }
    buffer_puts(page->out, "</ul>\n");
    say_races_left_out(&page->document, races);
    write_agreement(state);
}

bool render_report_html(const struct report *report, const struct preview_source *previews,
                        struct buffer *out, struct failure *failure) {
    struct races races;
    if (!races_build(report, &races, failure)) {
        return false;
    }
    struct phrase title = phrase_of("Report");
    if (races.count == 1) {
        title = subject_of(races.items, races.items->points, &races);
    }
    struct report_page state = {.page = page_open(out, title.text), .report = report};
    state.page.previews = previews;
    if (races.count != 1) {
        write_overview(&state, &races);
    }
    for (size_t i = 0; i < races.count; i++) {
        write_race(&state, &races.items[i], &races);
    }
    page_row_table(&state.page, report);
    page_provenance(&state.page, races.rankings.storage, report->count);
    races_free(&races);
    return page_close(&state.page, failure);
}
