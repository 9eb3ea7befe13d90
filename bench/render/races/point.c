// Who is ahead at a point, and where the point lies in a sweep.
#include "bench/render/races/races.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct dimension_facts DIMENSIONS[] = {
    {"n", true, true}, {"m", true, true}, {"density", true, false},
    {.name = "shape"}, {.name = "input"}, {.name = "seed"},
    {.name = "batch"}, {.name = "run"},   {"threads", true, false}};

static int order_contestants(const void *wanted, const void *item) {
    return row_order(wanted, *(const struct row *const *)item, BY_CONTESTANT);
}

static bool is_twin(const struct ranking *ranking, const struct row *row) {
    const kr_variant *variant = row_variant(row);
    if (variant == NULL || variant->parent == NULL || !row_is_measured(row) ||
        row_is_baseline(row)) {
        return false;
    }
    const struct row *const *parent =
        bsearch(&(struct row){.variant = variant->parent, .isa = row->isa}, ranking->rows,
                ranking->count, sizeof(const struct row *), order_contestants);
    bool is_too_wide = variant->batch_cols > 0 && row->m > (int64_t)variant->batch_cols;
    return parent != NULL && row_is_measured(*parent) &&
           (variant->threaded ? row->threads == 1 : is_too_wide);
}

static int order_by_rank(const struct placing *a, const struct placing *b) {
    int order = (int)a->standing - (int)b->standing;
    order = order != 0 ? order : (a->cost > b->cost) - (a->cost < b->cost);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

static int order_placings_users_first(const void *first, const void *second) {
    const struct placing *a = first, *b = second;
    return a->is_users != b->is_users ? b->is_users - a->is_users : order_by_rank(a, b);
}

static int order_as_reported(const void *first, const void *second) {
    const struct placing *a = first, *b = second;
    return (a->row > b->row) - (a->row < b->row);
}

// Every claim of a win or a tie rests on this: a row leads unless it is shown to be behind the
// best.
static void find_leaders(struct point *point) {
    bool can_tell = row_competes(point->best);
    for (struct placing *placing = point->placings; can_tell && placing < point->end; placing++) {
        if (placing->standing != STANDING_RANKED) {
            continue;
        }
        double least_gap = placing->row == point->best
                               ? 1
                               : row_speedup(point->best, placing->row, point->metric).low;
        can_tell = !isnan(least_gap);
        placing->leads = least_gap <= 1;
        if (least_gap > 1 &&
            (point->first_loser == NULL || placing->cost < point->first_loser->cost)) {
            point->first_loser = placing;
        }
    }
    for (struct placing *placing = point->placings; placing < point->end; placing++) {
        placing->leads &= can_tell;
        point->leaders += placing->leads;
    }
}

static void set_position(struct point *point) {
    const struct row *row = point->best;
    // The size of a file's cases is not chosen, and so not swept, unless they are slices of it.
    bool from_file = row->input[0] != '\0' && row->shape[0] == '\0';
    point->position[DIMENSION_N] = from_file ? NAN : count_value(row->n);
    point->position[DIMENSION_M] = from_file ? NAN : count_value(row->m);
    point->position[DIMENSION_DENSITY] = row->density;
    point->position[DIMENSION_SHAPE] = point->position[DIMENSION_INPUT] = NAN;
    point->position[DIMENSION_SEED] = count_value(row->seed);
    point->position[DIMENSION_BATCH] = point->position[DIMENSION_RUN] = 1;
    point->position[DIMENSION_THREADS] = count_value(row->threads);
}

struct point point_rank(const struct ranking *ranking, enum metric usual, struct arena **arena) {
    struct point point = {.placings = arena_allocate(arena, ranking->count, sizeof(struct placing)),
                          .setting = ranking->setting,
                          .metric = rows_metric(ranking->rows, ranking->count)};
    const struct placing *best = point.placings;
    for (size_t i = 0; i < ranking->count; i++) {
        const struct row *row = ranking->rows[i];
        if (is_twin(ranking, row)) {
            point.twins++;
            continue;
        }
        double cost = row_cost(row, point.metric);
        enum standing standing = isnan(cost)             ? STANDING_UNMEASURED
                                 : row_is_flattered(row) ? STANDING_FLATTERED
                                                         : STANDING_RANKED;
        struct placing *placing = &point.placings[point.count++];
        *placing = (struct placing){row, cost, standing, row_is_users(row), false};
        point.measured += standing != STANDING_UNMEASURED;
        point.ranked += standing == STANDING_RANKED;
        point.has_parameters |= row_is_command(row) && row->shape[0] != '\0';
        point.is_learnt |= row_has_caveat(row, CAVEAT_LEARNT);
        best = order_by_rank(placing, best) < 0 ? placing : best;
    }
    point.end = point.placings + point.count;
    point.best = best->row;
    point.metric = point.measured > 0 ? point.metric : usual;
    qsort(point.placings, point.count, sizeof *point.placings,
          point.has_parameters ? order_as_reported : order_placings_users_first);
    find_leaders(&point);
    set_position(&point);
    return point;
}

const struct placing *point_find(const struct point *point, const struct row *contestant) {
    for (size_t i = 0; i < point->count; i++) {
        if (row_order(point->placings[i].row, contestant, BY_CONTESTANT) == 0) {
            return &point->placings[i];
        }
    }
    return NULL;
}

bool point_compares(const struct point *point, const struct placing *placing) {
    return placing->standing != STANDING_FLATTERED || point->ranked == 0;
}

static const char *point_word(const struct point *point, enum dimension dimension) {
    return dimension == DIMENSION_SHAPE && !point->has_parameters ? point->best->shape
           : dimension == DIMENSION_INPUT                         ? point->best->input
                                                                  : "";
}

int point_order(const struct point *first, const struct point *second, enum dimension dimension) {
    double a = first->position[dimension], b = second->position[dimension];
    if (isnan(a) && isnan(b)) {
        return strcmp(point_word(first, dimension), point_word(second, dimension));
    }
    return isnan(a) ? -1 : isnan(b) ? 1 : (a > b) - (a < b);
}

struct phrase point_value(const struct point *point, enum dimension dimension) {
    double value =
        dimension == DIMENSION_BATCH ? count_value(point->best->batch) : point->position[dimension];
    return isnan(value) ? phrase_of("%s", point_word(point, dimension)) : phrase_of("%.15g", value);
}

struct phrase point_place(const struct point *point, enum dimension dimension) {
    if (dimension == DIMENSION_THREADS) {
        // A command chooses its own.
        return phrase_count(row_is_command(point->best) ? UNKNOWN_COUNT : point->best->threads,
                            "thread");
    }
    struct phrase value = point_value(point, dimension);
    if (value.text[0] == '\0' || isnan(point->position[dimension])) {
        return value;
    }
    return phrase_of("%s %s%s", DIMENSIONS[dimension].name,
                     DIMENSIONS[dimension].is_size ? "= " : "", value.text);
}
