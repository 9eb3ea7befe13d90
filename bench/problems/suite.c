#include "bench/problems/suite.h"

#include "bench/base/memory.h"

#include <math.h>
#include <string.h>

#define RECIPE(shape_name, size, cases)                                                            \
    { .shape = (shape_name), .n = (size), .batch = (cases), .density = NAN }

// Sized for passes of about a millisecond or less, but too long for the branch predictor to learn:
// how well it learns depends on where the code lies, which any edit changes.
static const struct suite_item quick_items[] = {
    {"donut", RECIPE("random", 128, 2), {"union-find"}},
    {"donut", RECIPE("random", 300, 2), {"runs", "shrink"}},
    {"surface", RECIPE("random", 400, 2), {"edges", "simd"}},
    {"stones", RECIPE("random", 100, 80), {"bfs-array"}},
    {"stones", RECIPE("random", 500, 16384), {"gcd", "simd"}},
};

static const struct suite_item standard_items[] = {
    {"donut", RECIPE("random", 200, 2), {NULL}},
    {"donut", RECIPE("random", 1000, 2), {"runs", "shrink", "shrink-omp"}},
    {"donut", RECIPE("maze", 1000, 2), {"runs", "shrink"}},
    {"donut", RECIPE("diagonals", 1000, 2), {"shrink"}},
    {"donut", RECIPE("random", 128, 64), {"shrink"}},
    {"donut", RECIPE("random", 16, 1024), {"shrink", "shrink-batch"}},
    {"donut", RECIPE("random", 8, 16384), {"shrink-batch"}},
    {"surface", RECIPE("random", 100, 16), {"neighbours", "simd", "simd-batch"}},
    {"surface", RECIPE("random", 8, 16384), {"simd-batch"}},
    {"surface", RECIPE("random", 1000, 2), {"edges", "simd", "simd-omp"}},
    // These leave the cache. At the round width, all rows share its sets.
    {"surface", RECIPE("random", 8192, 1), {"simd"}},
    {"surface", RECIPE("random", 8001, 1), {"simd"}},
    {"stones", RECIPE("random", 100, 80), {NULL}},
    {"stones", RECIPE("random", 500, 65536), {"gcd", "simd"}},
    {"stones", RECIPE("random", KR_MAX_PILE, 32768), {"gcd", "simd"}},
};

const struct suite quick_suite = {quick_items, COUNT_OF(quick_items)};
const struct suite standard_suite = {standard_items, COUNT_OF(standard_items)};

static bool suite_item_names(const struct suite_item *item, const char *variant) {
    for (size_t i = 0; i < SUITE_VARIANTS && item->variants[i] != NULL; i++) {
        if (strcmp(item->variants[i], variant) == 0) {
            return true;
        }
    }
    return false;
}

bool suite_names(const struct suite *suite, const char *problem, const char *variant) {
    for (size_t i = 0; i < suite->count; i++) {
        const struct suite_item *item = &suite->items[i];
        if (strcmp(item->problem, problem) == 0 && suite_item_names(item, variant)) {
            return true;
        }
    }
    return false;
}

bool suite_places(const struct suite *suite, const struct suite_item *item, const char *variant) {
    bool is_first = item == suite->items || strcmp(item[-1].problem, item->problem) != 0;
    return suite_item_names(item, variant) ||
           (is_first && !suite_names(suite, item->problem, variant));
}
