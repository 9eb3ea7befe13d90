// For project-trials.sh: an iteration multiplies STEPS times, after a far longer set-up.
#include <benchmark/benchmark.h>

#include <cstdint>

#ifndef STEPS
#define STEPS 1000
#endif

static void multiply(uint64_t steps) {
    for (uint64_t value = 1; steps > 0; steps--) {
        value = value * value + steps;
        benchmark::DoNotOptimize(value);
    }
}

static void chain(benchmark::State &state) {
    multiply(1000000);
    while (state.KeepRunning()) {
        multiply(STEPS);
    }
}
BENCHMARK(chain);

BENCHMARK_MAIN();
