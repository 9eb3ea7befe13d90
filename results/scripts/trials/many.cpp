// 300 benchmarks, of which `many/250` does EXTRA_PERCENT more work. The percentage is read at run
// time, so that every side has the same code in the same place.
#include <benchmark/benchmark.h>

#ifndef EXTRA_PERCENT
#define EXTRA_PERCENT 0
#endif

static volatile long most_steps = 1000 + 10 * EXTRA_PERCENT;

static void many(benchmark::State &state) {
    const long steps = state.range(0) == 250 ? most_steps : 1000;
    for (auto _ : state) {
        unsigned hash = 0;
        for (long step = 0; step < steps; step++) {
            benchmark::DoNotOptimize(hash = (hash ^ step) * 16777619);
        }
    }
}

BENCHMARK(many)->DenseRange(0, 299);
BENCHMARK_MAIN();
