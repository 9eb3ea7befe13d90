// Uses only what Google Benchmark 1.7 to 1.9 have in common. Whoever starts a worker removes the
// BENCHMARK_* variables, which the library reads as it is loaded.
extern "C" {
#include "bench/worker/timer.h"
}

#include <benchmark/benchmark.h>

#include <new>
#include <vector>

namespace {

// Keeps the one run, in place of the default reporter, which prints.
struct Collector : benchmark::BenchmarkReporter {
    bool found = false;
    timing result = {};

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration && run.iterations > 0) {
                const double scale = 1e9 / static_cast<double>(run.iterations);
                result = {run.real_accumulated_time * scale, run.cpu_accumulated_time * scale};
                found = true;
            }
        }
    }
};

} // namespace

bool timer_module_measure(const timed_work *work, uint64_t passes, timing *timing) {
    try {
        // Initialize keeps the name. The flag overrides the variable V, which make also uses.
        static char name[] = "bench", quiet[] = "--v=0";
        char *arguments[] = {name, quiet, nullptr};
        int count = 2;
        benchmark::Initialize(&count, arguments);
        Collector collector;
        benchmark::ClearRegisteredBenchmarks();
        const auto body = [work](benchmark::State &state) {
            work->ready(work->state);
            for ([[maybe_unused]] auto pass : state) {
                work->pass(work->state);
            }
            work->done(work->state);
        };
        auto *entry = benchmark::RegisterBenchmark("sample", body);
        entry->Iterations(static_cast<benchmark::IterationCount>(passes));
        entry->Repetitions(1)->MeasureProcessCPUTime()->UseRealTime();
        benchmark::RunSpecifiedBenchmarks(&collector, ".");
        *timing = collector.result;
        return collector.found;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
