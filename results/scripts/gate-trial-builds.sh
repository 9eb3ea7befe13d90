# shellcheck shell=bash
# The sides of gate-trials.sh. Each is built from a patched copy of the source.

# Makes the `edges` kernel in FILE solve the first PERCENT of its rows twice. Its time is
# proportional to its rows, and its code is called through a pointer so that it stays the same.
slow_down() {
    sed -i 's/^kr_status kr_surface_edges(/static kr_status solve_once(/' "$1"
    cat >>"$1" <<C
static kr_grid_kernel *volatile solve = solve_once;

kr_status kr_surface_edges(const kr_context *context, const kr_grid *grid, uint64_t *area) {
    kr_grid top = *grid;
    top.rows = grid->rows * $2 / 100;
    if (top.rows > 0) {
        solve(context, &top, area);
    }
    return solve(context, grid, area);
}
C
}

# Adds a function that nothing calls to FILE, which moves all the code that is linked after it.
add_unrelated_code() {
    cat >>"$1" <<'C'
__attribute__((used)) static unsigned unrelated(const unsigned *values, unsigned count) {
    unsigned sum = 0;
    for (unsigned i = 0; i < count; i++) {
        sum += values[i] * values[i] % 1000003 + values[i] / 7;
    }
    return sum;
}
C
}

# build_gbench PERCENT EXECUTABLE
build_gbench() {
    "${CXX:-c++}" -O2 -falign-functions=64 -DEXTRA_PERCENT="$1" -o "$2" -x c++ - \
        -lbenchmark -lpthread <<'CPP'
#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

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
        benchmark::DoNotOptimize(std::accumulate(
            values.begin(), values.end(), 0U, [](unsigned h, unsigned v) { return (h ^ v) * 16777619; }));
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
CPP
}

# build_many PERCENT EXECUTABLE: 300 benchmarks, of which `many/250` does that much more work. The
# percentage is read at run time, so that every side has the same code in the same place.
build_many() {
    "${CXX:-c++}" -O2 -falign-functions=64 -falign-loops=32 -DEXTRA_PERCENT="$1" -o "$2" -x c++ - \
        -lbenchmark -lpthread <<'CPP'
#include <benchmark/benchmark.h>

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
CPP
}

# build_side WORK NAME
build_side() {
    echo "building $2" >&2
    cmake --build "$1/build" --target bench --parallel "$(nproc)" >"$1/build.log" ||
        { cat "$1/build.log" >&2 && return 4; }
    cp "$1/build/bin/bench" "$1/unfinished/$2"
}

# prepare_sides ROOT WORK
prepare_sides() {
    local root=$1 work=$2 kernel=kernels/surface/edges.c percent
    rm -rf "$work"
    mkdir -p "$work/source" "$work/unfinished"
    cp -R "$root"/{CMakeLists.txt,bench,gen,kernels} "$work/source"
    cmake -S "$work/source" -B "$work/build" -DKR_BUILD_TESTS=OFF >/dev/null
    build_side "$work" base
    for percent in 2 5 10 25; do
        slow_down "$work/source/$kernel" $percent
        build_side "$work" slower-$percent
        cp "$root/$kernel" "$work/source/$kernel"
    done
    add_unrelated_code "$work/source/kernels/context.c"
    add_unrelated_code "$work/source/bench/cli/options/help.c"
    build_side "$work" unrelated
    for percent in 0 10; do
        build_gbench $percent "$work/unfinished/gbench-$percent"
        build_many $percent "$work/unfinished/gbench-many-$percent"
    done
    mv "$work/unfinished" "$work/sides"
}
