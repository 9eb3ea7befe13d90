#include "bench/render/races/curve.h"

#include "bench/stats/stats.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LEADS = 6, MOST_NAMED = 3 };

static int order_along(const void *first, const void *second, void *state) {
    const struct curve *curve = state;
    int order = race_order(curve->race, first, second, curve->axis);
    return order != 0 ? order : point_order(first, second, curve->axis);
}

static size_t curve_length(const struct race *race, size_t start, enum dimension axis) {
    size_t end = start + 1;
    while (end < race->count &&
           race_order(race, &race->points[start], &race->points[end], axis) == 0) {
        end++;
    }
    return end - start;
}

size_t spread_index(size_t i, size_t shown, size_t count) {
    return shown > 1 ? (i * (count - 1) + (shown - 1) / 2) / (shown - 1) : count - 1;
}

static size_t pick_curves(struct race *race, enum dimension axis, size_t least_length,
                          struct curve *curves, size_t most) {
    struct curve whole = {race, race->points, race->count, axis};
    qsort_r(race->points, race->count, sizeof *race->points, order_along, &whole);
    size_t total = 0, length = 0;
    for (size_t start = 0; start < race->count; start += length) {
        length = curve_length(race, start, axis);
        total += length >= least_length;
    }
    size_t shown = total < most ? total : most;
    for (size_t start = 0, index = 0, taken = 0; taken < shown; start += length) {
        length = curve_length(race, start, axis);
        if (length >= least_length && index++ == spread_index(taken, shown, total)) {
            curves[taken++] = (struct curve){race, race->points + start, length, axis};
        }
    }
    return shown;
}

size_t race_curves(struct race *race, enum dimension axis, struct curve *curves, size_t most) {
    return pick_curves(race, axis, 1, curves, most);
}

size_t race_long_curves(struct race *race, enum dimension axis, struct curve *curves, size_t most) {
    return pick_curves(race, axis, 2, curves, most);
}

size_t race_workloads(struct race *race, struct curve workloads[MOST_POINTS_IN_TABLES]) {
    struct curve all[MOST_POINTS_IN_TABLES];
    size_t count = race_curves(race, DIMENSION_THREADS, all, MOST_POINTS_IN_TABLES), taken = 0;
    for (int learnt = 0; learnt <= 1; learnt++) {
        for (size_t i = 0; i < count; i++) {
            if (all[i].points->is_learnt == learnt) {
                workloads[taken++] = all[i];
            }
        }
    }
    return taken;
}

struct sweep_point race_focus(struct race *race) {
    struct curve workloads[MOST_POINTS_IN_TABLES];
    size_t count = race_workloads(race, workloads), index = 0;
    if (count == 0) {
        return race->points[0];
    }
    while (race_is_sweep(race) && index + 1 < count &&
           workloads[index + 1].points->is_learnt == workloads[0].points->is_learnt) {
        index++;
    }
    return *workloads[dimension_is_size(race_axis(race)) ? index : (index + 1) / 2].points;
}

struct phrase curve_place(const struct curve *curve) {
    const struct sweep_point *first = curve->points, *last = first + curve->count - 1;
    if (!curve->race->varies[DIMENSION_BATCH] || curve->axis == DIMENSION_BATCH ||
        first->rows[0]->batch == last->rows[0]->batch) {
        return race_place(curve->race, first, curve->axis);
    }
    struct race without_batch = *curve->race;
    without_batch.varies[DIMENSION_BATCH] = false;
    struct phrase place = phrase_of("%s to %s", point_place(first, DIMENSION_BATCH).text,
                                    point_value(last, DIMENSION_BATCH).text);
    phrase_join(&place, race_place(&without_batch, first, curve->axis).text);
    return place;
}

static double cost_of(const struct sweep_point *point, const struct row *contestant) {
    const struct row *row = point_find(point, contestant);
    return row != NULL ? row_cost(row, point->metric) : NAN;
}

double curve_growth(const struct curve *curve, const struct row *contestant) {
    struct power_fit fit = {0};
    for (const struct sweep_point *point = curve->points; point < curve->points + curve->count;
         point++) {
        power_fit_add(&fit, point_position(point, curve->axis),
                      cost_of(point, contestant) / (double)point->rows[0]->batch);
    }
    return power_fit_exponent(&fit);
}

static double thread_time(const struct sweep_point *point, const struct row *contestant) {
    const struct row *row = point_find(point, contestant);
    return row != NULL && !row_is_flattered(row)
               ? row_cost(row, METRIC_TIME) * point_position(point, DIMENSION_THREADS)
               : NAN;
}

double curve_efficiency(const struct curve *curve, size_t index, const struct row *contestant) {
    if (curve->race->metric != METRIC_TIME || curve->race->is_busy || !row_competes(contestant)) {
        return NAN;
    }
    return thread_time(curve->points, contestant) / thread_time(&curve->points[index], contestant);
}

// Points in a row throughout which the same contestants may lead.
struct lead {
    uint64_t holders; // a bit for each of the race's contestants
    const struct sweep_point *first, *last;
    size_t length, ties;
};

static uint64_t possible_leaders(const struct race *race, const struct sweep_point *point) {
    uint64_t leaders = 0;
    for (size_t i = 0; i < race->contestant_count; i++) {
        if (point_may_lead(point, point_find(point, race->contestants[i]))) {
            leaders |= UINT64_C(1) << i;
        }
    }
    return leaders;
}

static void describe_lead(struct phrase *text, const struct curve *curve, const struct lead *lead) {
    int holders = __builtin_popcountll(lead->holders), named = 0;
    if (holders > MOST_NAMED) {
        phrase_add(text, "none that is clear");
    }
    for (size_t i = 0; holders <= MOST_NAMED && named < holders; i++) {
        if (lead->holders >> i & 1) {
            phrase_add(text, "%s%s", named++ > 0 ? " or " : "",
                       race_name(curve->race, curve->race->contestants[i]).text);
        }
    }
    if (holders <= MOST_NAMED && lead->ties > 0) {
        phrase_add(text, lead->ties == lead->length ? " (tied)" : " (tied at times)");
    }
    phrase_add(text, " for %s %s%s", dimension_name(curve->axis),
               curve->axis == DIMENSION_DENSITY ? "" : "= ",
               point_value(lead->first, curve->axis).text);
    if (lead->last != lead->first) {
        phrase_add(text, " to %s", point_value(lead->last, curve->axis).text);
    }
}

struct phrase curve_leads(const struct curve *curve) {
    struct phrase text = {0};
    if (!dimension_is_scale(curve->axis) || curve->count < 2 || curve->race->contestant_count < 2) {
        return text;
    }
    struct lead leads[MOST_LEADS], lead = {0};
    size_t count = 0;
    for (const struct sweep_point *point = curve->points; point < curve->points + curve->count;
         point++) {
        uint64_t leaders = possible_leaders(curve->race, point);
        if (leaders == 0 || !point->is_callable || point->is_learnt) {
            continue;
        }
        if ((lead.holders & leaders) == 0) {
            lead = (struct lead){.holders = leaders, .first = point};
            count++;
        }
        lead.holders &= leaders;
        lead.last = point;
        lead.length++;
        lead.ties += point->leaders > 1;
        if (count <= MOST_LEADS) {
            leads[count - 1] = lead;
        }
    }
    for (size_t i = 0; i < count && i < MOST_LEADS; i++) {
        phrase_add(&text, i == 0 ? "Winner: " : ", then ");
        describe_lead(&text, curve, &leads[i]);
    }
    if (count > MOST_LEADS) {
        phrase_add(&text, ", then %s",
                   phrase_count((int64_t)count - MOST_LEADS, "more change").text);
    }
    phrase_add(&text, "%s", count > 0 ? "." : "");
    return text;
}
