// Three benchmarks, of which `digest` does EXTRA_PERCENT more work.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#ifndef EXTRA_PERCENT
#define EXTRA_PERCENT 0
#endif

static std::vector<unsigned> numbers() {
    std::vector<unsigned> values(10000);
    std::generate(values.begin(), values.end(), std::mt19937(1));
    return values;
}

static void digest(benchmark::State &state) {
    auto values = numbers();
    std::vector<unsigned> again(values.begin(), values.begin() + 100 * EXTRA_PERCENT);
    values.insert(values.end(), again.begin(), again.end());
    for (auto _ : state) {
        benchmark::DoNotOptimize(
            std::accumulate(values.begin(), values.end(), 0U,
                            [](unsigned h, unsigned v) { return (h ^ v) * 16777619; }));
    }
}

static void sort(benchmark::State &state) {
    const auto values = numbers();
    for (auto _ : state) {
        auto copy = values;
        std::sort(copy.begin(), copy.end());
        benchmark::DoNotOptimize(copy.data());
        benchmark::ClobberMemory();
    }
}

static void largest(benchmark::State &state) {
    const auto values = numbers();
    for (auto _ : state) {
        benchmark::DoNotOptimize(*std::max_element(values.begin(), values.end()));
    }
}

BENCHMARK(digest);
BENCHMARK(sort);
BENCHMARK(largest);
BENCHMARK_MAIN();
