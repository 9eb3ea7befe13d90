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

__attribute__((noinline)) static void set_up() {
    for (long steps = 1000000; steps > 0; steps -= 2) {
        benchmark::DoNotOptimize(steps);
    }
}

static long iteration_steps;

static void plain(benchmark::State &state) {
    set_up();
    while (state.KeepRunning()) {
        spin(iteration_steps);
    }
}
static auto *const named_later = benchmark::RegisterBenchmark("plain", plain);

static void paused(benchmark::State &state) {
    while (state.KeepRunning()) {
        state.PauseTiming();
        spin(10 * iteration_steps);
        state.ResumeTiming();
        spin(1000);
    }
}
BENCHMARK(paused);

int main(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    std::string name;
    std::ifstream file(argc > 1 && std::string(argv[1]) == "--other" ? "other" : "steps");
    file >> iteration_steps >> name;
    named_later->Name(name + "/8");
    benchmark::RunSpecifiedBenchmarks();
    return iteration_steps == 0;
}
