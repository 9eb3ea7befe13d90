// A case that owns its cells, and the ways of making one.
#pragma once

#include "bench/problems/hunt/hunt.h"

// Starts as {0}.
struct specimen {
    struct case_view view;
    uint8_t *cells; // the view's, writable; NULL for a triple
};

enum pattern { PATTERN_LOW, PATTERN_HIGH, PATTERN_CHECKERED, PATTERN_NOISE };

// The cells are left to be filled.
bool specimen_allocate(size_t rows, size_t cols, struct specimen *specimen,
                       struct failure *failure);
// Of the lowest and highest values in `bounds`, or for noise, of all. Only noise uses `seed`.
void specimen_paint(struct specimen *specimen, enum pattern pattern, const struct bounds *bounds,
                    uint64_t seed);
// A copy in which values outside `bounds` become the nearest inside.
bool specimen_copy(const struct case_view *from, const struct bounds *bounds,
                   struct specimen *specimen, struct failure *failure);
void specimen_free(struct specimen *specimen);

// The random number at `place` among those of `seed`.
uint64_t specimen_random(uint64_t seed, uint64_t place);

// One maker for each stream. Free the specimen whatever is returned.
enum { OPENING_CASES = 10 };
bool opening_case(const struct hunt *hunt, uint64_t index, struct specimen *specimen,
                  struct failure *failure);
uint64_t exhaustive_length(const struct hunt *hunt);
bool exhaustive_case(const struct hunt *hunt, uint64_t index, struct specimen *specimen,
                     struct failure *failure);
bool mixed_case(const struct hunt *hunt, uint64_t index, struct specimen *specimen,
                struct failure *failure);
