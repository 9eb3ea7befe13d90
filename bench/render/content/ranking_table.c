// One workload as a table, with a section for each thread count.
#include "bench/render/content/content.h"

#include <math.h>

enum { BAR_COLUMNS = 8 };

static void add_row(struct table *table, const struct race *race, const struct point *point,
                    const struct placing *placing) {
    const struct row *row = placing->row;
    bool timed = race->metric == METRIC_TIME, is_ranked = placing->standing == STANDING_RANKED;
    const char *cost = timed ? "time" : "instructions";
    struct phrase name = phrase_of("%s%s%s", row->variant, row_is_doubted(row) ? " ?" : "",
                                   row_is_flattered(row) ? " !" : "");
    table_begin_line(table, row_competes(row) ? "variant" : "benchmark", status_tone(row),
                     name.text);
    table_text(table, "isa", TONE_FAINT, row->isa);
    if (placing->standing == STANDING_UNMEASURED) {
        table_figure(table, cost, status_tone(row), row_status_name(row->status));
        return;
    }
    enum tone tone = is_ranked ? TONE_PLAIN : TONE_FAINT;
    table_figure(table, cost, tone, figure_cost(placing->cost, race->metric).text);
    // Where the samples are paired, the interval that is shown is the speed-up's, not the time's.
    double uncertainty = race->is_paired ? NAN : row_uncertainty(row);
    table_figure(table, "95% CI", TONE_FAINT, figure_uncertainty(uncertainty).text);
    if (!row_competes(row)) {
        return;
    }
    bool is_compared = point_compares(point, placing);
    table_figure(table, timed ? phrase_of("ns/%s", row_item_name(row)).text : "per case", tone,
                 figure_compact(race->is_per_pass ? NAN : race_rate(race, row)).text);
    table_figure(table, "speed-up", tone, figure_ratio(is_compared ? row->speedup : NAN).text);
    uncertainty = is_compared ? row_speedup_uncertainty(row) : NAN;
    table_figure(table, "95% CI", TONE_FAINT, figure_uncertainty(uncertainty).text);
    double share = is_compared ? row_cost(point->best, race->metric) / placing->cost : 0;
    struct phrase bar = placing->standing == STANDING_TWIN
                            ? phrase_of("= %s", row_variant(row)->parent)
                            : phrase_bar(share, BAR_COLUMNS);
    table_text(table, "", placing->leads ? TONE_GOOD : tone, bar.text);
    table_figure(table, "floor", tone,
                 figure_share(timed ? row->read_floor_ns / placing->cost : NAN).text);
    table_figure(table, "memory", tone, units_bytes(row_memory(row)).text);
}

void write_ranking_table(const struct document *document, const struct race *race) {
    struct table table = {0};
    size_t shown = 0, count = 0;
    for (const struct point *point = race->points; point < race->points + race->count; point++) {
        struct phrase title = point_place(point, DIMENSION_THREADS);
        if (point->measured > 1 && point->best->baseline[0] != '\0') {
            phrase_join(&title, phrase_of("speed-up over %s", point->best->baseline).text);
        }
        table_across(&table, TONE_STRONG, title.text);
        for (size_t i = 0; i < point->count && i < MOST_LINES; i++, shown++) {
            add_row(&table, race, point, &point->placings[i]);
        }
        count += point->count;
    }
    table_finish(&table, document);
    say_cut(document, shown, count, "rows");
    struct phrase times = phrase_of("time: %s of one pass", race_statistic(race)), marks = {0};
    phrase_join(&times,
                race->has_floor ? "floor: share of the speed of only reading the input" : "");
    phrase_join(&marks, race->has_resident ? "memory: touched beyond the input" : "");
    phrase_join(&marks, race->has_twins ? "=: runs that variant's code here" : "");
    phrase_join(&marks, race->has_unverified ? "?: unverified" : "");
    phrase_join(&marks, race->has_flattered ? "!: not ranked" : "");
    say(document, TONE_FAINT, "%s", race->has_means || race->has_medians ? times.text : "");
    say(document, TONE_FAINT, "%s", marks.text);
}
