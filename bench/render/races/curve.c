// The curves of a race, and the words for where a point or a curve lies in it.
#include "bench/render/races/races.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int order_along(const void *first, const void *second, void *state) {
    const struct curve *curve = state;
    int order = race_order(curve->race, first, second, curve->axis);
    return order != 0 ? order : point_order(first, second, curve->axis);
}

struct curves race_curves(const struct race *race, enum dimension axis, size_t least_length,
                          size_t most) {
    struct point *points = arena_allocate(race->arena, race->count, sizeof *points);
    memcpy(points, race->points, race->count * sizeof *points);
    qsort_r(points, race->count, sizeof *points, order_along,
            &(struct curve){.race = race, .axis = axis});
    struct curve *all = arena_allocate(race->arena, race->count, sizeof *all);
    size_t count = 0;
    for (size_t start = 0, end = 1; end <= race->count; end++) {
        if (end == race->count || race_order(race, &points[start], &points[end], axis) != 0) {
            all[count] = (struct curve){race, points + start, end - start, axis};
            count += end - start >= least_length;
            start = end;
        }
    }
    struct curves curves = {all, MIN(count, most)};
    for (size_t i = 0; i < curves.count; i++) {
        all[i] = all[spread_index(i, curves.count, count)];
    }
    return curves;
}

const struct point *curve_at(const struct curve *curve, size_t i, size_t shown) {
    return &curve->points[spread_index(i, shown, curve->count)];
}

bool race_sweeps(const struct race *race, enum dimension dimension) {
    return dimension == race->axis || (dimension == DIMENSION_THREADS && race->sweeps_threads) ||
           (dimension <= DIMENSION_INPUT && race->varies[dimension]);
}

struct phrase race_place(const struct race *race, const struct point *point,
                         enum dimension except) {
    struct phrase place = {0};
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        bool tells = race->is_sweep ? race->varies[dimension] : dimension == DIMENSION_THREADS;
        phrase_join(&place, tells && dimension != except ? point_place(point, dimension).text : "");
    }
    return place;
}

struct phrase curve_place(const struct curve *curve) {
    const struct point *first = curve->points, *last = first + curve->count - 1;
    if (!curve->race->varies[DIMENSION_BATCH] || curve->axis == DIMENSION_BATCH ||
        first->best->batch == last->best->batch) {
        return race_place(curve->race, first, curve->axis);
    }
    struct race without_batch = *curve->race;
    without_batch.varies[DIMENSION_BATCH] = false;
    struct phrase place = phrase_of("%s to %s", point_place(first, DIMENSION_BATCH).text,
                                    point_value(last, DIMENSION_BATCH).text);
    return phrase_pair(place.text, race_place(&without_batch, first, curve->axis).text);
}
