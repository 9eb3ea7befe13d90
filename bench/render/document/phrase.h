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

// "donut · random · 1000 × 1000 · density 0.5 · 4 cases"
struct phrase phrase_workload(const struct row *row);
// The CPU, compiler, build type and commit.
struct phrase phrase_setting(const struct row *row);
// "1 thread", "2 threads"; empty for UNKNOWN_COUNT.
struct phrase phrase_count(int64_t count, const char *noun);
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
struct short_text figure_memory(const struct row *row);
// Half the width of a row's interval, on its wider side, as a share of the median; or NAN.
double row_uncertainty(const struct row *row);
struct phrase phrase_uncertainty(const struct row *row);
