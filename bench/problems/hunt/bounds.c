#include "bench/problems/hunt/bounds.h"

#include <inttypes.h>

static bool between(const char *what, uint64_t value, uint64_t low, uint64_t high,
                    struct buffer *reason) {
    bool within = value >= low && value <= high;
    if (!within && reason) {
        buffer_printf(reason, "a %s of %" PRIu64 " is not from %" PRIu64 " to %" PRIu64, what,
                      value, low, high);
    }
    return within;
}

bool case_within(const struct batch *batch, size_t index, const struct bounds *bounds,
                 struct buffer *reason) {
    struct case_view view = batch_case(batch, index);
    bool within = true;
    if (!batch->problem->is_grid) {
        for (int i = 0; within && i < 3; i++) {
            within = between("pile", view.piles[i], bounds->min_value, bounds->max_value, reason);
        }
        return within;
    }
    within = between("side", view.rows, bounds->min_side, bounds->max_side, reason) &&
             between("side", view.cols, bounds->min_side, bounds->max_side, reason);
    for (size_t i = 0; within && i < view.rows * view.cols; i++) {
        within = between("cell", view.cells[i], bounds->min_value, bounds->max_value, reason);
    }
    return within;
}

uint64_t case_size(const struct case_view *view) {
    if (view->cells) {
        return view->rows * view->cols;
    }
    uint32_t larger = view->piles[0] > view->piles[1] ? view->piles[0] : view->piles[1];
    return larger > view->piles[2] ? larger : view->piles[2];
}
