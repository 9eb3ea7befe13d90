// The workloads that `gate` measures when it is given none.
#pragma once

#include "bench/problems/problem.h"

enum { SUITE_VARIANTS = 4, QUICK_SUITE_ROWS = 8 };

struct suite_item {
    const char *problem;
    struct recipe recipe;                 // without its seed, and not yet complete
    const char *variants[SUITE_VARIANTS]; // those that it is sized for; the rest are NULL
};

// A problem's first item is small enough for any variant or plugin.
struct suite {
    const struct suite_item *items;
    size_t count;
};

extern const struct suite quick_suite, standard_suite;

// Whether any of the problem's items names the variant.
bool suite_names(const struct suite *suite, const char *problem, const char *variant);
// Whether the variant belongs on this item: it is named there, or it is named nowhere and this is
// the problem's first item.
bool suite_places(const struct suite *suite, const struct suite_item *item, const char *variant);
