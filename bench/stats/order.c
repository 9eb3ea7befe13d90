#include "bench/base/memory.h"
#include "bench/stats/stats.h"

#include <stdlib.h>

void turn_order_next(struct turn_order *order, size_t count) {
    if (count == order->count && ++order->row < count) {
        return;
    }
    size_t *things = xcheck(reallocarray(order->things, count, sizeof *things));
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)(erand48(order->random) * (double)(i + 1));
        things[i] = other < i ? things[other] : i;
        things[other] = i;
    }
    order->things = things;
    order->count = count;
    order->row = 0;
}

// The first row is 0, 1, -1, 2, -2 and so on, in which each step between neighbours occurs once.
size_t turn_order_at(const struct turn_order *order, size_t place) {
    size_t offset = place % 2 == 1 ? (place + 1) / 2 : order->count - place / 2;
    return order->things[(order->row + offset) % order->count];
}

void turn_order_free(struct turn_order *order) {
    free(order->things);
    *order = (struct turn_order){0};
}
