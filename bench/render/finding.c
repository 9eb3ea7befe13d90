#include "bench/render/finding.h"

#include "bench/results/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TIED_NAMED = 3 };

static struct phrase qualified_name(const struct race *race, const struct row *row) {
    return phrase_of("%s%s", race_name(race, row).text,
                     row->status == ROW_UNVERIFIED ? " (unverified)" : "");
}

static bool leaders_have_intervals(const struct heat *heat) {
    for (size_t i = 0; i < heat->measured; i++) {
        struct cost_range bounds = heat_bounds(heat, heat->rows[i]);
        if (isnan(bounds.low) || isnan(bounds.high)) {
            return false;
        }
    }
    return true;
}

static struct phrase name_tie(const struct race *race, const struct heat *heat, size_t leaders) {
    if (leaders > MOST_TIED_NAMED) {
        return phrase_of("%zu contestants tie for first", leaders);
    }
    struct phrase names = {0};
    for (size_t i = 0, named = 0; named < leaders; i++) {
        if (heat_may_lead(heat, heat->rows[i])) {
            named++;
            const char *separator = named == 1 ? "" : named == leaders ? " and " : ", ";
            phrase_add(&names, "%s%s", separator, qualified_name(race, heat->rows[i]).text);
        }
    }
    phrase_add(&names, " tie for first");
    return names;
}

static struct phrase lead_over(const struct race *race, const struct heat *heat,
                               const struct row *other) {
    double ratio = row_cost(other, heat->metric) / row_cost(heat->rows[0], heat->metric);
    return phrase_of("%s %s %s", figure_ratio(ratio).text,
                     heat->metric == METRIC_TIME ? "as fast as" : "fewer instructions than",
                     race_name(race, other).text);
}

// The lead over the best row that is surely behind, and over the baseline.
static struct phrase margin(const struct race *race, const struct heat *heat, const char *subject) {
    const struct row *next = NULL, *baseline = NULL;
    for (size_t i = 1; i < heat->measured; i++) {
        const struct row *row = heat->rows[i];
        if (!heat_may_lead(heat, row)) {
            next = next != NULL ? next : row;
            baseline = strcmp(row->variant, heat->rows[0]->baseline) == 0 ? row : baseline;
        }
    }
    if (next == NULL) {
        return (struct phrase){0};
    }
    struct phrase text =
        phrase_of("%s %s %s", subject, heat->metric == METRIC_TIME ? "is" : "takes",
                  lead_over(race, heat, next).text);
    if (baseline != NULL && baseline != next) {
        phrase_add(&text, " and %s", lead_over(race, heat, baseline).text);
    }
    phrase_add(&text, ".");
    return text;
}

struct finding heat_finding(const struct race *race, const struct heat *heat) {
    if (heat->measured == 0) {
        return (struct finding){.verdict = phrase_of("Nothing was measured")};
    }
    struct phrase first = qualified_name(race, heat->rows[0]);
    size_t leaders = heat_leaders(heat);
    if (heat->measured == 1) {
        return (struct finding){.verdict = phrase_of("Only %s was measured", first.text)};
    }
    if (leaders == 1) {
        return (struct finding){phrase_of("%s wins", first.text), margin(race, heat, "It")};
    }
    if (!leaders_have_intervals(heat)) {
        return (struct finding){
            phrase_of("No winner can be called"),
            phrase_of("%s has the lowest median, but an interval takes --repetitions 6 or more.",
                      first.text)};
    }
    return (struct finding){name_tie(race, heat, leaders),
                            margin(race, heat, race_name(race, heat->rows[0]).text)};
}

// Merged reports were each verified alone, so they can still differ from one another.
static bool digests_differ(const struct report *report, bool *out_of_memory) {
    struct failure failure = {0};
    const struct row **rows =
        rows_sorted(report->rows, report->count, row_order_workload, &failure);
    const struct row *before = NULL;
    bool differ = false;
    for (size_t i = 0; rows != NULL && i < report->count; i++) {
        const struct row *row = rows[i];
        if (row_is_measured(row) && row->input_hash[0] != '\0' && row->answer_hash[0] != '\0') {
            differ |= before != NULL && row_order_workload(before, row) == 0 &&
                      strcmp(before->answer_hash, row->answer_hash) != 0;
            before = row;
        }
    }
    *out_of_memory |= rows == NULL;
    free(rows);
    return differ;
}

static void add_tally(struct phrase *text, int64_t count, const char *what) {
    if (count > 0) {
        phrase_add(text, "%s%s %s", text->text[0] != '\0' ? ", " : "",
                   phrase_count(count, "row").text, what);
    }
}

void say_agreement(const struct document *document, const struct report *report) {
    int64_t tally[ROW_UNVERIFIED + 1] = {0};
    for (size_t i = 0; i < report->count; i++) {
        tally[report->rows[i].status]++;
    }
    enum tone tone = TONE_GOOD;
    const char *verdict = "All answers agree";
    if (tally[ROW_WRONG] > 0) {
        tone = TONE_BAD, verdict = "The answers DISAGREE";
    } else if (digests_differ(report, &document->out->failed)) {
        tone = TONE_BAD, verdict = "The answers DISAGREE between rows with the same input";
    } else if (tally[ROW_CRASHED] + tally[ROW_TIMEOUT] > 0) {
        tone = TONE_BAD, verdict = "Not every contestant answered";
    } else if (tally[ROW_OK] == 0) {
        tone = TONE_DOUBT, verdict = "No answer was verified";
    } else if (tally[ROW_UNVERIFIED] > 0) {
        tone = TONE_DOUBT, verdict = "Not every answer was verified";
    }
    struct phrase counts = {0};
    add_tally(&counts, tally[ROW_WRONG], "wrong");
    add_tally(&counts, tally[ROW_CRASHED], "crashed");
    add_tally(&counts, tally[ROW_TIMEOUT], "out of time");
    add_tally(&counts, tally[ROW_UNVERIFIED], "unverified");
    add_tally(&counts, tally[ROW_OK], "verified");
    add_tally(&counts, tally[ROW_SKIPPED], "skipped");
    document_say(document, tone,
                 phrase_of("%s: %s.", verdict, report->count > 0 ? counts.text : "no rows").text);
}
