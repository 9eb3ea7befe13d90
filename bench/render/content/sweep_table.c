#include "bench/render/content/sweep_table.h"

#include "bench/base/memory.h"
#include "bench/render/content/remarks.h"
#include "bench/render/document/table.h"

#include <math.h>

enum { MOST_CURVES = 24, MOST_POINTS = 120, MOST_POINTS_OF_CURVE = 24, MOST_EFFICIENCIES = 4 };

// Empty unless every point has the value.
static struct phrase shared_place(const struct race *race, enum dimension dimension) {
    for (size_t i = 0; i < race->count; i++) {
        if (!point_has(&race->points[i], dimension)) {
            return (struct phrase){0};
        }
    }
    return point_place(race->points, dimension);
}

struct phrase sweep_title(const struct race *race) {
    static const enum dimension telling[] = {DIMENSION_INPUT, DIMENSION_SHAPE,   DIMENSION_N,
                                             DIMENSION_M,     DIMENSION_DENSITY, DIMENSION_THREADS};
    struct phrase title = {0}, swept = {0};
    phrase_join(&title, race->first->problem);
    for (size_t i = 0; i < COUNT_OF(telling); i++) {
        bool follows_n = telling[i] == DIMENSION_M && race->first->m == race->first->n;
        if (!race->varies[telling[i]] && !follows_n) {
            phrase_join(&title, shared_place(race, telling[i]).text);
        }
    }
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        if (race_sweeps(race, dimension)) {
            phrase_add(&swept, "%s%s", swept.text[0] != '\0' ? ", " : "sweep over ",
                       dimension_name(dimension));
        }
    }
    phrase_join(&title, swept.text);
    phrase_join(&title, race->first->kind == KIND_PROCESS ? "whole processes" : "");
    return title;
}

// A mark, or a space that keeps the digits in line, follows each figure.
static void add_figure(struct table *table, const struct race *race,
                       const struct sweep_point *point, const struct row *row) {
    double rate = race_rate(race, row);
    if (row == NULL) {
        table_cell(table, TONE_PLAIN, "");
    } else if (isnan(rate)) {
        table_cell(table, status_tone(row),
                   row->status == ROW_SKIPPED ? "skip " : row_status_name(row->status));
    } else {
        bool leads = point->ranked > 1 && point->is_callable && point_may_lead(point, row);
        const char *doubt = row_is_doubted(row) ? "?" : "";
        const char *mark = row_is_flattered(row) ? "!"
                           : !leads              ? " "
                           : point->leaders == 1 ? "*"
                                                 : "=";
        table_cell(table, leads ? TONE_GOOD : TONE_PLAIN,
                   phrase_of("%s%s%s", doubt, figure_compact(rate).text, mark).text);
    }
}

static void add_growth(struct table *table, const struct curve *curve) {
    const struct race *race = curve->race;
    table_cell(table, TONE_FAINT, "growth");
    for (size_t i = 0; i < race->contestant_count; i++) {
        double exponent = curve_growth(curve, race->contestants[i]);
        exponent = fabs(exponent) < 0.005 ? 0 : exponent; // never "-0.00"
        table_cell(table, TONE_FAINT, isnan(exponent) ? "" : phrase_of("%.2f ", exponent).text);
    }
}

// NAN if no row tells it.
static double mean_answer(const struct sweep_point *point) {
    double mean = NAN;
    for (size_t i = 0; i < point->measured && isnan(mean); i++) {
        mean = point->rows[i]->answer_mean;
    }
    return mean;
}

// The answer shows what the density does to the input, such as where the regions join up.
static bool shows_answers(const struct race *race) {
    for (size_t i = 0; i < race->count && race_axis(race) == DIMENSION_DENSITY; i++) {
        if (!isnan(mean_answer(&race->points[i]))) {
            return true;
        }
    }
    return false;
}

// Returns how many of its points are shown.
static size_t add_curve(struct table *table, const struct curve *curve, size_t most) {
    const struct race *race = curve->race;
    size_t shown = curve->count < most ? curve->count : most;
    table_across(table, TONE_STRONG, curve_place(curve).text);
    for (size_t step = 0; step < shown; step++) {
        const struct sweep_point *point = &curve->points[spread_index(step, shown, curve->count)];
        table_cell(table, TONE_PLAIN, point_value(point, curve->axis).text);
        for (size_t i = 0; i < race->contestant_count; i++) {
            add_figure(table, race, point, point_find(point, race->contestants[i]));
        }
        if (table->column_count > 1 + race->contestant_count) {
            table_cell(table, TONE_FAINT, figure_compact(mean_answer(point)).text);
        }
    }
    if (dimension_is_size(curve->axis) && curve->count > 1) {
        add_growth(table, curve);
    }
    table_across(table, TONE_PLAIN, curve_leads(curve).text);
    return shown;
}

static void add_efficiency(struct table *table, const struct curve *curve) {
    const struct race *race = curve->race;
    struct phrase title = phrase_of("parallel efficiency against %s",
                                    point_place(curve->points, DIMENSION_THREADS).text);
    phrase_join(&title, curve_place(curve).text);
    table_across(table, TONE_STRONG, title.text);
    size_t shown = curve->count < MOST_POINTS_OF_CURVE ? curve->count : MOST_POINTS_OF_CURVE;
    for (size_t step = 1; step < shown; step++) {
        size_t index = spread_index(step, shown, curve->count);
        table_cell(table, TONE_PLAIN, point_place(&curve->points[index], DIMENSION_THREADS).text);
        for (size_t i = 0; i < race->contestant_count; i++) {
            double share = curve_efficiency(curve, index, race->contestants[i]);
            table_cell(table, TONE_PLAIN,
                       isnan(share) ? "" : phrase_of("%s ", figure_share(share).text).text);
        }
        table_end_line(table);
    }
}

static bool lacks_intervals(const struct race *race) {
    for (const struct sweep_point *point = race->points; point < race->points + race->count;
         point++) {
        if (point->ranked > 1 && row_competes(point->rows[0]) && !point->is_callable) {
            return true;
        }
    }
    return false;
}

static void say_legend(const struct document *document, const struct race *race, size_t shown) {
    struct phrase legend = race_unit(race);
    phrase_join(&legend, "* wins · = ties for first");
    phrase_join(&legend, race->has_unverified ? "? unverified" : "");
    phrase_join(&legend, race->has_flattered ? "! not ranked" : "");
    if (dimension_is_size(race_axis(race))) {
        phrase_join(
            &legend,
            phrase_of("growth: k in cost per case ~ %s^k", dimension_name(race_axis(race))).text);
    }
    document_say(document, TONE_FAINT, legend.text);
    document_say(document, TONE_FAINT,
                 race->has_twins ? "A variant is not ranked where it only runs the code of another."
                                 : "");
    if (lacks_intervals(race)) {
        document_say(document, TONE_FAINT,
                     "A winner needs intervals, which take --repetitions 6 or more.");
    }
    if (shown < race->count) {
        document_say(document, TONE_FAINT,
                     phrase_of("%zu of %s points are shown; the CSV has them all.", shown,
                               units_count(race->count).text)
                         .text);
    }
    if (race->has_more_contestants) {
        document_say(document, TONE_FAINT,
                     phrase_of("Only %d contestants are shown.", MOST_CONTESTANTS).text);
    }
}

void write_sweep_table(const struct document *document, struct race *race) {
    struct table table = {.is_matrix = true};
    table_text_column(&table, dimension_name(race_axis(race)));
    for (size_t i = 0; i < race->contestant_count; i++) {
        table_figure_column(&table, race_name(race, race->contestants[i]).text);
    }
    if (shows_answers(race)) {
        table_figure_column(&table, "mean answer");
    }
    struct curve curves[MOST_CURVES];
    size_t count = race_curves(race, race_axis(race), curves, MOST_CURVES), shown = 0;
    for (size_t i = 0; i < count; i++) {
        size_t most = MOST_POINTS / count;
        most = most < MOST_POINTS_OF_CURVE ? most : MOST_POINTS_OF_CURVE;
        shown += add_curve(&table, &curves[i], most);
    }
    // Where threads were not what was swept, the largest workload is enough.
    count = race_long_curves(race, DIMENSION_THREADS, curves,
                             race->thread_counts > 2 ? MOST_EFFICIENCIES : 1);
    for (size_t i = 0; i < count; i++) {
        if (race->metric == METRIC_TIME && !race->is_busy) {
            add_efficiency(&table, &curves[i]);
        }
    }
    table_finish(&table, document);
    say_legend(document, race, shown);
}
