// Pairs of rows that differ in one thing, and what that thing is worth.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/races/curve.h"

enum { MOST_PAIRS = 24 };

struct pair {
    const struct row *row, *other;
    struct phrase label; // "bitset against bytes"
};

// Among the point's ranked rows, the users' first. Returns how many.
size_t point_pairs(const struct race *race, const struct sweep_point *point,
                   struct pair pairs[MOST_PAIRS]);
// An item for each pair, after `opening`, which may be empty. Says nothing if there is no pair.
void say_pairs(const struct document *document, const struct race *race,
               const struct sweep_point *point, const char *opening);
// The pairs at a sweep's focus; and at its last learnt batch, which may have other contestants.
void say_sweep_pairs(const struct document *document, struct race *race);

// "3.4% faster (2.7 to 4.1)" or "2.10× as slow (2.05 to 2.15)". Unless `other` is empty, it is
// named before the interval.
struct phrase phrase_speedup(struct estimate speedup, const char *other);
