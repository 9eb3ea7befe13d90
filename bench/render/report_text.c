// A report for the terminal or as Markdown.
#include "bench/render/render.h"

#include "bench/render/finding.h"
#include "bench/render/tables.h"
#include "bench/results/key.h"

void say_races_left_out(const struct document *document, const struct races *races) {
    if (races->left_out > 0) {
        document_say(document, TONE_DOUBT,
                     phrase_of("Not shown: %s of other problems, machines or commits.",
                               phrase_count((int64_t)races->left_out, "more race").text)
                         .text);
    }
}

// `setting` is empty if the race before had the same.
static void write_race(const struct document *document, struct race *race, const char *setting) {
    if (race_is_sweep(race)) {
        document_heading(document, sweep_title(race).text);
        document_say(document, TONE_FAINT, setting);
        write_matrix(document, race);
    } else {
        struct curve workloads[MOST_HEATS_IN_TABLES];
        size_t count = race_curves(race, DIMENSION_THREADS, workloads, MOST_HEATS_IN_TABLES);
        for (size_t i = 0; i < count; i++) {
            document_heading(document, workload_title(race, workloads[i].heats).text);
            document_say(document, TONE_FAINT, i == 0 ? setting : "");
            write_ranking(document, &workloads[i]);
        }
        say_ranking_legend(document, race);
    }
    say_remarks(document, race);
}

static bool write_report(const struct document *document, const struct report *report,
                         struct failure *failure) {
    struct races races;
    if (!races_build(report, &races, failure)) {
        return false;
    }
    for (size_t i = 0; i < races.count; i++) {
        const struct row *first = races.items[i].first;
        bool moved = i == 0 || row_order_setting(races.items[i - 1].first, first) != 0;
        write_race(document, &races.items[i], moved ? phrase_setting(first).text : "");
    }
    document_gap(document);
    say_races_left_out(document, &races);
    say_agreement(document, report);
    races_free(&races);
    return buffer_check(document->out, failure);
}

bool render_report_terminal(const struct report *report, bool colour, struct buffer *out,
                            struct failure *failure) {
    return write_report(&(struct document){out, FORMAT_TERMINAL, colour}, report, failure);
}

bool render_report_markdown(const struct report *report, struct buffer *out,
                            struct failure *failure) {
    return write_report(&(struct document){out, FORMAT_MARKDOWN, false}, report, failure);
}
