// Two rows that differ in one thing, and what that thing is worth in time and in simulated counts.
#include "bench/render/content/content.h"

#include <math.h>
#include <string.h>

// From this ratio on, a factor reads better than a percentage.
static const double LARGE_RATIO = 2;
// For one item, a smaller count is too small to show or to compare.
static const double LEAST_COUNT = 0.0005;
// Counts that are closer than this share are called alike.
static const double ALIKE = 0.01;
static const char *const counters[] = {"instructions", "mispredicted branches", "cache misses"};

// Says how `row` differs from `other`, which may be NULL.
typedef void contrast(const struct document *document, const struct race *race,
                      const struct point *point, const struct row *row, const struct row *other);

// The variant's ranked row on the first instruction set from `isa` on, going up (`step` 1) or down.
static const struct row *nearest_isa(const struct point *point, const char *variant, int isa,
                                     int step) {
    for (; variant != NULL && isa >= 0 && isa < KR_ISA_COUNT; isa += step) {
        const struct row wanted = {.variant = variant, .isa = kr_isa_name((kr_isa)isa)};
        const struct placing *found = point_find(point, &wanted);
        if (found != NULL && found->standing == STANDING_RANKED) {
            return found->row;
        }
    }
    return NULL;
}

// Each of the user's rows is set against the one that was given first. A variant is set against
// itself on the next instruction set down, and on its best instruction set also against its parent.
static void say_each(const struct document *document, const struct race *race,
                     const struct point *point, contrast *say_one) {
    const struct row *first = NULL;
    for (size_t i = 0; i < race->contestant_count; i++) {
        const struct placing *placing = point_find(point, race->contestants[i]);
        // On a second thread count, only the rows that the first lacks are contrasted.
        bool is_told = !race->is_sweep && point != race->points &&
                       point_find(race->points, race->contestants[i]) != NULL;
        if (placing == NULL || placing->standing != STANDING_RANKED || is_told) {
            continue;
        }
        const struct row *row = placing->row;
        kr_isa isa;
        if (placing->is_users) {
            say_one(document, race, point, row, first);
            first = first != NULL ? first : row;
        } else if (row_variant(row) != NULL && kr_isa_from_name(row->isa, &isa)) {
            if (nearest_isa(point, row->variant, (int)isa + 1, 1) == NULL) {
                say_one(document, race, point, row,
                        nearest_isa(point, row_variant(row)->parent, (int)isa, -1));
            }
            say_one(document, race, point, row, nearest_isa(point, row->variant, (int)isa - 1, -1));
        }
    }
}

struct phrase phrase_speedup(struct estimate speedup, const char *other) {
    bool faster = speedup.value >= 1, is_named = other[0] != '\0';
    struct estimate ratio =
        faster ? speedup : (struct estimate){1 / speedup.value, 1 / speedup.high, 1 / speedup.low};
    if (ratio.value >= LARGE_RATIO || !isfinite(ratio.high)) {
        struct short_text low = figure_ratio(ratio.low), high = figure_ratio(ratio.high);
        return phrase_of("%s as %s%s%s (%.*s to %.*s)", figure_ratio(ratio.value).text,
                         faster ? "fast" : "slow", is_named ? " as " : "", other,
                         (int)strcspn(low.text, "×"), low.text, (int)strcspn(high.text, "×"),
                         high.text);
    }
    int decimals = ratio.low < 1.0005 ? 2 : ratio.low < 1.2 ? 1 : 0;
    return phrase_of("%.*f%% %s%s%s (%.*f to %.*f)", decimals, 100 * (ratio.value - 1),
                     faster ? "faster" : "slower", is_named ? " than " : "", other, decimals,
                     100 * (ratio.low - 1), decimals, 100 * (ratio.high - 1));
}

// For a ratio of two counts: "12% more cache misses", "9.50× fewer instructions".
static struct phrase count_change(double ratio, const char *things) {
    if (ratio == 0 || !isfinite(ratio)) {
        return phrase_of("%s %s", ratio == 0 ? "no" : "more", things);
    }
    bool is_large = fmax(ratio, 1 / ratio) >= LARGE_RATIO;
    struct short_text size =
        is_large ? figure_ratio(fmax(ratio, 1 / ratio)) : figure_share(fabs(ratio - 1));
    const char *more = is_large ? "as many" : "more";
    return phrase_of("%s %s %s", size.text, ratio < 1 ? "fewer" : more, things);
}

static struct phrase difference_of(struct estimate speedup, enum metric metric) {
    if (speedup.low > 1 || speedup.high < 1) {
        return metric == METRIC_TIME ? phrase_speedup(speedup, "")
                                     : count_change(1 / speedup.value, "instructions");
    }
    double bound = fmax(speedup.high, 1 / speedup.low);
    return bound < LARGE_RATIO ? phrase_of("no difference larger than %.1f%%",
                                           fmax(ceil(1000 * (bound - 1)), 1) / 10)
                               : phrase_of("too noisy to tell");
}

static void say_difference(const struct document *document, const struct race *race,
                           const struct point *point, const struct row *row,
                           const struct row *other) {
    if (other != NULL && isfinite(row_speedup(row, other, point->metric).low)) {
        say(document, TONE_ITEM, "%s against %s: %s", race_name(race, row).text,
            race_name(race, other).text,
            difference_of(row_speedup(row, other, point->metric), point->metric).text);
    }
}

// Of two rows, the headline has said it.
void say_contrasts(const struct document *document, const struct race *race,
                   const struct point *point) {
    if (point->count > 2 || point->leaders != 1) {
        say_each(document, race, point, say_difference);
    }
}

static double per_item(const struct row *row, size_t counter) {
    const int64_t counts[] = {row->instructions, row->mispredicts, row->cache_misses};
    double items = row_cost(row, METRIC_TIME) / row->ns_per_item;
    return count_value(counts[counter]) / items;
}

static bool is_simulated(const struct row *row) {
    return isfinite(per_item(row, 0) + per_item(row, 1) + per_item(row, 2));
}

// Valgrind counts the next instruction set down where it cannot run the row's own.
static const char *simulated_isa(const struct row *row) {
    kr_isa isa;
    bool is_lower = row_has_caveat(row, CAVEAT_SIMULATED_ON) && kr_isa_from_name(row->isa, &isa) &&
                    isa > KR_ISA_PORTABLE;
    return is_lower ? kr_isa_name(isa - 1) : row->isa;
}

// Says how the counts differ, without claiming which of them costs the time.
static void say_counts(const struct document *document, const struct race *race,
                       const struct row *row, const struct row *other) {
    bool same_code = strcmp(row->variant, other->variant) == 0 &&
                     strcmp(simulated_isa(row), simulated_isa(other)) == 0;
    if (!is_simulated(row) || !is_simulated(other) || same_code) {
        return;
    }
    struct phrase parts[COUNT_OF(counters)];
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        double own = per_item(row, i), others = per_item(other, i);
        parts[i] = fmax(own, others) < LEAST_COUNT  ? phrase_of("hardly any %s either", counters[i])
                   : fabs(own / others - 1) < ALIKE ? phrase_of("about as many %s", counters[i])
                                                    : count_change(own / others, counters[i]);
    }
    say(document, TONE_PLAIN, "Against %s, %s has %s, %s and %s.", race_name(race, other).text,
        race_name(race, row).text, parts[0].text, parts[1].text, parts[2].text);
}

// The winner and the first loser are compared before all others.
static void say_other_counts(const struct document *document, const struct race *race,
                             const struct point *point, const struct row *row,
                             const struct row *other) {
    const struct row *next = point->first_loser != NULL ? point->first_loser->row : NULL;
    if (other != NULL && (row != point->best || other != next) &&
        (row != next || other != point->best)) {
        say_counts(document, race, row, other);
    }
}

static void write_simulation(const struct document *document, const struct race *race,
                             const struct point *point) {
    struct table table = {0};
    for (size_t i = 0; i < point->count && table.line_count <= MOST_LINES; i++) {
        const struct row *row = point->placings[i].row;
        if (!is_simulated(row)) {
            continue;
        }
        table_begin_line(&table, "variant", TONE_PLAIN, race_name(race, row).text);
        table_text(&table, "simulated on",
                   row_has_caveat(row, CAVEAT_SIMULATED_ON) ? TONE_DOUBT : TONE_FAINT,
                   simulated_isa(row));
        for (size_t j = 0; j < COUNT_OF(counters); j++) {
            double count = per_item(row, j);
            table_figure(&table, counters[j], TONE_PLAIN,
                         count < LEAST_COUNT ? "<0.001" : figure_compact(count).text);
        }
    }
    if (table.line_count == 0) {
        return;
    }
    struct phrase title = phrase_of("Per %s, simulated by Valgrind", row_item_name(race->first));
    phrase_join(&title, race_place(race, point, DIMENSION_COUNT).text);
    document_heading(document, title.text);
    table_finish(&table, document);
    if (point->first_loser != NULL) {
        say_counts(document, race, point->best, point->first_loser->row);
    }
    say_each(document, race, point, say_other_counts);
    say(document, TONE_FAINT,
        "Valgrind's branch predictor and caches are simpler than a real CPU's, and it simulates no "
        "AVX-512.");
}

void write_simulations(const struct document *document, const struct race *race) {
    for (size_t i = 0; i < race->featured_count; i++) {
        write_simulation(document, race, &race->featured[i]);
    }
}
