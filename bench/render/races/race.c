// Gathers the points into races.
#include "bench/render/races/races.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// More points than this are shown as a sweep, whatever they differ in.
enum { MOST_POINTS_APART = 8 };

int race_order(const struct race *race, const struct point *first, const struct point *second,
               enum dimension except) {
    int order = 0;
    for (enum dimension dimension = 0; order == 0 && dimension < DIMENSION_COUNT; dimension++) {
        if (race->varies[dimension] && dimension != except) {
            order = point_order(first, second, dimension);
        }
    }
    return order;
}

// A point without the value, such as a maze without a density, makes no difference.
static bool varies(const struct race *race, enum dimension dimension) {
    const struct point *seen = NULL;
    for (const struct point *point = race->points; point < race->points + race->count; point++) {
        if (dimension == DIMENSION_INPUT || point_value(point, dimension).text[0] != '\0') {
            if (seen != NULL && point_order(seen, point, dimension) != 0) {
                return true;
            }
            seen = point;
        }
    }
    return false;
}

static int order_repeats(const void *first, const void *second, void *race) {
    const struct row *a = ((const struct point *)first)->best,
                     *b = ((const struct point *)second)->best;
    int order = race_order(race, first, second, DIMENSION_COUNT);
    order = order != 0 ? order : (a->batch > b->batch) - (a->batch < b->batch);
    order = order != 0 ? order : row_order(a, b, BY_RUN);
    return order != 0 ? order : (a > b) - (a < b);
}

// Numbers the points that differ only in the size of their batch, or in their run.
static void number_repeats(struct race *race) {
    const struct race unnumbered = *race;
    qsort_r(race->points, race->count, sizeof *race->points, order_repeats, race);
    for (size_t i = 1; i < race->count; i++) {
        struct point *point = &race->points[i], *before = point - 1;
        if (race_order(&unnumbered, before, point, DIMENSION_COUNT) == 0) {
            bool same_batch = before->best->batch == point->best->batch;
            point->position[DIMENSION_BATCH] = before->position[DIMENSION_BATCH] + !same_batch;
            point->position[DIMENSION_RUN] = same_batch ? before->position[DIMENSION_RUN] + 1 : 1;
            race->varies[same_batch ? DIMENSION_RUN : DIMENSION_BATCH] = true;
        }
    }
}

static void find_dimensions(struct race *race) {
    bool are_square = true;
    for (size_t i = 0; i < race->count; i++) {
        are_square &= race->points[i].best->m == race->points[i].best->n;
    }
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        race->varies[dimension] = varies(race, dimension);
    }
    race->varies[DIMENSION_M] &= !are_square;
    number_repeats(race);
    while (race->axis < DIMENSION_THREADS && !race->varies[race->axis]) {
        race->axis++;
    }
}

static void add_contestant(struct race *race, const struct row *row) {
    size_t i = 0;
    while (i < race->contestant_count && row_order(race->contestants[i], row, BY_CONTESTANT) != 0) {
        i++;
    }
    if (i == MOST_ITEMS) {
        race->has_more_contestants = true;
    } else if (i == race->contestant_count || row < race->contestants[i]) {
        race->contestant_count += i == race->contestant_count;
        race->contestants[i] = row;
    }
}

static void survey(struct race *race, const struct point *point, const struct placing *placing) {
    const struct row *row = placing->row;
    bool is_timed = race->metric == METRIC_TIME && !isnan(placing->cost);
    if (row->status != ROW_SKIPPED) {
        add_contestant(race, row);
    }
    race->is_per_pass |= !isnan(placing->cost) && isnan(race_rate(race, row));
    race->has_unverified |= row_is_doubted(row);
    race->has_flattered |= placing->standing == STANDING_FLATTERED;
    race->has_twins |= point->twins > 0;
    race->has_floor |= is_timed && row->read_floor_ns > 0;
    race->has_resident |= row->resident_bytes >= 0;
    race->has_means |= is_timed && !isnan(row->mean_ns);
    race->has_medians |= is_timed && isnan(row->mean_ns);
    race->is_paired |= is_timed && point->measured > 1 && !isnan(row->speedup_low);
    race->is_busy |= row_has_caveat(row, CAVEAT_BUSY);
}

static int order_users_first(const void *first, const void *second) {
    const struct row *a = *(const struct row *const *)first,
                     *b = *(const struct row *const *)second;
    return row_is_users(a) != row_is_users(b) ? row_is_users(b) - row_is_users(a)
                                              : (a > b) - (a < b);
}

static void choose_unit(struct race *race) {
    bool timed = race->metric == METRIC_TIME;
    const char *item = race->is_per_pass ? "pass" : timed ? row_item_name(race->first) : "case";
    race->statistic = !race->has_medians ? "mean" : race->has_means ? "mean or median" : "median";
    race->is_over_bytes = strcmp(item, "byte") == 0;
    struct phrase unit = timed ? phrase_of("ns per %s (%s)", item, race->statistic)
                               : phrase_of("instructions per %s", item);
    race->unit = race->is_over_bytes ? "MB/s" : arena_text(race->arena, unit.text);
}

static void add_race(struct races *races, struct race race) {
    if (races->count++ >= MOST_ITEMS) {
        return;
    }
    race.contestants = arena_allocate(race.arena, MOST_ITEMS, sizeof(const struct row *));
    for (const struct point *point = race.points; point < race.points + race.count; point++) {
        for (size_t i = 0; i < point->count; i++) {
            survey(&race, point, &point->placings[i]);
        }
    }
    qsort(race.contestants, race.contestant_count, sizeof(const struct row *), order_users_first);
    choose_unit(&race);
    races->items[races->shown++] = race;
}

static int order_learnt_last(const void *first, const void *second) {
    const struct point *a = ((const struct curve *)first)->points;
    const struct point *b = ((const struct curve *)second)->points;
    return a->is_learnt != b->is_learnt ? a->is_learnt - b->is_learnt : (a > b) - (a < b);
}

// A sweep features its largest size or else its middle, on the fewest threads, and not a learnt
// batch if there is another. Its last learnt batch follows, since slower contestants may run there.
static void feature(struct race *sweep, struct curves workloads) {
    size_t sound = workloads.count;
    while (sound > 0 && workloads.items[sound - 1].points->is_learnt) {
        sound--;
    }
    sound = sound > 0 ? sound : workloads.count;
    struct point *featured = arena_allocate(sweep->arena, 2, sizeof *featured);
    featured[0] = *workloads.items[DIMENSIONS[sweep->axis].is_size ? sound - 1 : sound / 2].points;
    featured[1] = *workloads.items[workloads.count - 1].points;
    sweep->featured = featured;
    sweep->featured_count = sound < workloads.count && featured[1].ranked > 1 ? 2 : 1;
}

// Adds the points of one problem, machine and so on: as a sweep, or else workload by workload.
static void add_races(struct races *races, struct race race) {
    find_dimensions(&race);
    struct curves workloads = race_curves(&race, DIMENSION_THREADS, 1, race.count);
    qsort(workloads.items, workloads.count, sizeof *workloads.items, order_learnt_last);
    for (size_t i = 0; i < workloads.count; i++) {
        // Another project's benchmarks each choose their own threads.
        race.sweeps_threads |= workloads.items[i].count > 2 && row_competes(race.first);
    }
    race.is_sweep = race.axis <= DIMENSION_SHAPE || race.sweeps_threads ||
                    (workloads.count > 1 && race.count > MOST_POINTS_APART);
    if (race.is_sweep) {
        if (race.axis > DIMENSION_INPUT && race.sweeps_threads) {
            race.axis = DIMENSION_THREADS; // they say more than a second batch size or seed does
        }
        feature(&race, workloads);
        add_race(races, race);
        return;
    }
    for (size_t i = 0; i < workloads.count; i++) {
        race.featured = race.points = workloads.items[i].points;
        race.featured_count = race.count = workloads.items[i].count;
        add_race(races, race);
    }
}

static int order_points(const void *first, const void *second) {
    const struct point *a = first, *b = second;
    int order = strcmp(a->best->problem, b->best->problem);
    order = order != 0 ? order : (int)a->best->kind - (int)b->best->kind;
    order = order != 0 ? order : (int)a->metric - (int)b->metric;
    return order != 0 ? order : row_order(a->setting, b->setting, BY_SETTING);
}

// Whole processes are raced only when the user gave commands, so they come first.
static int order_races(const void *first, const void *second) {
    const struct row *a = ((const struct race *)first)->first;
    const struct row *b = ((const struct race *)second)->first;
    return a->kind != b->kind ? (int)b->kind - (int)a->kind : (a > b) - (a < b);
}

void races_build(const struct report *report, struct races *races) {
    *races = (struct races){0};
    struct arena **arena = &races->arena;
    struct ranking *rankings;
    size_t count = report_rankings(report, &rankings, arena), found = 0;
    // A workload in which nothing was measured still belongs with the rest of its sweep.
    const struct row **rows = rows_sorted(report->rows, report->count, BY_PEERS);
    enum metric usual = rows_metric(rows, report->count);
    free(rows);
    struct point *points = arena_allocate(arena, count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        points[i] = point_rank(&rankings[i], usual, arena);
    }
    qsort(points, count, sizeof *points, order_points);
    struct race *all = arena_allocate(arena, count, sizeof *all);
    for (struct point *point = points; point < points + count; point++) {
        if (point == points || order_points(point - 1, point) != 0) {
            all[found++] = (struct race){
                .points = point, .first = point->best, .metric = point->metric, .arena = arena};
        }
        struct race *race = &all[found - 1];
        race->count++;
        race->first = point->best < race->first ? point->best : race->first;
    }
    qsort(all, found, sizeof *all, order_races);
    for (size_t i = 0; i < found; i++) {
        add_races(races, all[i]);
    }
}
