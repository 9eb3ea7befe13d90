#include "bench/render/content/ranking_table.h"

#include "bench/render/content/finding.h"
#include "bench/render/content/remarks.h"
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
    return title.text[0] != '\0' ? title : phrase_of("Benchmarks");
}

static void add_columns(struct table *table, const struct race *race) {
    bool timed = race->metric == METRIC_TIME;
    table_text_column(table, row_competes(race->first) ? "variant" : "benchmark");
    if (row_competes(race->first)) {
        table_text_column(table, "isa");
    }
    table_figure_column(table, timed ? "time" : "instructions");
    if (timed) {
        table_figure_column(table, "95% CI");
    }
    if (!row_competes(race->first)) {
        return;
    }
    table_figure_column(table,
                        timed ? phrase_of("ns/%s", item_name(race->first)).text : "per case");
    table_figure_column(table, "speed-up");
    table_text_column(table, "");
    if (race->has_floor) {
        table_figure_column(table, "floor");
    }
    table_figure_column(table, "memory");
}

static void add_figures(struct table *table, const struct race *race,
                        const struct sweep_point *point, const struct row *row) {
    bool timed = race->metric == METRIC_TIME;
    double cost = row_cost(row, point->metric);
    table_cell(table, TONE_PLAIN, figure_cost(cost, point->metric).text);
    if (timed) {
        table_cell(table, TONE_FAINT, phrase_uncertainty(row).text);
    }
    if (!row_competes(row)) {
        return;
    }
    double per_case = row->batch > 0 ? cost / (double)row->batch : NAN;
    table_cell(table, TONE_PLAIN, figure_compact(timed ? row->ns_per_item : per_case).text);
    table_cell(table, TONE_PLAIN, figure_ratio(row->speedup).text);
    double share = row_cost(point->rows[0], point->metric) / cost;
    table_cell(table, point_may_lead(point, row) ? TONE_GOOD : TONE_PLAIN,
               phrase_bar(share, BAR_COLUMNS).text);
    if (race->has_floor) {
        table_cell(table, TONE_PLAIN, figure_share(row->read_floor_ns / cost).text);
    }
    table_cell(table, TONE_PLAIN, figure_memory(row).text);
}

static void add_point(struct table *table, const struct race *race,
                      const struct sweep_point *point) {
    struct phrase title = point_place(point, DIMENSION_THREADS);
    if (point->measured > 1 && point->rows[0]->baseline[0] != '\0') {
        phrase_join(&title, phrase_of("speed-up over %s", point->rows[0]->baseline).text);
    }
    table_across(table, TONE_STRONG, title.text);
    for (size_t i = 0; i < point->count && i < MOST_RANKED; i++) {
        const struct row *row = point->rows[i];
        table_cell(table, status_tone(row),
                   phrase_of("%s%s", row->variant, row_is_doubted(row) ? " ?" : "").text);
        if (row_competes(row)) {
            table_cell(table, TONE_FAINT, row->isa);
        }
        if (i < point->measured) {
            add_figures(table, race, point, row);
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
        for (size_t i = 0; i < point->measured && i < MOST_CONTESTANTS; i++) {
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
    struct table table = {0};
    add_columns(&table, workload->race);
    for (size_t i = 0; i < workload->count; i++) {
        add_point(&table, workload->race, &workload->points[i]);
    }
    table_finish(&table, document);
    if (!row_competes(workload->race->first)) {
        return;
    }
    for (const struct sweep_point *point = workload->points;
         point < workload->points + workload->count; point++) {
        struct phrase place = point_place(point, DIMENSION_THREADS);
        document_say(document, TONE_PLAIN,
                     finding_at(workload->race, point, workload->count > 1 ? place.text : "").text);
    }
    say_efficiency(document, workload);
}

void say_ranking_legend(const struct document *document, const struct race *race) {
    struct phrase legend = {0};
    phrase_join(&legend, race->metric == METRIC_TIME ? "time: median of one pass" : "");
    phrase_join(&legend,
                race->has_floor ? "floor: share of the speed of only reading the input" : "");
    phrase_join(&legend, race->has_unverified ? "?: unverified" : "");
    document_say(document, TONE_FAINT, legend.text);
}
