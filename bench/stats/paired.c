#include "bench/stats/paired.h"

#include "bench/stats/median.h"

#include <math.h>

struct pair_summary pair_summarise(const double *costs, size_t count, bool head_began) {
    double log_ratios[MAX_SLICES];
    double base_costs[MAX_SLICES];
    for (size_t i = 0; i + 1 < count; i++) {
        bool head_leads = (i % 2 == 0) == head_began;
        double base = costs[head_leads ? i + 1 : i];
        double head = costs[head_leads ? i : i + 1];
        log_ratios[i] = log(head / base);
        base_costs[i] = base;
    }
    return (struct pair_summary){.log_ratio = median_in_place(log_ratios, count - 1),
                                 .base_cost = median_in_place(base_costs, count - 1)};
}
