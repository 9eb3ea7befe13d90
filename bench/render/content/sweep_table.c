// A sweep as one table: a line for each point, and a column for each contestant.
#include "bench/render/content/content.h"

#include <math.h>
#include <sys/param.h>

// A mark, or a space that keeps the digits in line, follows each figure.
static void add_figure(struct table *table, const struct race *race, const struct point *point,
                       const struct row *contestant) {
    const struct placing *placing = point_find(point, contestant);
    struct phrase title = race_name(race, contestant);
    const struct row *row = placing != NULL ? placing->row : NULL;
    if (row == NULL || placing->standing == STANDING_UNMEASURED) {
        const char *status = row == NULL ? "" : row_status_name(row->status);
        table_figure(table, title.text, row != NULL ? status_tone(row) : TONE_PLAIN, status);
        return;
    }
    bool leads = placing->leads && point->ranked > 1;
    const char *mark = row_is_flattered(row) ? "!" : !leads ? " " : point->leaders == 1 ? "*" : "=";
    struct phrase figure = phrase_of("%s%s%s", row_is_doubted(row) ? "?" : "",
                                     figure_compact(race_rate(race, row)).text, mark);
    table_figure(table, title.text, leads ? TONE_GOOD : TONE_PLAIN, figure.text);
}

// k in "cost of a case ~ size^k", or NAN.
static double curve_growth(const struct curve *curve, const struct row *contestant) {
    struct power_fit fit = {0};
    for (size_t i = 0; i < curve->count; i++) {
        const struct placing *placing = point_find(&curve->points[i], contestant);
        power_fit_add(&fit, curve->points[i].position[curve->axis],
                      placing != NULL ? placing->cost / (double)placing->row->batch : NAN);
    }
    return power_fit_exponent(&fit);
}

static void add_curve(struct table *table, const struct curve *curve, size_t shown) {
    const struct race *race = curve->race;
    table_across(table, TONE_STRONG, curve_place(curve).text);
    for (size_t step = 0; step < shown; step++) {
        const struct point *point = curve_at(curve, step, shown);
        table_begin_line(table, DIMENSIONS[curve->axis].name, TONE_PLAIN,
                         point_value(point, curve->axis).text);
        for (size_t i = 0; i < race->contestant_count; i++) {
            add_figure(table, race, point, race->contestants[i]);
        }
        // The answer shows what the density does to the input, such as where the regions join up.
        double answer = curve->axis == DIMENSION_DENSITY ? point->best->answer_mean : NAN;
        table_figure(table, "mean answer", TONE_FAINT, figure_compact(answer).text);
    }
    if (DIMENSIONS[curve->axis].is_size && curve->count > 1) {
        table_begin_line(table, "", TONE_FAINT, "growth");
        for (size_t i = 0; i < race->contestant_count; i++) {
            double exponent = curve_growth(curve, race->contestants[i]);
            exponent = fabs(exponent) < 0.005 ? 0 : exponent; // never "-0.00"
            table_figure(table, "", TONE_FAINT,
                         isnan(exponent) ? "" : phrase_of("%.2f ", exponent).text);
        }
    }
    table_across(table, TONE_PLAIN, curve_leads(curve).text);
}

void write_sweep_table(const struct document *document, const struct race *race) {
    struct table table = {.is_matrix = true};
    struct curves curves = race_curves(race, race->axis, 1, MOST_ITEMS);
    size_t shown = 0;
    for (size_t i = 0; i < curves.count; i++) {
        size_t lines = MIN(curves.items[i].count, MOST_LINES / curves.count);
        add_curve(&table, &curves.items[i], lines);
        shown += lines;
    }
    table_finish(&table, document);
    say_cut(document, shown, race->count, "points");
    if (race->has_more_contestants) {
        say(document, TONE_FAINT, "Only %d contestants are shown.", MOST_ITEMS);
    }
    say(document, TONE_FAINT, "%s", phrase_pair(race->unit, race_marks(race).text).text);
    if (DIMENSIONS[race->axis].is_size) {
        say(document, TONE_FAINT, "growth: k in cost per case ~ %s^k", DIMENSIONS[race->axis].name);
    }
}

// The contestant's time multiplied by its threads; NAN unless it is ranked.
static double thread_time(const struct point *point, const struct row *contestant) {
    const struct placing *placing = point_find(point, contestant);
    const kr_variant *variant = row_variant(contestant);
    // An -omp variant on one thread is its parent's twin.
    if (placing == NULL && point->twins > 0 && variant != NULL && variant->threaded) {
        placing =
            point_find(point, &(struct row){.variant = variant->parent, .isa = contestant->isa});
    }
    return placing != NULL && placing->standing != STANDING_FLATTERED
               ? placing->cost * point->position[DIMENSION_THREADS]
               : NAN;
}

void say_efficiency(const struct document *document, const struct race *race) {
    if (race->metric != METRIC_TIME || race->is_busy || !row_competes(race->first)) {
        return;
    }
    // The largest workload stands for the others.
    struct curves curves = race_curves(race, DIMENSION_THREADS, 2, 1);
    size_t shown = curves.count > 0 ? MIN(curves.items->count, MOST_ITEMS) : 0;
    for (size_t step = 1; step < shown; step++) {
        const struct point *fewest = curves.items->points,
                           *point = curve_at(curves.items, step, shown);
        struct phrase shares = {0};
        for (const struct placing *each = point->placings; each < point->end; each++) {
            double share = thread_time(fewest, each->row) / thread_time(point, each->row);
            if (!isnan(share)) {
                phrase_add(&shares, ", %s %s", race_name(race, each->row).text,
                           figure_share(share).text);
            }
        }
        if (shares.text[0] != '\0') {
            say(document, TONE_PLAIN, "Parallel efficiency at %s:%s",
                race_place(race, point, DIMENSION_COUNT).text, shares.text + 1);
        }
    }
}
