// Benchmarks that state their own times, so that the gate's verdicts on them do not depend on load.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>

extern const bool is_new; // from version.cpp

namespace {

void takes(benchmark::State &state, double milliseconds) {
    while (state.KeepRunning()) {
        state.SetIterationTime(milliseconds / 1000);
    }
}

void fails(benchmark::State &state) {
    state.SkipWithError("the disk is gone");
}

void fails_hard(benchmark::State &) {
    std::_Exit(9);
}

} // namespace

#define TAKES(name, milliseconds)                                                                  \
    BENCHMARK_CAPTURE(takes, time, milliseconds)->Name(name)->UseManualTime()

TAKES("steady<char[2]>(a+b){}", 10)->Repetitions(2)->ReportAggregatesOnly();
TAKES("grows", is_new ? 11 : 10)->Unit(is_new ? benchmark::kMicrosecond : benchmark::kSecond);
TAKES(is_new ? "added" : "dropped", 10);
BENCHMARK(fails);
BENCHMARK(fails_hard);

int main(int argc, char **argv) {
    std::puts("A banner that is not a benchmark");
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
