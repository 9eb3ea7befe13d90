// Who wins, and by how much.
#include "bench/render/content/content.h"

static struct phrase qualified_name(const struct race *race, const struct row *row) {
    return phrase_of("%s%s", race_name(race, row).text, row_is_doubted(row) ? " (unverified)" : "");
}

static bool user_is_behind(const struct point *point) {
    const struct placing *best_own = point->placings;
    return best_own->is_users && best_own->standing == STANDING_RANKED && !best_own->leads;
}

static struct phrase lead_over(const struct race *race, const struct point *point,
                               const struct row *other) {
    struct estimate lead = row_speedup(point->best, other, point->metric);
    struct phrase name = race_name(race, other);
    return point->metric == METRIC_TIME ? phrase_speedup(lead, name.text)
                                        : phrase_of("%s fewer instructions than %s",
                                                    figure_ratio(lead.value).text, name.text);
}

// The lead over the best row that is surely behind, and over the user's best if that is behind too.
static struct phrase margin(const struct race *race, const struct point *point,
                            const char *subject) {
    const struct placing *next = point->first_loser, *own = point->placings;
    if (next == NULL) {
        return (struct phrase){0};
    }
    bool with_own = user_is_behind(point) && own != next;
    return phrase_of("%s %s %s%s%s.", subject, point->metric == METRIC_TIME ? "is" : "takes",
                     lead_over(race, point, next->row).text, with_own ? " and " : "",
                     with_own ? lead_over(race, point, own->row).text : "");
}

// For a point with two ranked rows or more, and intervals.
static struct headline contest_headline(const struct race *race, const struct point *point) {
    struct short_list leaders = {0}, learnt = {0};
    for (const struct placing *each = point->placings; each < point->end; each++) {
        if (each->leads) {
            short_list_add(&leaders, qualified_name(race, each->row).text);
        } else if (row_has_caveat(each->row, CAVEAT_LEARNT)) {
            short_list_add(&learnt, race_name(race, each->row).text);
        }
    }
    bool wins = point->leaders == 1;
    struct headline headline = {
        phrase_of("%s %s", phrase_list(&leaders, "and").text, wins ? "wins" : "tie for first"),
        margin(race, point, wins ? "It" : race_name(race, point->best).text)};
    if (learnt.rows > 0) {
        phrase_add(&headline.verdict, ", not counting %s", phrase_list(&learnt, "and").text);
    }
    return headline;
}

// One more than the number of rows that are surely ahead, so that rows which tie share a place.
static struct phrase users_place(const struct race *race, const struct point *point) {
    const struct placing *own = point->placings;
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    size_t place = 1;
    for (const struct placing *other = point->placings; other < point->end; other++) {
        place += other->standing == STANDING_RANKED && other->cost < own->cost &&
                 row_speedup(other->row, own->row, point->metric).low > 1;
    }
    return phrase_of("%s comes %zu%s of %zu", qualified_name(race, own->row).text, place,
                     endings[place % 10 > 3 || place % 100 / 10 == 1 ? 0 : place % 10],
                     point->ranked);
}

static struct phrase as_sentences(struct headline headline) {
    return phrase_of("%s.%s%s", headline.verdict.text, headline.margin.text[0] != '\0' ? " " : "",
                     headline.margin.text);
}

static struct headline headline_of(const struct race *race, const struct point *point) {
    struct phrase best = qualified_name(race, point->best);
    if (point->measured == 0) {
        return (struct headline){.verdict = phrase_of("Nothing was measured")};
    }
    if (!row_competes(point->best)) {
        return (struct headline){.verdict = phrase_count((int64_t)point->count, "benchmark")};
    }
    if (point->measured == 1 || point->ranked == 1) {
        const char *what = point->measured + point->twins == 1 ? "was measured" : "is ranked";
        return (struct headline){.verdict = phrase_of("Only %s %s", best.text, what)};
    }
    if (point->leaders == 0) {
        const char *why = point->ranked > 0  ? "Too few samples for intervals: raise --repetitions."
                          : point->is_learnt ? "The batch is too small."
                                             : "";
        return (struct headline){phrase_of("No winner can be called"), phrase_of("%s", why)};
    }
    struct headline contest = contest_headline(race, point);
    return user_is_behind(point)
               ? (struct headline){users_place(race, point), as_sentences(contest)}
               : contest;
}

struct headline point_headline(const struct race *race, const struct point *point) {
    struct headline headline = headline_of(race, point);
    struct phrase place = race_place(race, point, DIMENSION_COUNT);
    if (race->count > 1 && place.text[0] != '\0') {
        headline.verdict = phrase_of("%s: %s", place.text, headline.verdict.text);
    }
    return headline;
}

void say_findings(const struct document *document, const struct race *race, size_t first) {
    for (size_t i = first; i < race->featured_count && row_competes(race->first); i++) {
        say(document, TONE_PLAIN, "%s",
            as_sentences(point_headline(race, &race->featured[i])).text);
        say_contrasts(document, race, &race->featured[i]);
    }
}

// A bit for each of the race's contestants that leads, unless the batch is learnt.
static uint64_t leaders_at(const struct race *race, const struct point *point) {
    uint64_t leaders = 0;
    for (size_t i = 0; i < race->contestant_count && !point->is_learnt; i++) {
        const struct placing *placing = point_find(point, race->contestants[i]);
        leaders |= (uint64_t)(placing != NULL && placing->leads) << i;
    }
    return leaders;
}

// Successive points at all of which the same contestants lead.
struct lead {
    uint64_t holders;
    const struct point *first, *last;
    bool has_ties;
};

static void add_lead(struct phrase *text, const struct curve *curve, struct lead lead) {
    if (lead.holders == 0) {
        return;
    }
    const char *joint = DIMENSIONS[curve->axis].is_scale ? ", then " : "; ";
    struct short_list names = {0};
    for (size_t i = 0; i < curve->race->contestant_count; i++) {
        if (lead.holders >> i & 1) {
            short_list_add(&names, race_name(curve->race, curve->race->contestants[i]).text);
        }
    }
    const char *tied = names.rows > 1 ? " (tied)" : lead.has_ties ? " (tied at times)" : "";
    phrase_add(text, "%s%s%s for %s",
               text->text[0] != '\0' ? joint : "Winner: ", phrase_list(&names, "or").text, tied,
               point_place(lead.first, curve->axis).text);
    if (lead.last != lead.first) {
        phrase_add(
            text, " to %s",
            (curve->axis == DIMENSION_THREADS ? point_place : point_value)(lead.last, curve->axis)
                .text);
    }
}

// The lead changes hands only where all who held it are shown to be behind.
struct phrase curve_leads(const struct curve *curve) {
    struct phrase text = {0};
    if (curve->count < 2 || curve->race->contestant_count < 2) {
        return text;
    }
    struct lead lead = {0};
    for (const struct point *point = curve->points; point < curve->points + curve->count; point++) {
        uint64_t leaders = leaders_at(curve->race, point);
        if (!DIMENSIONS[curve->axis].is_scale) {
            // Shapes and files form no ranges, so each is named.
            add_lead(&text, curve, (struct lead){leaders, point, point, false});
        } else if ((lead.holders & leaders) != 0) {
            lead = (struct lead){lead.holders & leaders, lead.first, point,
                                 lead.has_ties || point->leaders > 1};
        } else if (leaders != 0) {
            add_lead(&text, curve, lead);
            lead = (struct lead){leaders, point, point, point->leaders > 1};
        }
    }
    add_lead(&text, curve, lead);
    phrase_add(&text, "%s", text.text[0] != '\0' ? "." : "");
    return text;
}
