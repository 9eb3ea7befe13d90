#include "bench/render/content/report.h"

#include "bench/render/content/agreement.h"
#include "bench/render/content/pairs.h"
#include "bench/render/content/ranking_table.h"
#include "bench/render/content/remarks.h"
#include "bench/render/content/simulation.h"
#include "bench/render/content/sweep_table.h"
#include "bench/results/key.h"

// `setting` is empty if the race before had the same.
static void write_race(const struct document *document, struct race *race, const char *setting) {
    if (race_is_sweep(race)) {
        document_heading(document, sweep_title(race).text);
        document_say(document, TONE_FAINT, setting);
        write_sweep_table(document, race);
        say_sweep_pairs(document, race);
        struct sweep_point focus = race_focus(race);
        write_simulation(document, race, &focus, race_place(race, &focus, DIMENSION_COUNT).text);
    } else {
        struct curve workloads[MOST_POINTS_IN_TABLES];
        size_t count = race_workloads(race, workloads);
        for (size_t i = 0; i < count; i++) {
            document_heading(document, workload_title(race, workloads[i].points).text);
            document_say(document, TONE_FAINT, i == 0 ? setting : "");
            write_ranking(document, &workloads[i]);
        }
        say_ranking_legend(document, race);
    }
    say_remarks(document, race);
}

bool write_report(const struct document *document, const struct report *report,
                  struct failure *failure) {
    struct races races;
    if (!races_build(report, &races, failure)) {
        return false;
    }
    for (size_t i = 0; i < races.count; i++) {
        const struct row *setting = races.items[i].setting;
        bool moved = i == 0 || row_order_setting(races.items[i - 1].setting, setting) != 0;
        write_race(document, &races.items[i], moved ? phrase_setting(setting).text : "");
    }
    document_gap(document);
    say_races_left_out(document, &races);
    say_if_busy(document, report);
    say_agreement(document, report);
    races_free(&races);
    return buffer_check(document->out, failure);
}
