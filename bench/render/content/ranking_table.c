// One workload as a table: a line for each contestant, and a column for each thread count.
#include "bench/render/content/content.h"

#include <math.h>
#include <string.h>

enum { BAR_COLUMNS = 8 };

enum tone placing_tone(const struct placing *placing) {
    return placing->standing == STANDING_RANKED ? TONE_PLAIN : TONE_FAINT;
}

struct phrase placing_figure(const struct race *race, const struct placing *placing) {
    return phrase_of("%s", placing->standing == STANDING_UNMEASURED
                               ? row_status_name(placing->row->status)
                               : figure_cost(placing->cost, race->metric).text);
}

static void add_cost(struct table *table, const struct race *race, const char *title,
                     const struct placing *placing) {
    if (placing == NULL) {
        table_figure(table, title, TONE_FAINT, "-");
        return;
    }
    enum tone tone = placing->standing == STANDING_UNMEASURED ? status_tone(placing->row)
                     : placing->leads                         ? TONE_GOOD
                                                              : TONE_PLAIN;
    table_figure(table, title, tone, placing_figure(race, placing).text);
}

// For a row that was measured on the fewest threads. Columns that no row fills are left out.
static void add_figures(struct table *table, const struct race *race,
                        const struct placing *placing) {
    const struct row *row = placing->row;
    bool timed = race->metric == METRIC_TIME, is_compared = point_compares(race->points, placing);
    enum tone tone = placing_tone(placing);
    // Where the samples are paired, the interval that is shown is the speed-up's, not the time's.
    double uncertainty = race->is_paired ? NAN : row_uncertainty(row);
    table_figure(table, "95% CI", TONE_FAINT, figure_uncertainty(uncertainty).text);
    struct phrase unit = race->is_over_bytes ? phrase_of("%s", race->unit)
                         : timed             ? phrase_of("ns/%s", row_item_name(row))
                                             : phrase_of("per case");
    bool repeats_cost = race->is_per_pass || (!timed && row_is_command(row));
    table_figure(table, unit.text, tone,
                 repeats_cost ? "-" : figure_compact(race_rate(race, row)).text);
    table_figure(table, "speed-up", tone, figure_ratio(is_compared ? row->speedup : NAN).text);
    uncertainty = is_compared ? row_speedup_uncertainty(row) : NAN;
    table_figure(table, "95% CI", TONE_FAINT, figure_uncertainty(uncertainty).text);
    // A second column of times, or a command's further figures, leave no room for a bar.
    bool has_bar = race->count == 1 && is_compared && !row_is_command(row);
    double share = has_bar ? row_cost(race->points->best, race->metric) / placing->cost : 0;
    table_text(table, "", placing->leads ? TONE_GOOD : tone, phrase_bar(share, BAR_COLUMNS).text);
    table_figure(table, "floor", tone,
                 figure_share(row->read_floor_ns / row_cost(row, METRIC_TIME)).text);
    table_figure(table, "user", tone, units_time(row->user_ns).text);
    table_figure(table, "system", tone, units_time(row->system_ns).text);
    table_figure(table, "memory", tone, units_bytes(row_memory(row)).text);
    table_figure(table, "output", tone, units_bytes(count_value(row->output_bytes)).text);
}

static void add_contestant(struct table *table, const struct race *race, const struct row *row) {
    struct phrase name =
        race->points->has_parameters ? phrase_of("%s", row->shape) : race_name(race, row);
    // Plain C is not worth the room, and the name may tell the instruction set already.
    if (row_variant(row) != NULL && row_variant(row)->vector && strchr(name.text, ' ') == NULL) {
        phrase_add(&name, " %s", row->isa);
    }
    phrase_add(&name, "%s%s", row->status == ROW_UNVERIFIED ? " ?" : "",
               row_is_flattered(row) ? " !" : "");
    table_begin_line(table, row_is_command(row) ? "command" : "variant", status_tone(row),
                     name.text);
    for (const struct point *point = race->points; point < race->points + race->count; point++) {
        struct phrase threads = point_place(point, DIMENSION_THREADS);
        add_cost(table, race, race->count > 1 ? threads.text : metric_name(race->metric),
                 point_find(point, row));
    }
    const struct placing *first = point_find(race->points, row);
    if (first != NULL && first->standing != STANDING_UNMEASURED) {
        add_figures(table, race, first);
    }
}

// Another project's benchmarks each choose their own threads, and have little but a cost.
static void add_benchmark(struct table *table, const struct race *race,
                          const struct placing *placing) {
    const struct row *row = placing->row;
    table_begin_line(table, "benchmark", status_tone(row), row->variant);
    add_cost(table, race, metric_name(race->metric), placing);
    table_figure(table, "95% CI", TONE_FAINT, figure_uncertainty(row_uncertainty(row)).text);
    table_text(table, "", TONE_FAINT,
               race->count > 1 ? phrase_count(row->threads, "thread").text : "");
}

struct phrase race_marks(const struct race *race) {
    struct phrase marks = phrase_pair(race->is_sweep ? "* wins · = ties for first" : "",
                                      race->has_unverified ? "? unverified" : "");
    phrase_join(&marks, race->has_flattered ? "! not ranked" : "");
    phrase_join(&marks,
                race->has_twins ? "a variant is left out where it only runs another's code" : "");
    return marks;
}

static void say_legend(const struct document *document, const struct race *race) {
    const struct point *point = race->points;
    struct phrase times = {0}, columns = {0};
    if (race->has_means || race->has_medians) {
        times = phrase_of("time: %s of one %s", race->statistic,
                          row_is_command(race->first) ? "run" : "pass");
    }
    struct row baseline = *point->best;
    baseline.variant = baseline.baseline, baseline.isa = "";
    if (point->measured > 1 && baseline.variant[0] != '\0') {
        phrase_join(&times, phrase_of("speed-up over %s", race_name(race, &baseline).text).text);
    }
    if (race->count > 1 && row_competes(race->first)) {
        phrase_add(&times, " · other columns: on %s", point_place(point, DIMENSION_THREADS).text);
    }
    phrase_join(&columns,
                race->has_floor ? "floor: share of the speed of only reading the input" : "");
    phrase_join(&columns, race->has_resident ? "memory: beyond the input" : "");
    say(document, TONE_FAINT, "%s", times.text);
    say(document, TONE_FAINT, "%s", columns.text);
    say(document, TONE_FAINT, "%s", race_marks(race).text);
}

void write_ranking_table(const struct document *document, const struct race *race) {
    struct table table = {0};
    size_t count = 0;
    // Contestants on more than two thread counts make a sweep, so `point` is the first or second.
    for (const struct point *point = race->points; point < race->points + race->count; point++) {
        for (const struct placing *each = point->placings; each < point->end; each++) {
            bool competes = row_competes(each->row);
            bool is_listed =
                competes && point > race->points && point_find(race->points, each->row);
            if (is_listed || count++ >= MOST_LINES) {
                continue;
            }
            // Each command as it was typed heads the lines of its parameters' values.
            if (point->has_parameters &&
                (each == point->placings || strcmp(each[-1].row->flags, each->row->flags) != 0)) {
                table_across(&table, TONE_STRONG, each->row->flags);
            }
            if (competes) {
                add_contestant(&table, race, each->row);
            } else {
                add_benchmark(&table, race, each);
            }
        }
    }
    table_finish(&table, document);
    say_cut(document, MOST_LINES, count, "rows");
    say_legend(document, race);
}
