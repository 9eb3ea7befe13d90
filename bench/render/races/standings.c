#include "bench/render/races/standings.h"

#include "bench/results/caveat.h"
#include "bench/results/speedup.h"

#include <math.h>
#include <string.h>

// Instruction counts have no samples, but repeat to within this share.
static const double COUNT_PRECISION = 0.001;
// Work that is quadratic in the rows is left undone at a point with more than this many.
enum { MOST_COMPARED = 256 };

struct estimate point_speedup(const struct sweep_point *point, const struct row *row,
                              const struct row *other) {
    double ratio = row_cost(other, point->metric) / row_cost(row, point->metric);
    if (point->metric != METRIC_TIME) {
        double margin = (1 + COUNT_PRECISION) / (1 - COUNT_PRECISION);
        return (struct estimate){ratio, ratio / margin, ratio * margin};
    }
    struct estimate paired = row_paired_speedup(row, other);
    if (!isnan(paired.low)) {
        return paired;
    }
    return (struct estimate){ratio, other->ci_low_ns / row->ci_high_ns,
                             other->ci_high_ns / row->ci_low_ns};
}

const struct row *point_parent(const struct sweep_point *point, const struct row *row) {
    const kr_variant *variant = point->measured <= MOST_COMPARED ? row_variant(row) : NULL;
    const struct row *parent = NULL;
    for (size_t i = 0; variant != NULL && variant->parent != NULL && i < point->measured; i++) {
        const struct row *other = point->rows[i];
        if (strcmp(other->variant, variant->parent) == 0 &&
            (parent == NULL || strcmp(other->isa, row->isa) == 0)) {
            parent = other;
        }
    }
    return parent;
}

bool point_has_twin(const struct sweep_point *point, const struct row *row) {
    const struct row *parent = point_parent(point, row);
    if (parent == NULL || strcmp(parent->isa, row->isa) != 0) {
        return false;
    }
    const kr_variant *variant = row_variant(row);
    return variant->threaded ? row->threads == 1
                             : variant->batch_cols > 0 && row->m > (int64_t)variant->batch_cols;
}

bool point_ranks(const struct sweep_point *point, const struct row *row) {
    return !isnan(row_cost(row, point->metric)) && !row_is_flattered(row) &&
           !point_has_twin(point, row);
}

bool point_shows_speedup(const struct sweep_point *point, const struct row *row) {
    return !row_is_flattered(row) || point->ranked == 0;
}

bool point_may_lead(const struct sweep_point *point, const struct row *row) {
    return row != NULL && point_ranks(point, row) &&
           (row == point->rows[0] || !row_competes(row) ||
            !(point_speedup(point, point->rows[0], row).low > 1));
}

static void swap_with_previous(const struct row **rows, size_t index) {
    const struct row *row = rows[index];
    rows[index] = rows[index - 1];
    rows[index - 1] = row;
}

// Moves the ranked rows to the front. Paired samples order close rows better than medians do.
static void order_ranked(struct sweep_point *point, const struct row **rows) {
    for (size_t i = 0; i < point->measured; i++) {
        if (!point_ranks(point, rows[i])) {
            continue;
        }
        size_t place = i;
        for (; place > point->ranked; place--) {
            swap_with_previous(rows, place);
        }
        for (; place > 0 && place < MOST_COMPARED && point->metric == METRIC_TIME &&
               row_paired_speedup(rows[place], rows[place - 1]).value > 1;
             place--) {
            swap_with_previous(rows, place);
        }
        point->ranked++;
    }
}

struct sweep_point point_rank(const struct row **rows, size_t count, enum metric metric) {
    struct sweep_point point = {.rows = rows, .count = count, .metric = metric};
    while (point.measured < count && !isnan(row_cost(rows[point.measured], metric))) {
        point.is_learnt |= caveat_find(rows[point.measured++], CAVEAT_LEARNT) != NULL;
    }
    order_ranked(&point, rows);
    bool has_intervals = true;
    for (size_t i = 0; i < point.ranked; i++) {
        point.leaders += point_may_lead(&point, rows[i]);
        has_intervals &= !isnan(point_speedup(&point, rows[0], rows[i]).low);
    }
    point.is_callable =
        row_competes(rows[0]) && point.ranked > 0 && (point.leaders == 1 || has_intervals);
    return point;
}

size_t point_users_first(const struct sweep_point *point, size_t count, size_t *indices,
                         size_t most) {
    size_t taken = 0;
    for (int users = 1; users >= 0; users--) {
        for (size_t i = 0; i < count && taken < most; i++) {
            if (row_is_users(point->rows[i]) == users) {
                indices[taken++] = i;
            }
        }
    }
    return taken;
}
