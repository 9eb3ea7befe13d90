// A benchmark whose loop, with FLUSHES, stops after each 50 ms of work to do as much again.
#include <benchmark/benchmark.h>

#include <ctime>

#ifndef FLUSHES
#define FLUSHES 0
#endif

static volatile bool flushes = FLUSHES;

__attribute__((noinline)) static void multiply(long steps) {
    for (unsigned long value = 1; steps > 0; steps--) {
        benchmark::DoNotOptimize(value = (value ^ value >> 29) * 0x9E3779B97F4A7C15U);
    }
}

static void append(benchmark::State &state) {
    const long steps = 50000;
    long pending = 0;
    std::clock_t flushed = std::clock();
    while (state.KeepRunning()) {
        multiply(steps);
        pending += steps;
        if (std::clock() - flushed > CLOCKS_PER_SEC / 20) {
            multiply(flushes ? pending : 0);
            pending = 0;
            flushed = std::clock();
        }
    }
}

BENCHMARK(append);
BENCHMARK_MAIN();
