#include "bench/render/content/ranking_table.h"

#include "bench/render/content/finding.h"
#include "bench/render/content/pairs.h"
#include "bench/render/content/remarks.h"
#include "bench/render/content/simulation.h"
#include "bench/render/document/table.h"

#include <math.h>

enum { MOST_RANKED = 64, BAR_COLUMNS = 8 };

struct phrase workload_title(const struct race *race, const struct sweep_point *point) {
    const struct row *row = point->rows[0];
    struct phrase title = phrase_workload(row);
    phrase_join(&title,
                race->varies[DIMENSION_SEED] ? point_place(point, DIMENSION_SEED).text : "");
    phrase_join(&title, race->varies[DIMENSION_RUN] ? row->timestamp : "");
    phrase_join(&title, row->kind == KIND_PROCESS ? "whole processes" : "");
    return title.text[0] != '\0' ? title : phrase_of("Benchsecond_line");
}

// Where the samples are paired, the interval that is shown is the speed-up's, not the time's.
static bool is_paired(const struct curve *workload) {
    for (const struct sweep_point *point = workload->points;
         point < workload->points + workload->count; point++) {
        if (point->measured > 1 && !isnan(point->rows[0]->speedup_low)) {
            return true;
        }
    }
    return false;
}

struct ranking_table {
    struct table table;
    const struct race *race;
    bool paired;
};

static void add_columns(struct ranking_table *ranking) {
    struct table *table = &ranking->table;
    const struct race *race = ranking->race;
    bool timed = race->metric == METRIC_TIME;
    table_text_column(table, row_competes(race->first) ? "variant" : "benchmark");
    if (row_competes(race->first)) {
        table_text_column(table, race_has_isas(race) ? "isa" : "");
    }
    table_figure_column(table, timed ? "time" : "instructions");
    if (timed && !ranking->paired) {
        table_figure_column(table, "95% CI");
    }
    if (!row_competes(race->first)) {
        return;
    }
    table_figure_column(table,
                        timed ? phrase_of("ns/%s", item_name(race->first)).text : "per case");
    table_figure_column(table, "speed-up");
    if (ranking->paired) {
        table_figure_column(table, "95% CI");
    }
    table_text_column(table, "");
    if (race->has_floor) {
        table_figure_column(table, "floor");
    }
    table_figure_column(table, "memory");
}

static void add_bar(struct table *table, const struct sweep_point *point, const struct row *row) {
    if (point_has_twin(point, row)) {
        table_cell(table, TONE_FAINT, phrase_of("= %s", point_parent(point, row)->variant).text);
        return;
    }
    double share =
        point_shows_speedup(point, row) ? point_speedup(point, row, point->rows[0]).value : NAN;
    table_cell(table, point_may_lead(point, row) ? TONE_GOOD : TONE_PLAIN,
               phrase_bar(share, BAR_COLUMNS).text);
}

static void add_figures(struct ranking_table *ranking, const struct sweep_point *point,
                        const struct row *row) {
    struct table *table = &ranking->table;
    bool timed = point->metric == METRIC_TIME, with_speedup = point_shows_speedup(point, row);
    enum tone tone = point_ranks(point, row) ? TONE_PLAIN : TONE_FAINT;
    double cost = row_cost(row, point->metric);
    table_cell(table, tone, figure_cost(cost, point->metric).text);
    if (timed && !ranking->paired) {
        table_cell(table, TONE_FAINT, figure_uncertainty(row_uncertainty(row)).text);
    }
    if (!row_competes(row)) {
        return;
    }
    double per_case = row->batch > 0 ? cost / (double)row->batch : NAN;
    table_cell(table, tone, figure_compact(timed ? row->ns_per_item : per_case).text);
    table_cell(table, tone, figure_ratio(with_speedup ? row->speedup : NAN).text);
    if (ranking->paired) {
        table_cell(table, TONE_FAINT,
                   figure_uncertainty(with_speedup ? row_speedup_uncertainty(row) : NAN).text);
    }
    add_bar(table, point, row);
    if (ranking->race->has_floor) {
        table_cell(table, tone, figure_share(row->read_floor_ns / cost).text);
    }
    table_cell(table, tone, units_bytes(row_memory(row)).text);
}

static void add_point(struct ranking_table *ranking, const struct sweep_point *point) {
    struct table *table = &ranking->table;
    struct phrase title = point_place(point, DIMENSION_THREADS);
    if (point->measured > 1 && point->rows[0]->baseline[0] != '\0') {
        phrase_join(&title, phrase_of("speed-up over %s", point->rows[0]->baseline).text);
    }
    table_across(table, TONE_STRONG, title.text);
    size_t order[MOST_RANKED];
    size_t count = point_users_first(point, point->count, order, MOST_RANKED);
    for (size_t i = 0; i < count; i++) {
        const struct row *row = point->rows[order[i]];
        table_cell(table, status_tone(row),
                   phrase_of("%s%s%s", row->variant, row_is_doubted(row) ? " ?" : "",
                             row_is_flattered(row) ? " !" : "")
                       .text);
        if (row_competes(row)) {
            table_cell(table, TONE_FAINT, row->isa);
        }
        if (order[i] < point->measured) {
            add_figures(ranking, point, row);
        } else {
            table_cell(table, status_tone(row), row_status_name(row->status));
            table_end_line(table);
        }
    }
    if (point->count > MOST_RANKED) {
        table_across(table, TONE_FAINT,
                     phrase_of("and %s more", units_count(point->count - MOST_RANKED).text).text);
    }
}

void say_efficiency(const struct document *document, const struct curve *workload) {
    for (size_t index = 1; index < workload->count; index++) {
        const struct sweep_point *point = &workload->points[index];
        struct phrase list = {0};
        for (size_t i = 0; i < point->ranked && i < MOST_CONTESTANTS; i++) {
            double efficiency = curve_efficiency(workload, index, point->rows[i]);
            if (!isnan(efficiency)) {
                phrase_add(&list, "%s%s %s", list.text[0] != '\0' ? ", " : "",
                           race_name(workload->race, point->rows[i]).text,
                           figure_share(efficiency).text);
            }
        }
        if (list.text[0] != '\0') {
            document_say(document, TONE_FAINT,
                         phrase_of("Parallel efficiency on %s: %s.",
                                   point_place(point, DIMENSION_THREADS).text, list.text)
                             .text);
        }
    }
}

void write_ranking(const struct document *document, const struct curve *workload) {
    const struct race *race = workload->race;
    const struct sweep_point *end = workload->points + workload->count;
    struct ranking_table ranking = {.race = race,
                                    .paired = race->metric == METRIC_TIME &&
                                              row_competes(race->first) && is_paired(workload)};
    add_columns(&ranking);
    for (const struct sweep_point *point = workload->points; point < end; point++) {
        add_point(&ranking, point);
    }
    table_finish(&ranking.table, document);
    if (!row_competes(race->first)) {
        return;
    }
    for (const struct sweep_point *point = workload->points; point < end; point++) {
        struct phrase place = point_place(point, DIMENSION_THREADS);
        document_say(document, TONE_PLAIN,
                     finding_at(race, point, workload->count > 1 ? place.text : "").text);
        say_pairs(document, race, point, "");
    }
    say_efficiency(document, workload);
    for (const struct sweep_point *point = workload->points; point < end; point++) {
        write_simulation(document, race, point, point_place(point, DIMENSION_THREADS).text);
    }
}

void say_ranking_legend(const struct document *document, const struct race *race) {
    struct phrase legend = {0}, second_line = {0};
    phrase_join(&legend, race->metric == METRIC_TIME ? "time: median of one pass" : "");
    phrase_join(&legend,
                race->has_floor ? "floor: share of the speed of only reading the input" : "");
    phrase_join(&second_line, race->has_resident ? "memory: touched beyond the input" : "");
    phrase_join(&second_line, race->has_twins ? "=: runs that variant's code here" : "");
    phrase_join(&second_line, race->has_unverified ? "?: unverified" : "");
    phrase_join(&second_line, race->has_flattered ? "!: not ranked" : "");
    document_gap(document);
    document_say(document, TONE_FAINT, legend.text);
    document_say(document, TONE_FAINT, second_line.text);
}
