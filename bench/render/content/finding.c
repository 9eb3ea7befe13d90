#include "bench/render/content/finding.h"

#include "bench/render/content/pairs.h"
#include "bench/results/caveat.h"
#include "bench/results/speedup.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 3 };

// The first few of some rows, and how many there are in all.
struct named_rows {
    const struct row *rows[MOST_NAMED];
    size_t count;
};

static struct named_rows rows_where(const struct sweep_point *point,
                                    bool (*chosen)(const struct sweep_point *,
                                                   const struct row *)) {
    struct named_rows found = {0};
    for (size_t i = 0; i < point->measured; i++) {
        if (chosen(point, point->rows[i]) && found.count++ < MOST_NAMED) {
            found.rows[found.count - 1] = point->rows[i];
        }
    }
    return found;
}

static bool is_learnt(const struct sweep_point *point, const struct row *row) {
    return point->is_learnt && caveat_find(row, CAVEAT_LEARNT) != NULL;
}

static bool is_users(const struct sweep_point *point, const struct row *row) {
    return row_is_users(row) && point_ranks(point, row);
}

static struct phrase qualified_name(const struct race *race, const struct row *row) {
    return phrase_of("%s%s", race_name(race, row).text, row_is_doubted(row) ? " (unverified)" : "");
}

static struct phrase name_all(const struct race *race, struct named_rows named) {
    if (named.count > MOST_NAMED) {
        return phrase_of("%zu contestants", named.count);
    }
    struct phrase names = {0};
    for (size_t i = 0; i < named.count; i++) {
        phrase_list(&names, i, named.count, qualified_name(race, named.rows[i]).text);
    }
    return names;
}

static struct phrase lead_over(const struct race *race, const struct sweep_point *point,
                               const struct row *other) {
    struct estimate lead = point_speedup(point, point->rows[0], other);
    struct phrase name = race_name(race, other);
    if (point->metric != METRIC_TIME) {
        return phrase_of("%s fewer instructions than %s", figure_ratio(lead.value).text, name.text);
    }
    if (isnan(row_paired_speedup(point->rows[0], other).low)) {
        return phrase_of("%s as fast as %s", figure_ratio(lead.value).text, name.text);
    }
    return phrase_speedup(lead, name.text);
}

// The lead over the best row that is surely behind, and over the best of the users' rows that are,
// or else over the baseline.
static struct phrase margin(const struct race *race, const struct sweep_point *point,
                            const char *subject) {
    const struct row *next = NULL, *users = NULL, *baseline = NULL;
    for (size_t i = point->ranked; i-- > 1;) {
        const struct row *row = point->rows[i];
        if (!point_may_lead(point, row)) {
            next = row;
            users = row_is_users(row) ? row : users;
            baseline = baseline == NULL && strcmp(row->variant, point->rows[0]->baseline) == 0
                           ? row
                           : baseline;
        }
    }
    if (next == NULL) {
        return (struct phrase){0};
    }
    const struct row *second = users != NULL ? users : baseline;
    struct phrase text =
        phrase_of("%s %s %s", subject, point->metric == METRIC_TIME ? "is" : "takes",
                  lead_over(race, point, next).text);
    if (second != NULL && second != next) {
        phrase_add(&text, " and %s", lead_over(race, point, second).text);
    }
    phrase_add(&text, ".");
    return text;
}

static bool noise_hides_a_gap(const struct sweep_point *point) {
    const double wide_gap = 1.25;
    for (size_t i = 1; i < point->ranked; i++) {
        if (point_may_lead(point, point->rows[i]) &&
            point_speedup(point, point->rows[0], point->rows[i]).value > wide_gap) {
            return true;
        }
    }
    return false;
}

// For a point with two ranked rows or more.
static struct finding contest_finding(const struct race *race, const struct sweep_point *point) {
    struct phrase first = qualified_name(race, point->rows[0]);
    if (point->leaders == 1) {
        return (struct finding){phrase_of("%s wins", first.text), margin(race, point, "It")};
    }
    if (!point->is_callable) {
        return (struct finding){
            phrase_of("No winner can be called"),
            phrase_of("%s has the lowest median, but an interval takes --repetitions 6 or more.",
                      first.text)};
    }
    struct finding tie = {
        phrase_of("%s tie for first", name_all(race, rows_where(point, point_may_lead)).text),
        margin(race, point, race_name(race, point->rows[0]).text)};
    if (noise_hides_a_gap(point)) {
        phrase_add(&tie.margin, "%sNoise may have caused the tie: raise --repetitions.",
                   tie.margin.text[0] != '\0' ? " " : "");
    }
    return tie;
}

// One more than the number of rows that are surely ahead, so that rows which tie share a place.
static struct phrase place_of(const struct sweep_point *point, const struct row *row) {
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    size_t place = 1;
    for (size_t i = 0; point->rows[i] != row; i++) {
        place += point_speedup(point, point->rows[i], row).low > 1;
    }
    return phrase_of("%zu%s", place,
                     endings[place % 10 > 3 || place % 100 / 10 == 1 ? 0 : place % 10]);
}

// Empty unless the user has rows, and none of them leads.
static struct phrase users_places(const struct race *race, const struct sweep_point *point) {
    struct named_rows users = rows_where(point, is_users);
    struct phrase text = {0};
    if (users.count == 0 || point_may_lead(point, users.rows[0])) {
        return text;
    }
    size_t count = users.count < MOST_NAMED ? users.count : MOST_NAMED;
    for (size_t i = 0; i < count; i++) {
        phrase_list(&text, i, count,
                    phrase_of("%s %s%s", qualified_name(race, users.rows[i]).text,
                              i == 0 ? "comes " : "", place_of(point, users.rows[i]).text)
                        .text);
    }
    phrase_add(&text, " of %zu", point->ranked);
    return text;
}

static struct phrase as_sentences(const struct finding *finding) {
    return phrase_of("%s.%s%s", finding->verdict.text, finding->margin.text[0] != '\0' ? " " : "",
                     finding->margin.text);
}

struct finding point_finding(const struct race *race, const struct sweep_point *point) {
    if (point->measured == 0) {
        return (struct finding){.verdict = phrase_of("Nothing was measured")};
    }
    if (!row_competes(race->first)) {
        return (struct finding){.verdict = phrase_count((int64_t)point->count, "benchmark")};
    }
    if (point->ranked == 0 && point->measured > 1) {
        return (struct finding){phrase_of("No winner can be called"),
                                phrase_of("%s", point->is_learnt ? "The batch is too small." : "")};
    }
    if (point->ranked <= 1) {
        return (struct finding){
            .verdict = phrase_of("Only %s %s", qualified_name(race, point->rows[0]).text,
                                 point->measured == 1 ? "was measured" : "is ranked")};
    }
    struct finding finding = contest_finding(race, point);
    struct phrase places = users_places(race, point);
    if (places.text[0] != '\0') {
        finding = (struct finding){places, as_sentences(&finding)};
    }
    if (point->is_learnt && point->is_callable) {
        phrase_add(&finding.verdict, ", not counting %s",
                   name_all(race, rows_where(point, is_learnt)).text);
    }
    return finding;
}

struct phrase finding_at(const struct race *race, const struct sweep_point *point,
                         const char *place) {
    struct finding finding = point_finding(race, point);
    return phrase_of("%s%s%s", place, place[0] != '\0' ? ": " : "", as_sentences(&finding).text);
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
        if (!point->is_learnt && point->leaders < point->ranked &&
            point_may_lead(point, point_find(point, contestant)) &&
            point_may_lead(point, point_find(point, partner))) {
            record.leads++;
            record.wins += point->leaders == 1;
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
    int64_t judged = 0;
    for (size_t i = 0; i < race->count; i++) {
        judged += !race->points[i].is_learnt;
    }
    phrase_add(&text, " %s at %s of %s", result, units_count(best.leads).text,
               phrase_count(judged, "point").text);
    return text;
}
