#include "bench/worker/catalog.h"

#include <math.h>

struct costs costs_of(const kr_variant *variant, const struct batch *batch, int threads) {
    size_t count = batch->cases < COSTED_CASES ? batch->cases : COSTED_CASES;
    struct costs costs = {0};
    double most_work = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = spread_case(i, count, batch->cases);
        kr_extent extent = case_extent(batch, index);
        double work = fmax(1, variant->work(extent));
        costs.work += work * (double)batch->cases / (double)count;
        costs.largest = work > most_work ? index : costs.largest;
        most_work = fmax(work, most_work);
        costs.memory = fmax(costs.memory, variant->memory(extent, variant->threaded ? threads : 1));
    }
    return costs;
}
