#include "bench/render/content/finding.h"

#include <math.h>
#include <string.h>

enum { MOST_TIED_NAMED = 3 };

static struct phrase qualified_name(const struct race *race, const struct row *row) {
    return phrase_of("%s%s", race_name(race, row).text, row_is_doubted(row) ? " (unverified)" : "");
}

static struct phrase name_tie(const struct race *race, const struct sweep_point *point,
                              size_t leaders) {
    if (leaders > MOST_TIED_NAMED) {
        return phrase_of("%zu contestants tie for first", leaders);
    }
    struct phrase names = {0};
    for (size_t i = 0, named = 0; named < leaders; i++) {
        if (point_may_lead(point, point->rows[i])) {
            named++;
            const char *separator = named == 1 ? "" : named == leaders ? " and " : ", ";
            phrase_add(&names, "%s%s", separator, qualified_name(race, point->rows[i]).text);
        }
    }
    phrase_add(&names, " tie for first");
    return names;
}

static struct phrase lead_over(const struct race *race, const struct sweep_point *point,
                               const struct row *other) {
    double ratio = row_cost(other, point->metric) / row_cost(point->rows[0], point->metric);
    return phrase_of("%s %s %s", figure_ratio(ratio).text,
                     point->metric == METRIC_TIME ? "as fast as" : "fewer instructions than",
                     race_name(race, other).text);
}

// The lead over the best row that is surely behind, and over the baseline.
static struct phrase margin(const struct race *race, const struct sweep_point *point,
                            const char *subject) {
    const struct row *next = NULL, *baseline = NULL;
    for (size_t i = 1; i < point->measured; i++) {
        const struct row *row = point->rows[i];
        if (!point_may_lead(point, row)) {
            next = next != NULL ? next : row;
            baseline = strcmp(row->variant, point->rows[0]->baseline) == 0 ? row : baseline;
        }
    }
    if (next == NULL) {
        return (struct phrase){0};
    }
    struct phrase text =
        phrase_of("%s %s %s", subject, point->metric == METRIC_TIME ? "is" : "takes",
                  lead_over(race, point, next).text);
    if (baseline != NULL && baseline != next) {
        phrase_add(&text, " and %s", lead_over(race, point, baseline).text);
    }
    phrase_add(&text, ".");
    return text;
}

static bool noise_hides_a_gap(const struct sweep_point *point) {
    const double wide_gap = 1.25;
    for (size_t i = 1; i < point->measured; i++) {
        if (point_may_lead(point, point->rows[i]) &&
            point->rows[i]->median_ns > wide_gap * point->rows[0]->median_ns) {
            return true;
        }
    }
    return false;
}

struct finding point_finding(const struct race *race, const struct sweep_point *point) {
    if (point->measured == 0) {
        return (struct finding){.verdict = phrase_of("Nothing was measured")};
    }
    if (!row_competes(race->first)) {
        return (struct finding){.verdict = phrase_count((int64_t)point->count, "benchmark")};
    }
    struct phrase first = qualified_name(race, point->rows[0]);
    size_t leaders = point_leaders(point);
    if (point->measured == 1) {
        return (struct finding){.verdict = phrase_of("Only %s was measured", first.text)};
    }
    if (leaders == 1) {
        return (struct finding){phrase_of("%s wins", first.text), margin(race, point, "It")};
    }
    if (!point_is_callable(point)) {
        return (struct finding){
            phrase_of("No winner can be called"),
            phrase_of("%s has the lowest median, but an interval takes --repetitions 6 or more.",
                      first.text)};
    }
    struct finding tie = {name_tie(race, point, leaders),
                          margin(race, point, race_name(race, point->rows[0]).text)};
    if (noise_hides_a_gap(point)) {
        phrase_add(&tie.margin, "%sNoise may have caused the tie: raise --repetitions.",
                   tie.margin.text[0] != '\0' ? " " : "");
    }
    return tie;
}

struct phrase finding_at(const struct race *race, const struct sweep_point *point,
                         const char *place) {
    struct finding finding = point_finding(race, point);
    return phrase_of("%s%s%s.%s%s", place, place[0] != '\0' ? ": " : "", finding.verdict.text,
                     finding.margin.text[0] != '\0' ? " " : "", finding.margin.text);
}

static bool contestant_leads(const struct race *race, const struct sweep_point *point,
                             const struct row *contestant) {
    const struct row *row = point_find(point, contestant);
    return !isnan(race_rate(race, row)) && point_may_lead(point, row);
}

struct record {
    const struct row *contestant;
    size_t leads, wins; // a tie counts as a lead, unless all tie
};

// Over the points in which `partner` leads too.
static struct record record_of(const struct race *race, const struct row *contestant,
                               const struct row *partner) {
    struct record record = {.contestant = contestant};
    for (const struct sweep_point *point = race->points; point < race->points + race->count;
         point++) {
        if (contestant_leads(race, point, contestant) && contestant_leads(race, point, partner)) {
            size_t leaders = point_leaders(point);
            record.leads += leaders < point->measured;
            record.wins += leaders < point->measured && leaders == 1;
        }
    }
    return record;
}

struct phrase sweep_verdict(const struct race *race) {
    if (race->contestant_count == 1) {
        return phrase_of("Only %s ran", race->contestants[0]->variant);
    }
    struct record best = {0};
    for (size_t i = 0; i < race->contestant_count; i++) {
        struct record record = record_of(race, race->contestants[i], race->contestants[i]);
        if (record.leads != best.leads ? record.leads > best.leads : record.wins > best.wins) {
            best = record;
        }
    }
    if (best.contestant == NULL) {
        return phrase_of("No winner can be called");
    }
    struct phrase text = race_name(race, best.contestant);
    const char *result = best.wins == best.leads ? "wins"
                         : best.wins > 0         ? "wins or ties"
                                                 : "ties for first";
    for (size_t i = 0; i < race->contestant_count; i++) {
        const struct row *other = race->contestants[i];
        if (other != best.contestant &&
            record_of(race, other, best.contestant).leads == best.leads) {
            phrase_add(&text, " and %s", race_name(race, other).text);
            result = "tie for first";
        }
    }
    phrase_add(&text, " %s at %s of %s points", result, units_count(best.leads).text,
               units_count(race->count).text);
    return text;
}
