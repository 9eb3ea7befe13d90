#include "bench/render/races/race.h"

#include "bench/results/caveat.h"
#include "bench/results/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int order_threads(const struct row *first, const struct row *second) {
    return (first->threads > second->threads) - (first->threads < second->threads);
}

static int order_threads_then_cost(const void *first, const void *second, void *metric) {
    const struct row *a = *(const struct row *const *)first;
    const struct row *b = *(const struct row *const *)second;
    double cost_a = row_cost(a, *(enum metric *)metric),
           cost_b = row_cost(b, *(enum metric *)metric);
    int order = order_threads(a, b);
    order = order != 0 ? order : !isnan(cost_b) - !isnan(cost_a);
    order = order != 0 ? order : row_is_flattered(a) - row_is_flattered(b);
    order = order != 0 ? order : (cost_a > cost_b) - (cost_a < cost_b);
    return order != 0 ? order : (a > b) - (a < b);
}

static size_t split_into_points(const struct ranking *ranking, enum metric metric,
                                struct sweep_point *points) {
    qsort_r(ranking->rows, ranking->count, sizeof(const struct row *), order_threads_then_cost,
            &metric);
    size_t count = 0;
    for (size_t start = 0; start < ranking->count; start += points[count++].count) {
        const struct row **rows = ranking->rows + start;
        points[count] = point_rank(
            rows, rows_leading_equal(rows, ranking->count - start, order_threads), metric);
        points[count].setting = ranking->setting;
    }
    return count;
}

static int order_races(const void *first, const void *second) {
    const struct sweep_point *a = first, *b = second;
    int order = strcmp(a->rows[0]->problem, b->rows[0]->problem);
    order = order != 0 ? order : (int)a->rows[0]->kind - (int)b->rows[0]->kind;
    order = order != 0 ? order : (int)a->metric - (int)b->metric;
    return order != 0 ? order : row_order_setting(a->setting, b->setting);
}

int race_order(const struct race *race, const struct sweep_point *first,
               const struct sweep_point *second, enum dimension except) {
    int order = 0;
    for (enum dimension dimension = 0; order == 0 && dimension < DIMENSION_COUNT; dimension++) {
        if (race->varies[dimension] && dimension != except) {
            order = point_order(first, second, dimension);
        }
    }
    return order;
}

// Counts up to three. A point without the value, such as a maze without a density, adds none.
static size_t count_values(const struct race *race, enum dimension dimension) {
    const struct sweep_point *seen[3];
    size_t count = 0;
    for (size_t i = 0; i < race->count && count < 3; i++) {
        bool is_new = point_has(&race->points[i], dimension) || dimension == DIMENSION_INPUT;
        for (size_t j = 0; j < count; j++) {
            is_new &= point_order(seen[j], &race->points[i], dimension) != 0;
        }
        if (is_new) {
            seen[count++] = &race->points[i];
        }
    }
    return count;
}

static int order_repeats(const void *first, const void *second, void *race) {
    int order = race_order(race, first, second, DIMENSION_COUNT);
    const struct row *a = ((const struct sweep_point *)first)->rows[0];
    const struct row *b = ((const struct sweep_point *)second)->rows[0];
    order = order != 0 ? order : (a->batch > b->batch) - (a->batch < b->batch);
    order = order != 0 ? order : row_order_run(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

static void rank_repeats(struct race *race) {
    qsort_r(race->points, race->count, sizeof *race->points, order_repeats, race);
    for (size_t i = 1; i < race->count; i++) {
        struct sweep_point *point = &race->points[i], *before = point - 1;
        if (race_order(race, before, point, DIMENSION_COUNT) == 0) {
            bool same_batch = before->rows[0]->batch == point->rows[0]->batch;
            point->batch_rank = before->batch_rank + !same_batch;
            point->run_rank = same_batch ? before->run_rank + 1 : 0;
        }
    }
    race->varies[DIMENSION_BATCH] = count_values(race, DIMENSION_BATCH) > 1;
    race->varies[DIMENSION_RUN] = count_values(race, DIMENSION_RUN) > 1;
}

static void find_dimensions(struct race *race) {
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        race->varies[dimension] = count_values(race, dimension) > 1;
    }
    bool square = true;
    for (size_t i = 0; i < race->count; i++) {
        square &= race->points[i].rows[0]->m == race->points[i].rows[0]->n;
    }
    race->varies[DIMENSION_M] &= !square;
    race->thread_counts = count_values(race, DIMENSION_THREADS);
    rank_repeats(race);
}

static void enter(struct race *race, const struct row *row) {
    size_t i = 0;
    while (i < race->contestant_count && !same_contestant(race->contestants[i], row)) {
        i++;
    }
    if (i == MOST_CONTESTANTS) {
        race->has_more_contestants = true;
    } else if (i == race->contestant_count) {
        race->contestants[race->contestant_count++] = row;
    } else if (row < race->contestants[i]) {
        race->contestants[i] = row;
    }
}

// Rows that are equal in this keep the report's order.
static int order_users_first(const struct row *first, const struct row *second) {
    return row_is_users(second) - row_is_users(first);
}

static void find_contestants(struct race *race) {
    race->unit = race->metric == METRIC_TIME ? PER_ITEM : PER_CASE;
    for (const struct sweep_point *point = race->points; point < race->points + race->count;
         point++) {
        for (size_t i = 0; i < point->count; i++) {
            const struct row *row = point->rows[i];
            if (row->status != ROW_SKIPPED) {
                enter(race, row);
            }
            if (i < point->measured && isnan(race_rate(race, row))) {
                race->unit = PER_PASS;
            }
            race->has_unverified |= row_is_doubted(row);
            race->has_flattered |= row_is_flattered(row);
            race->has_twins |=
                i >= point->ranked && i < point->measured && point_has_twin(point, row);
            race->has_resident |= row->resident_bytes >= 0;
            race->is_busy |= caveat_find(row, CAVEAT_BUSY) != NULL;
            race->has_floor |= race->metric == METRIC_TIME && row->read_floor_ns > 0;
        }
    }
    rows_sort(race->contestants, race->contestant_count, order_users_first);
}

// Whole processes are raced only when the user gave commands, so they come first.
static bool comes_before(const struct row *first, const struct row *second) {
    return first->kind != second->kind ? first->kind == KIND_PROCESS : first < second;
}

// Keeps the races that come first, in their order.
static void add_race(struct races *races, struct sweep_point *points, size_t count) {
    struct race race = {.points = points,
                        .count = count,
                        .first = points->rows[0],
                        .setting = points->setting,
                        .metric = points->metric};
    for (const struct sweep_point *point = points; point < points + count; point++) {
        for (size_t i = 0; i < point->count; i++) {
            race.first = point->rows[i] < race.first ? point->rows[i] : race.first;
        }
    }
    size_t place = races->count;
    races->left_out += races->count == MOST_RACES;
    races->count += races->count < MOST_RACES;
    for (; place > 0 && comes_before(race.first, races->items[place - 1].first); place--) {
        if (place < MOST_RACES) {
            races->items[place] = races->items[place - 1];
        }
    }
    if (place < MOST_RACES) {
        races->items[place] = race;
    }
}

bool races_build(const struct report *report, struct races *races, struct failure *failure) {
    *races = (struct races){.points = calloc(report->count + 1, sizeof *races->points)};
    if (races->points == NULL) {
        return fail_out_of_memory(failure);
    }
    rankings_build(report, &races->rankings);
    // A workload in which nothing was measured still belongs with the rest of its sweep.
    enum metric usual = rows_metric(races->rankings.storage, report->count);
    size_t count = 0;
    for (size_t i = 0; i < races->rankings.count; i++) {
        const struct ranking *ranking = &races->rankings.items[i];
        enum metric metric = ranking->measured > 0 ? ranking->metric : usual;
        count += split_into_points(ranking, metric, races->points + count);
    }
    qsort(races->points, count, sizeof *races->points, order_races);
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end == count || order_races(&races->points[start], &races->points[end]) != 0) {
            add_race(races, races->points + start, end - start);
            start = end;
        }
    }
    for (size_t i = 0; i < races->count; i++) {
        find_dimensions(&races->items[i]);
        find_contestants(&races->items[i]);
    }
    return true;
}

void races_free(struct races *races) {
    free(races->points);
    rankings_free(&races->rankings);
    *races = (struct races){0};
}

enum dimension race_axis(const struct race *race) {
    enum dimension axis = 0;
    while (axis < DIMENSION_THREADS && !race->varies[axis]) {
        axis++;
    }
    // Threads that were swept say more than a second batch size or seed does.
    return axis > DIMENSION_INPUT && race->thread_counts > 2 ? DIMENSION_THREADS : axis;
}

// One thread and all threads are the default, and no sweep.
bool race_is_sweep(const struct race *race) {
    if (!row_competes(race->first) && race_axis(race) == DIMENSION_THREADS &&
        !race->varies[DIMENSION_RUN]) {
        return false;
    }
    return race_axis(race) <= DIMENSION_SHAPE || race->thread_counts > 2 ||
           race->count > MOST_POINTS_IN_TABLES;
}

bool race_sweeps(const struct race *race, enum dimension dimension) {
    if (dimension == race_axis(race)) {
        return true;
    }
    return dimension == DIMENSION_THREADS ? race->thread_counts > 2
                                          : race->varies[dimension] && dimension <= DIMENSION_INPUT;
}

struct phrase race_place(const struct race *race, const struct sweep_point *point,
                         enum dimension except) {
    struct phrase place = {0};
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        if (race->varies[dimension] && dimension != except) {
            phrase_join(&place, point_place(point, dimension).text);
        }
    }
    return place;
}

// A plugin is named by its path, and perhaps its compiler after a space.
static const char *without_folders(const struct row *row) {
    const char *slash = row->kind == KIND_KERNEL && row_competes(row)
                            ? memrchr(row->variant, '/', strcspn(row->variant, " "))
                            : NULL;
    return slash != NULL && slash[1] != '\0' ? slash + 1 : row->variant;
}

struct phrase race_name(const struct race *race, const struct row *row) {
    const char *name = without_folders(row);
    bool with_isa = false, with_folders = false;
    for (size_t i = 0; i < race->contestant_count; i++) {
        const struct row *other = race->contestants[i];
        bool same_variant = strcmp(other->variant, row->variant) == 0;
        with_isa |= same_variant && row->isa[0] != '\0' && strcmp(other->isa, row->isa) != 0;
        with_folders |= !same_variant && strcmp(without_folders(other), name) == 0;
    }
    return phrase_of("%s%s%s", with_folders ? row->variant : name, with_isa ? " " : "",
                     with_isa ? row->isa : "");
}

double race_rate(const struct race *race, const struct row *row) {
    double cost = row == NULL ? NAN : row_cost(row, race->metric);
    if (isnan(cost) || race->unit == PER_PASS) {
        return cost;
    }
    if (race->unit == PER_ITEM) {
        return row->ns_per_item;
    }
    return row->batch > 0 ? cost / (double)row->batch : NAN;
}

struct phrase race_unit(const struct race *race) {
    const char *const divisors[] = {item_name(race->first), "case", "pass"};
    return phrase_of("%s per %s", race->metric == METRIC_TIME ? "ns" : "instructions",
                     divisors[race->unit]);
}

bool race_has_isas(const struct race *race) {
    bool found = false;
    for (size_t i = 0; i < race->contestant_count; i++) {
        found |= race->contestants[i]->isa[0] != '\0';
    }
    return found;
}
