#include "bench/problems/hunt/specimen.h"

#include <stdlib.h>
#include <xxhash.h>

uint64_t specimen_random(uint64_t seed, uint64_t place) {
    // Not as XXH3's own seed, which it mixes with the input too weakly for near seeds to differ.
    const uint64_t key[] = {seed, place};
    return XXH3_64bits(key, sizeof key);
}

bool specimen_allocate(size_t rows, size_t cols, struct specimen *specimen,
                       struct failure *failure) {
    uint8_t *cells = calloc(rows, cols);
    *specimen = (struct specimen){{.cells = cells, .rows = rows, .cols = cols}, cells};
    if (!cells) {
        fail_out_of_memory(failure);
    }
    return cells != NULL;
}

void specimen_paint(struct specimen *specimen, enum pattern pattern, const struct bounds *bounds,
                    uint64_t seed) {
    uint64_t low = bounds->min_value, high = bounds->max_value;
    for (size_t row = 0, at = 0; row < specimen->view.rows; row++) {
        for (size_t col = 0; col < specimen->view.cols; col++, at++) {
            uint64_t value = pattern == PATTERN_HIGH ? high : low;
            if (pattern == PATTERN_CHECKERED && (row + col) % 2) {
                value = high;
            } else if (pattern == PATTERN_NOISE) {
                value += specimen_random(seed, at) % (high - low + 1);
            }
            specimen->cells[at] = (uint8_t)value;
        }
    }
}

static uint64_t nearest_within(uint64_t value, const struct bounds *bounds) {
    return value < bounds->min_value   ? bounds->min_value
           : value > bounds->max_value ? bounds->max_value
                                       : value;
}

bool specimen_copy(const struct case_view *from, const struct bounds *bounds,
                   struct specimen *specimen, struct failure *failure) {
    if (!from->cells) {
        *specimen = (struct specimen){0};
        for (int i = 0; i < 3; i++) {
            specimen->view.piles[i] = (uint32_t)nearest_within(from->piles[i], bounds);
        }
        return true;
    }
    if (!specimen_allocate(from->rows, from->cols, specimen, failure)) {
        return false;
    }
    for (size_t i = 0; i < from->rows * from->cols; i++) {
        specimen->cells[i] = (uint8_t)nearest_within(from->cells[i], bounds);
    }
    return true;
}

void specimen_free(struct specimen *specimen) {
    free(specimen->cells);
    *specimen = (struct specimen){0};
}
