// The ranked table of one workload.
#include "bench/render/tables.h"

#include "bench/render/bar.h"
#include "bench/render/finding.h"
#include "bench/render/table.h"

#include <math.h>

enum { MOST_RANKED = 64, BAR_COLUMNS = 8 };

double row_uncertainty(const struct row *row) {
    return fmax(row->ci_high_ns - row->median_ns, row->median_ns - row->ci_low_ns) / row->median_ns;
}

struct phrase phrase_uncertainty(const struct row *row) {
    double share = row_uncertainty(row);
    if (!isfinite(share)) {
        return phrase_of("-");
    }
    return phrase_of("±%s", figure_share(fmax(share, 0.001)).text);
}

struct short_text figure_memory(const struct row *row) {
    return units_bytes(row->memory_bytes < 0 ? NAN : (double)row->memory_bytes);
}

struct phrase workload_title(const struct race *race, const struct heat *heat) {
    const struct row *row = heat->rows[0];
    struct phrase title = phrase_workload(row);
    phrase_join(&title, race->varies[DIMENSION_SEED] ? heat_place(heat, DIMENSION_SEED).text : "");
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

static void add_figures(struct table *table, const struct race *race, const struct heat *heat,
                        const struct row *row) {
    bool timed = race->metric == METRIC_TIME;
    double cost = row_cost(row, heat->metric);
    table_cell(table, TONE_PLAIN, figure_cost(cost, heat->metric).text);
    if (timed) {
        table_cell(table, TONE_FAINT, phrase_uncertainty(row).text);
    }
    if (!row_competes(row)) {
        return;
    }
    double per_case = row->batch > 0 ? cost / (double)row->batch : NAN;
    table_cell(table, TONE_PLAIN, figure_compact(timed ? row->ns_per_item : per_case).text);
    table_cell(table, TONE_PLAIN, figure_ratio(row->speedup).text);
    double share = row_cost(heat->rows[0], heat->metric) / cost;
    table_cell(table, heat_may_lead(heat, row) ? TONE_GOOD : TONE_PLAIN,
               bar_of(share, BAR_COLUMNS).text);
    if (race->has_floor) {
        table_cell(table, TONE_PLAIN, figure_share(row->read_floor_ns / cost).text);
    }
    table_cell(table, TONE_PLAIN, figure_memory(row).text);
}

static void add_heat(struct table *table, const struct race *race, const struct heat *heat) {
    struct phrase title = heat_place(heat, DIMENSION_THREADS);
    if (heat->measured > 1 && heat->rows[0]->baseline[0] != '\0') {
        phrase_join(&title, phrase_of("speed-up over %s", heat->rows[0]->baseline).text);
    }
    table_across(table, TONE_STRONG, title.text);
    for (size_t i = 0; i < heat->count && i < MOST_RANKED; i++) {
        const struct row *row = heat->rows[i];
        table_cell(table, status_tone(row),
                   phrase_of("%s%s", row->variant, row_is_doubted(row) ? " ?" : "").text);
        if (row_competes(row)) {
            table_cell(table, TONE_FAINT, row->isa);
        }
        if (i < heat->measured) {
            add_figures(table, race, heat, row);
        } else {
            table_cell(table, status_tone(row), row_status_name(row->status));
            table_end_line(table);
        }
    }
    if (heat->count > MOST_RANKED) {
        table_across(table, TONE_FAINT,
                     phrase_of("and %s more", units_count(heat->count - MOST_RANKED).text).text);
    }
}

void say_efficiency(const struct document *document, const struct curve *workload) {
    for (size_t index = 1; index < workload->count; index++) {
        const struct heat *heat = &workload->heats[index];
        struct phrase list = {0};
        for (size_t i = 0; i < heat->measured && i < MOST_CONTESTANTS; i++) {
            double efficiency = curve_efficiency(workload, index, heat->rows[i]);
            if (!isnan(efficiency)) {
                phrase_add(&list, "%s%s %s", list.text[0] != '\0' ? ", " : "",
                           race_name(workload->race, heat->rows[i]).text,
                           figure_share(efficiency).text);
            }
        }
        if (list.text[0] != '\0') {
            document_say(document, TONE_FAINT,
                         phrase_of("Parallel efficiency on %s: %s.",
                                   heat_place(heat, DIMENSION_THREADS).text, list.text)
                             .text);
        }
    }
}

void write_ranking(const struct document *document, const struct curve *workload) {
    struct table table = {0};
    add_columns(&table, workload->race);
    for (size_t i = 0; i < workload->count; i++) {
        add_heat(&table, workload->race, &workload->heats[i]);
    }
    table_finish(&table, document);
    if (!row_competes(workload->race->first)) {
        return;
    }
    for (const struct heat *heat = workload->heats; heat < workload->heats + workload->count;
         heat++) {
        struct phrase place = heat_place(heat, DIMENSION_THREADS);
        document_say(document, TONE_PLAIN,
                     finding_at(workload->race, heat, workload->count > 1 ? place.text : "").text);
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
