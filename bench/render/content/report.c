#include "bench/render/content/content.h"

struct phrase race_title(const struct race *race) {
    const struct point *point = race->points;
    struct phrase title = phrase_workload(point->best), swept = {0};
    if (race->is_sweep) {
        title = phrase_of("%s", point->best->problem);
        const enum dimension telling[] = {DIMENSION_INPUT, DIMENSION_SHAPE,   DIMENSION_N,
                                          DIMENSION_M,     DIMENSION_DENSITY, DIMENSION_THREADS};
        for (size_t i = 0; i < COUNT_OF(telling); i++) {
            bool is_shared = telling[i] != DIMENSION_M || point->best->m != point->best->n;
            for (size_t j = 1; is_shared && j < race->count; j++) {
                is_shared = point_order(point, &race->points[j], telling[i]) == 0;
            }
            phrase_join(&title, is_shared ? point_place(point, telling[i]).text : "");
        }
        for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
            if (race_sweeps(race, dimension)) {
                phrase_add(&swept, "%s%s", swept.text[0] != '\0' ? ", " : "sweep over ",
                           dimension_name(dimension));
            }
        }
        phrase_join(&title, swept.text);
    } else {
        bool has_one_count = race->count == 1 && point->best->kind == KIND_KERNEL;
        phrase_join(&title, has_one_count ? point_place(point, DIMENSION_THREADS).text : "");
        phrase_join(&title,
                    race->varies[DIMENSION_SEED] ? point_place(point, DIMENSION_SEED).text : "");
        phrase_join(&title, race->varies[DIMENSION_RUN] ? point->best->timestamp : "");
    }
    phrase_join(&title, point->best->kind == KIND_PROCESS && !row_is_command(point->best)
                            ? "whole processes"
                            : "");
    return title.text[0] != '\0' ? title : phrase_of("Benchmarks");
}

void write_report(const struct document *document, const struct report *report) {
    struct races races;
    races_build(report, &races);
    for (const struct race *race = races.items; race < races.items + races.shown; race++) {
        const struct row *setting = race->points->setting;
        document_heading(document, race_title(race).text);
        if (race == races.items || row_order(race[-1].points->setting, setting, BY_SETTING) != 0) {
            say(document, TONE_FAINT, "%s", row_setting(setting).text);
        }
        (race->is_sweep ? write_sweep_table : write_ranking_table)(document, race);
        document_gap(document);
        say_findings(document, race, 0);
        say_efficiency(document, race);
        write_simulations(document, race);
        document_gap(document);
        say_remarks(document, race);
    }
    document_gap(document);
    say_cut(document, races.shown, races.count, "tables");
    say_if_busy(document, report);
    say_agreement(document, report);
    arena_free(&races.arena);
}
