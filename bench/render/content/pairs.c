#include "bench/render/content/pairs.h"

#include <math.h>
#include <string.h>

// From this ratio on, a factor reads better than a percentage.
static const double LARGE_RATIO = 2;
// Moving the same code within its page changes a time by this much; see docs/measuring.md.
static const double PLACEMENT_PERCENT = 5;

struct pair_list {
    const struct race *race;
    const struct sweep_point *point;
    struct pair *items;
    size_t count;
};

static void add_pair(struct pair_list *list, const struct row *row, const struct row *other,
                     struct phrase label) {
    if (list->count < MOST_PAIRS && point_ranks(list->point, other) &&
        isfinite(point_speedup(list->point, row, other).low)) {
        list->items[list->count++] = (struct pair){row, other, label};
    }
}

// NULL unless the point ranks the race's contestant at `index`.
static const struct row *ranked_row(const struct pair_list *list, size_t index) {
    const struct row *row = point_find(list->point, list->race->contestants[index]);
    return row != NULL && point_ranks(list->point, row) ? row : NULL;
}

// Each against the one that the user gave first.
static void add_users(struct pair_list *list) {
    const struct row *first = NULL;
    for (size_t i = 0; i < list->race->contestant_count; i++) {
        const struct row *row = ranked_row(list, i);
        if (row == NULL || !row_is_users(row)) {
            continue;
        }
        if (first == NULL) {
            first = row;
        } else {
            add_pair(list, row, first,
                     phrase_of("%s against %s", race_name(list->race, row).text,
                               race_name(list->race, first).text));
        }
    }
}

// The row of the same variant on the next instruction set up (`step` 1) or down (-1), or NULL.
static const struct row *next_isa(const struct sweep_point *point, const struct row *row,
                                  int step) {
    kr_isa own;
    if (!kr_isa_from_name(row->isa, &own)) {
        return NULL;
    }
    for (int isa = (int)own + step; isa >= 0 && isa < KR_ISA_COUNT; isa += step) {
        const struct row *found = point_find(
            point, &(struct row){.variant = row->variant, .isa = kr_isa_name((kr_isa)isa)});
        if (found != NULL && point_ranks(point, found)) {
            return found;
        }
    }
    return NULL;
}

// A variant meets its parent on its best instruction set only.
static void add_built_in(struct pair_list *list, const struct row *row) {
    const struct row *parent = point_parent(list->point, row),
                     *lower = next_isa(list->point, row, -1);
    if (parent != NULL && next_isa(list->point, row, 1) == NULL) {
        struct phrase label = phrase_of("%s", row_variant(row)->difference);
        if (lower != NULL) {
            phrase_add(&label, ", on %s", row->isa);
        }
        add_pair(list, row, parent, label);
    }
    if (lower != NULL) {
        add_pair(list, row, lower,
                 phrase_of("%s against %s, in %s", row->isa, lower->isa, row->variant));
    }
}

size_t point_pairs(const struct race *race, const struct sweep_point *point,
                   struct pair pairs[MOST_PAIRS]) {
    struct pair_list list = {race, point, pairs, 0};
    add_users(&list);
    for (size_t i = 0; i < race->contestant_count; i++) {
        const struct row *row = ranked_row(&list, i);
        if (row != NULL && row_variant(row) != NULL) {
            add_built_in(&list, row);
        }
    }
    return list.count;
}

static struct phrase bare_ratio(double ratio) {
    struct short_text figure = figure_ratio(ratio);
    return phrase_of("%.*s", (int)strcspn(figure.text, "×"), figure.text);
}

struct phrase phrase_speedup(struct estimate speedup, const char *other) {
    bool faster = speedup.value >= 1, large = fmax(speedup.value, 1 / speedup.value) >= LARGE_RATIO;
    struct estimate ratio =
        faster ? speedup : (struct estimate){1 / speedup.value, 1 / speedup.high, 1 / speedup.low};
    struct phrase named = phrase_of("%s%s",
                                    other[0] == '\0' ? ""
                                    : large          ? " as "
                                                     : " than ",
                                    other);
    if (large) {
        return phrase_of("%s as %s%s (%s to %s)", figure_ratio(ratio.value).text,
                         faster ? "fast" : "slow", named.text, bare_ratio(ratio.low).text,
                         bare_ratio(ratio.high).text);
    }
    int decimals = ratio.low < 1.0005 ? 2 : ratio.low < 1.2 ? 1 : 0;
    return phrase_of("%.*f%% %s%s (%.*f to %.*f)", decimals, 100 * (ratio.value - 1),
                     faster ? "faster" : "slower", named.text, decimals, 100 * (ratio.low - 1),
                     decimals, 100 * (ratio.high - 1));
}

static struct phrase difference_of(const struct sweep_point *point, const struct pair *pair) {
    struct estimate speedup = point_speedup(point, pair->row, pair->other);
    if (speedup.low > 1 || speedup.high < 1) {
        return point->metric == METRIC_TIME
                   ? phrase_speedup(speedup, "")
                   : phrase_count_change(1 / speedup.value, "instructions");
    }
    double bound = fmax(speedup.high, 1 / speedup.low);
    if (!(bound < LARGE_RATIO)) {
        return phrase_of("too noisy to tell");
    }
    return phrase_of("no difference larger than %.1f%%", fmax(ceil(1000 * (bound - 1)), 1) / 10);
}

static bool is_within_placement(const struct sweep_point *point, const struct pair *pair) {
    struct estimate speedup = point_speedup(point, pair->row, pair->other);
    double least = fmax(speedup.low, 1 / speedup.high);
    return point->metric == METRIC_TIME && least > 1 && least < 1 + PLACEMENT_PERCENT / 100;
}

void say_pairs(const struct document *document, const struct race *race,
               const struct sweep_point *point, const char *opening) {
    struct pair pairs[MOST_PAIRS];
    size_t count = point_pairs(race, point, pairs);
    document_say(document, TONE_PLAIN, count > 0 ? opening : "");
    bool any_small = false;
    for (size_t i = 0; i < count; i++) {
        any_small |= is_within_placement(point, &pairs[i]);
        document->format->item(
            document,
            phrase_of("%s: %s", pairs[i].label.text, difference_of(point, &pairs[i]).text).text);
    }
    if (any_small) {
        document_say(document, TONE_FAINT,
                     phrase_of("Up to %g%% can come from where the linker put the code, which no "
                               "interval covers.",
                               PLACEMENT_PERCENT)
                         .text);
    }
}

static void say_pairs_at(const struct document *document, const struct race *race,
                         const struct sweep_point *point) {
    say_pairs(document, race, point,
              phrase_of("At %s:", race_place(race, point, DIMENSION_COUNT).text).text);
}

void say_sweep_pairs(const struct document *document, struct race *race) {
    struct sweep_point focus = race_focus(race);
    say_pairs_at(document, race, &focus);
    struct curve workloads[MOST_POINTS_IN_TABLES];
    size_t count = race_workloads(race, workloads);
    if (count > 0 && workloads[count - 1].points->is_learnt && !focus.is_learnt) {
        say_pairs_at(document, race, workloads[count - 1].points);
    }
}
