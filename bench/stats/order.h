// Orders in which some things take turns, balanced over time.
//
// They are the rows of a Williams square: within every `count` orders each thing has each place
// once, and follows the others equally often (for an odd count, on average). The things are
// shuffled anew for each square.
#pragma once

#include "bench/base/failure.h"

#include <stddef.h>

// Starts as {0}.
struct turn_order {
    size_t *things;
    size_t count, row;
    unsigned short random[3]; // for erand48
};

// Moves to the next order. Another `count` than before starts a new square.
bool turn_order_next(struct turn_order *order, size_t count, struct failure *failure);
// Which thing has that place.
size_t turn_order_at(const struct turn_order *order, size_t place);
void turn_order_free(struct turn_order *order);
