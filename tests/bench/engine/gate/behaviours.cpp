// Google Benchmark programs that behave in the ways that real ones do. BEHAVIOUR in the environment
// picks one, and the new version is the head. Most state their own times, which no load on
// the machine can change.
#include <benchmark/benchmark.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <fstream>
#include <glob.h>
#include <locale>
#include <sched.h>
#include <string>
#include <sys/file.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

extern const bool is_new; // from version.cpp

namespace {

bool is(const char *behaviour) {
    const char *chosen = std::getenv("BEHAVIOUR");
    return chosen != nullptr && std::strcmp(chosen, behaviour) == 0;
}

void count_to(long limit) {
    for (long i = 0; i < limit; i++) {
        benchmark::DoNotOptimize(i);
    }
}

// Unlike a count, this takes the same CPU time in every process, so few samples decide it.
void spend(long microseconds) {
    auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec * 1000000 + time.tv_nsec / 1000;
    };
    for (auto end = now() + microseconds; now() < end;) {
    }
}

template <typename Call> auto *add(const std::string &name, Call call) {
    return benchmark::RegisterBenchmark(name.c_str(), [call](benchmark::State &state) {
        while (state.KeepRunning()) {
            call(state);
        }
    });
}

template <typename Milliseconds> auto *add_timed(const std::string &name, Milliseconds time) {
    return add(name, [time](benchmark::State &state) { state.SetIterationTime(time() / 1000); })
        ->UseManualTime();
}

auto *add_fixed(const std::string &name, double milliseconds) {
    return add_timed(name, [milliseconds] { return milliseconds; });
}

// Among the processes that ask.
long process_number() {
    static const long number = (std::ofstream("processes", std::ios::app) << 'x').tellp();
    return number;
}

// Twice the base's time, but for the fifth process.
double with_one_outlier() {
    return process_number() == 5 ? 0.1 : 2;
}

// In all twice the base's time, half of it in a flush after each 50 ms.
double with_flushes() {
    static long calls;
    return ++calls % 500 == 0 ? 50.1 : 0.1;
}

bool has_one_cpu() {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1;
}

// The time of work that is shared among the CPUs that it is allowed.
double in_parallel() {
    std::thread([] { spend(2000); }).join();
    return has_one_cpu() ? 20 : 10;
}

struct German : std::numpunct<char> {
    char do_decimal_point() const override {
        return ',';
    }
    char do_thousands_sep() const override {
        return '.';
    }
    std::string do_grouping() const override {
        return "\3";
    }
};

void print_and_adopt(int argc, char **argv) {
    if (is("half-line") || is("changing-half-line")) {
        std::printf("starting %d... ", is("half-line") ? 0 : getpid());
    } else if (is("seed")) {
        std::printf("seed %d\n", getpid());
        std::atexit([] { std::printf("done with %d", getpid()); });
    } else if (is("stream-locale")) {
        std::locale::global(std::locale(std::locale(), new German));
    } else if (is("user-locale")) {
        std::locale::global(std::locale(""));
    } else if (is("json-list") && argc > 1 && std::strstr(argv[1], "list_tests") != nullptr) {
        std::puts(
            "{\n  \"benchmarks\": [\n    {\n      \"name\": \"job/manual_time\"\n    }\n  ]\n}");
        std::exit(0);
    }
}

void add_slower_rows() {
    const double tripled = is_new ? 3 : 1;
    if (is("half-line") || is("changing-half-line") || is("json-list")) {
        add_fixed("job", tripled);
    } else if (is("namesakes")) {
        add_fixed("job", 100);
        add_fixed("job", tripled);
    } else if (is("retuned")) {
        add_fixed("job", tripled)->Iterations(is_new ? 7 : 5);
    } else if (is("renamed")) {
        add_fixed(is_new ? "task" : "job", tripled);
    } else if (is("outlier")) {
        add_timed("job", [] { return is_new ? with_one_outlier() : 1; });
    } else if (is("parallel")) {
        add_timed("job", [] { return is_new ? 20 : in_parallel(); });
    } else if (is("long-calls")) {
        add("job", [](benchmark::State &) { usleep(is_new ? 60000 : 5000); })->UseRealTime();
    } else if (is("sleeps")) {
        add("job", [](benchmark::State &) { is_new ? (void)usleep(60000) : spend(50); });
    } else if (is("sleeps-rarely")) {
        add("job", [](benchmark::State &) {
            static std::clock_t woke = std::clock();
            count_to(1000);
            if (std::clock() - woke > CLOCKS_PER_SEC / 125) {
                is_new ? (void)usleep(10000) : count_to(1);
                woke = std::clock();
            }
        });
    }
}

void add_slower_rows_that_hide() {
    if (is("slow-start")) {
        add_timed("job", [] {
            static int calls;
            return calls++ < 3 ? 20 : is_new ? 0.06 : 0.01;
        });
    } else if (is("slow-loop-start")) {
        benchmark::RegisterBenchmark("job", [](benchmark::State &state) {
            for (double first = 0.02; state.KeepRunning(); first = 0) {
                state.SetIterationTime(first + (is_new ? 6e-5 : 1e-5));
            }
        })->UseManualTime();
    } else if (is("other-clock")) {
        auto *job = add("job", [](benchmark::State &) { spend(is_new ? 300 : 50); });
        is_new ? (void)job->UseRealTime() : (void)job;
    } else if (is("counters-named-as-times")) {
        benchmark::RegisterBenchmark("job", [](benchmark::State &state) {
            while (state.KeepRunning()) {
                spend(is_new ? 300 : 50);
            }
            state.counters = {{"cpu_time", 5}, {"real_time", 5}, {"iterations", 0}, {"name", 1}};
        });
    } else if (is("fast-at-first")) {
        add_timed("job", [] { return !is_new ? 1 : process_number() / 7 == 0 ? 0.5 : 4; });
    } else if (is("flushes")) {
        add_timed("job", [] { return is_new ? with_flushes() : 0.1; });
    } else if (is("many")) {
        for (int i = 0; i < 20; i++) {
            add_fixed("row/" + std::to_string(i), is_new && i == 17 ? 1.1 : 1);
        }
    }
}

// Notes how many processes were alive when this one was about to end.
void note_company() {
    glob_t alive{};
    glob("alive.*", 0, nullptr, &alive);
    std::ofstream("company", std::ios::app) << alive.gl_pathc;
    globfree(&alive);
    std::remove(("alive." + std::to_string(getpid())).c_str());
}

void add_rows_that_compute() {
    std::ofstream("alive." + std::to_string(getpid())) << 'x';
    std::atexit(note_company);
    for (int i = 0; i < 3; i++) {
        add("row/" + std::to_string(i),
            [i](benchmark::State &) { spend(is_new && i == 2 ? 500 : 25); });
    }
}

// Version 1.8 changed the parameter of Stop, so one of the two may override nothing.
struct NoAllocations : benchmark::MemoryManager {
    virtual void Start() {}
    virtual void Stop(Result &) {}
    virtual void Stop(Result *) {}
};

// What the library's own main does after version 1.9.5.
void start_child() {
    pid_t child = fork();
    if (child == 0) {
        spend(5000);
        _exit(0);
    }
    waitpid(child, nullptr, 0);
}

void add_rows_of_the_library() {
    if (is("memory-manager")) {
        static NoAllocations manager;
        benchmark::RegisterMemoryManager(&manager);
        add("job", [](benchmark::State &) { count_to(is_new ? 1100 : 1000); });
    } else if (is("forks-in-main")) {
        start_child();
        add_fixed("job", has_one_cpu() ? 1 : 2);
    }
}

void add_other_rows() {
    if ((is("new-crash") && is_new) || (is("base-crash") && !is_new)) {
        add("job", [](benchmark::State &) { std::abort(); });
    } else if (is("base-crash")) {
        add("job", [](benchmark::State &) { count_to(10); });
    } else if (is("base-fails-later")) {
        add_timed("job",
                  [] { return !is_new && process_number() == 4 ? (std::abort(), 0.0) : 1.0; });
    } else if (is("crashes-now-and-then")) {
        add("job", [](benchmark::State &) {
            is_new &&process_number() % 15 == 2 ? std::abort() : spend(50);
        });
    } else if (is("hangs")) {
        add("job", [](benchmark::State &) { is_new ? (void)pause() : count_to(10); });
    } else if (is("crowded")) {
        add("job", [](benchmark::State &) { spend(1000); })->Threads(4);
    } else if (is("both-fail")) {
        add("job", [](benchmark::State &state) { state.SkipWithError("no such device"); });
    } else if (is("raw-bytes")) {
        add("na\xefve", [](benchmark::State &state) {
            state.SetIterationTime(0.001);
            state.SetLabel("\x1b[31m\xff");
        })->UseManualTime();
    } else if (is("min-time")) {
        add("job",
            [](benchmark::State &state) {
                // One process that outlasts the limit is enough, and lets that limit be generous.
                usleep(process_number() == 1 ? 400000 : 0);
                state.SetIterationTime(0.03);
            })
            ->UseManualTime()
            ->MinTime(0.25);
    } else if (is("version-1.9") || is("no-version")) {
        add_fixed("job", is_new && is("version-1.9") ? 4 : 1)->Threads(4);
        if (is_new) {
            benchmark::AddCustomContext("library_version", is("no-version") ? "v0.0.0" : "v1.9.1");
        }
    }
}

// The head's fault shows in the process whose number is in FAULTY.
double with_one_fault() {
    const char *faulty = std::getenv("FAULTY");
    if (faulty != nullptr && is_new && process_number() == std::strtol(faulty, nullptr, 10)) {
        is("hangs-once") ? (void)pause() : (void)std::atexit(std::abort);
    }
    return 1;
}

// The third and fourth processes are the first to run at once. The lock is held until both have
// tried it, since on a busy machine one could end before the other begins.
bool take_lock() {
    const bool is_taken = flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) == 0;
    auto tries = [] { return std::ifstream("processes", std::ios::ate).tellg(); };
    for (int waits = 0; process_number() == 3 && tries() < 4 && waits < 500; waits++) {
        usleep(10000);
    }
    return is_taken;
}

void add_misleading_rows() {
    if (is("hangs-once") || is("crashes-once-at-exit")) {
        add_timed("job", with_one_fault);
    } else if (is("fails-at-first")) {
        add("job", [](benchmark::State &state) {
            static bool is_checked;
            if (is_new && !is_checked) {
                state.SkipWithError("wrong result");
            }
            is_checked = true;
        });
    } else if (is(is_new ? "head-crashes-in-main" : "base-crashes-in-main")) {
        std::abort();
    } else if (is("exits")) {
        add("job", [](benchmark::State &) { is_new ? std::exit(0) : count_to(10); });
    } else if (is("base-crash-after-quote")) {
        add_fixed("parse/\"text\"", is_new ? 3 : 1);
        add("job", [](benchmark::State &) { is_new ? count_to(10) : std::abort(); });
    } else if (is("locks")) {
        add("job", [](benchmark::State &state) {
            static const bool has_lock = take_lock();
            if (!has_lock) {
                state.SkipWithError("the database is locked");
            }
            spend(50);
        });
    } else if (is("fixed-count")) {
        add("job",
            [](benchmark::State &state) {
                state.max_iterations == 5 ? state.SetIterationTime(1e-6) : std::abort();
            })
            ->UseManualTime()
            ->Iterations(5);
    }
}

} // namespace

int main(int argc, char **argv) {
    print_and_adopt(argc, argv);
    benchmark::Initialize(&argc, argv);
    add_slower_rows();
    add_slower_rows_that_hide();
    if (is("computes")) {
        add_rows_that_compute();
    }
    add_rows_of_the_library();
    add_other_rows();
    add_misleading_rows();
    add_fixed("steady", 5432.5); // so slow that the fewest samples are enough
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
