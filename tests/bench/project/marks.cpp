// Someone's Google Benchmark program. The file `steps`, where it runs, says how long an iteration
// is.
#include <benchmark/benchmark.h>

#include <fstream>
#include <string>

__attribute__((noinline)) static void spin(long steps) {
    for (; steps > 0; steps--) {
        benchmark::DoNotOptimize(steps);
    }
}

// NOLINTNEXTLINE(bugprone-exception-escape): a test that cannot allocate may end in any way
int main(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    long steps = 0;
    std::string name;
    std::ifstream(argc > 1 && std::string(argv[1]) == "--other" ? "other" : "steps") >> steps >>
        name;
    // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps them
    benchmark::RegisterBenchmark((name + "/8").c_str(), [steps](benchmark::State &state) {
        spin(1000000);
        while (state.KeepRunning()) {
            spin(steps);
        }
    });
    benchmark::RegisterBenchmark("paused", [steps](benchmark::State &state) {
        while (state.KeepRunning()) {
            state.PauseTiming();
            spin(10 * steps);
            state.ResumeTiming();
            spin(1000);
        }
    });
    benchmark::RunSpecifiedBenchmarks();
    // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
    return steps == 0;
}
