// Short texts that need no freeing, and the wording of figures and workloads that all the outputs
// share. A phrase is not yet escaped.
#pragma once

#include "bench/base/units.h"
#include "bench/results/report.h"

// Starts as {0}. What does not fit is cut off with an ellipsis.
struct phrase {
    char text[1024];
};

struct phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
void phrase_add(struct phrase *phrase, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Adds a part after a separating dot, unless the part is empty.
void phrase_join(struct phrase *phrase, const char *part);
// Adds one of `count` items to a list such as "a, b and c".
void phrase_list(struct phrase *phrase, size_t index, size_t count, const char *item);

// "donut · random · 1000 × 1000 · density 0.5 · 4 cases"
struct phrase phrase_workload(const struct row *row);
// "1 thread", "2 threads"; empty for UNKNOWN_COUNT.
struct phrase phrase_count(int64_t count, const char *noun);
// For a ratio of two counts: "12% more cache misses", "9.50× fewer instructions".
struct phrase phrase_count_change(double ratio, const char *things);
// Block characters, `share` (0 to 1) of `columns` long. Any share above 0 shows.
struct phrase phrase_bar(double share, size_t columns);
// What the row's problem calls an item, such as "cell".
const char *item_name(const struct row *row);

// These give "-" for NAN.
struct short_text figure_compact(double value);                 // "0.431", "52.7", "1.60M"
struct short_text figure_ratio(double ratio);                   // "2.90×", "641,000×"
struct short_text figure_share(double share);                   // "74%", "0.05%"
struct short_text figure_change(double ratio);                  // "+10.2%"
struct short_text figure_cost(double cost, enum metric metric); // "1.23 ms", "1,048,576"
struct short_text figure_uncertainty(double share);             // "±1.2%", and "wide" from 100% on

// The wider side of the interval of a row's time, or of its speed-up, as a share of it; or NAN.
double row_uncertainty(const struct row *row);
double row_speedup_uncertainty(const struct row *row);
// The bytes that it touched where that is known, or else those that it allocated; or NAN.
double row_memory(const struct row *row);
