#include "bench/contestants/kinds.h"

#include "bench/contestants/valgrind.h"
#include "bench/formats/json_text.h"
#include "bench/formats/read.h"
#include "bench/os/files.h"
#include "bench/results/gbench_name.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The first run only shows whether a benchmark works, and how. A count is long enough for the cost
// of entering the loop to vanish among its iterations.
static const double FIRST_SECONDS = 0.002, COUNT_SECONDS = 0.05;
// The library aims a loop at this many times its least time.
static const double AIM = 1.4;

struct gbench {
    struct contestant base;
    struct gbench_program program;
    const char *scratch;        // the folder of the reports
    struct process_result idle; // of running no benchmark: its banner, threads and sleeps
    struct trace idle_trace;
    size_t *namesakes; // for each catalog item, how many earlier ones have its name
    bool has_memory_manager;
    bool ran_threads; // a benchmark on several, which told the following
    enum threaded_time threaded_time;
};

// One process.
struct gbench_run {
    struct gbench *gbench;
    const char *name;
    size_t namesakes;
    double seconds;
    struct buffer report;
    const char *report_path; // a file, since a benchmark may print anything
    struct process_spec spec;
    struct arena *arena;
};

// The value after a setting such as "/min_time:" in a benchmark's name.
static double setting_of(const char *name, const char *setting, double otherwise) {
    const char *found = strstr(name, setting);
    return found != NULL ? strtod(found + strlen(setting), NULL) : otherwise;
}

// The library drops an error that comes in the warm-up, so the first run is cold.
static void run_open(struct gbench_run *run, struct contestant *self, const struct task *task,
                     double seconds, bool is_cold) {
    struct gbench *gbench = (struct gbench *)self;
    const struct catalog_item *benchmark = catalog_find(self->catalog, NULL, task->entry.variant);
    const char *name = benchmark->name;
    *run = (struct gbench_run){gbench, name, gbench->namesakes[benchmark - self->catalog->items],
                               .seconds = seconds};
    struct arena **arena = &run->arena;
    AUTO(buffer) quoted = {0};
    gbench_quote(name, run->namesakes > 0 ? (size_t)(strrchr(name, '#') - name) : strlen(name),
                 &quoted);
    run->report_path = arena_printf(arena, "%s/report.json", gbench->scratch);
    const char *const *flags = WORDS(
        arena_printf(arena, "--benchmark_filter=^(%s)$", quoted.data),
        // No decimal point, which depends on the locale, and no unit, which version 1.7 rejects.
        arena_printf(arena, "--benchmark_min_time=%.0fe-9", ceil(seconds * 1e9)),
        arena_printf(arena, "--benchmark_out=%s", run->report_path), "--benchmark_out_format=json",
        // In JSON, the library prints no banner to mix with the last words of a crash.
        "--benchmark_format=json", "--benchmark_repetitions=1");
    // A variable, which an older version ignores. A warm-up that is not over after one loop makes
    // longer ones, which a benchmark with a fixed number of iterations may have no data for.
    const char *warm_up = strstr(name, "/iterations:") != NULL ? "BENCHMARK_MIN_WARMUP_TIME=1e-9"
                                                               : "BENCHMARK_MIN_WARMUP_TIME=5e-4";
    run->spec = gbench_spec(&gbench->program, flags, is_cold ? NULL : warm_up, arena);
    run->spec.discards_output = true;
}

static void run_close(struct gbench_run *run) {
    unlink(run->report_path);
    arena_free(&run->arena);
    buffer_free(&run->report);
}

// What the run may take on a CPU that it shares with others, if no single call passes the limit.
static struct process_limits run_limits(const struct gbench_run *run, const struct task *task,
                                        size_t sharers) {
    // The library's search for a number of iterations may overshoot its least time this far: a
    // benchmark that sleeps must reach five times as much, and the last step is tenfold.
    const double overshoot = 60;
    double repeats = setting_of(run->name, "/repeats:", 1);
    // A name in another locale has lost what follows its decimal comma, so 1 is added.
    double asked = setting_of(run->name, "/min_warmup_time:", -1) + 1 +
                   (setting_of(run->name, "/min_time:", run->seconds - 1) + 1) * repeats;
    return task_limits(task, (double)sharers *
                                 ((1 + repeats) * task->limits.seconds + overshoot * asked));
}

// Leaves out what the program prints even when it runs nothing, and the library's remark on units.
static void describe_failure(const struct gbench *gbench, const struct process_result *result,
                             struct attempt *attempt) {
    struct process_result bare = *result;
    char *lines = xstrdup(buffer_text(&result->errors));
    bare.errors = (struct buffer){0};
    for (char *rest = lines, *line; (line = strsep(&rest, "\n")) != NULL;) {
        if (!find_line(&gbench->idle.errors, line, strlen(line)) &&
            !strstr(line, "--benchmark_min_time should have a suffix")) {
            buffer_printf(&bare.errors, "%s\n", line);
        }
    }
    attempt_fail(attempt, process_succeeded(result) ? "left its report unfinished and " : "",
                 &bare);
    buffer_free(&bare.errors);
    free(lines);
}

// As when a benchmark calls exit, or a wrapper script hides a crash.
static bool is_unfinished(const struct buffer *report) {
    return strstr(buffer_text(report), "\"benchmarks\": [\n") != NULL &&
           strstr(buffer_text(report), "\n}") == NULL;
}

// Of the last timed loop, or 0 if the report does not tell of one benchmark alone.
static double last_iterations(const struct buffer *report) {
    json_auto_t *root = json_text_parse_output(buffer_text(report), report->length);
    const json_t *runs = json_object_get(root, "benchmarks");
    double iterations = 0;
    size_t benchmarks = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        if (strcmp(json_text_of(run, "run_type"), "aggregate") != 0) {
            iterations = json_number_of(run, "iterations");
            benchmarks += json_number_of(run, "repetition_index") == 0;
        }
    }
    return benchmarks == 1 ? iterations : 0;
}

static double asleep_ns(const struct process_result *result) {
    return result->wall_ns - result->first_thread_ns - result->queued_ns;
}

// Only what goes beyond the program's own start-up is the benchmark's doing. Newer versions of the
// library start a child there, and wait for it.
static void find_threads_and_sleeps(const struct gbench_run *run,
                                    const struct process_result *result, struct attempt *attempt) {
    // The first thread's time is read a moment before the last of its exit.
    static const double EXIT_NS = 200e3, LONG_SLEEP_NS = 2e6;
    const struct process_result *idle = &run->gbench->idle;
    if (run->spec.trace != NULL) { // its stops would pass for sleeps
        attempt->used_threads = run->spec.trace->facts.tasks > run->gbench->idle_trace.facts.tasks;
        return;
    }
    attempt->used_threads = result->cpu_ns - result->first_thread_ns >
                            EXIT_NS + 3 * fmax(idle->cpu_ns - idle->first_thread_ns, 0);
    // One more sleep counts only if it is long.
    bool is_long = asleep_ns(result) - asleep_ns(idle) > LONG_SLEEP_NS;
    bool has_slept = result->sleeps > idle->sleeps + !is_long;
    bool times_itself = strstr(run->name, "/manual_time") != NULL;
    attempt->needs_real_time = times_itself || !(attempt->cpu_ns > 0) ||
                               (has_slept && attempt->wall_ns > 1.03 * attempt->cpu_ns);
    double queued_ns = attempt->wall_ns * result->queued_ns / result->wall_ns;
    attempt->wait_ns = times_itself ? 0
                       : attempt->used_threads
                           ? queued_ns
                           : fmin(queued_ns, attempt->wall_ns - attempt->cpu_ns);
}

// Version 1.9.0 stopped dividing a real time by the number of threads. Where only the rival has
// stopped, the division is undone.
static void take_times(const struct gbench_run *run, const struct row *row, const struct task *task,
                       struct attempt *attempt) {
    struct gbench *gbench = run->gbench;
    const struct gbench *rival = (const struct gbench *)task->rival;
    attempt_set_status(attempt, row_is_measured(row) ? ROW_OK : row->status, "%s", row->detail);
    attempt->wall_ns = row_cost(row, METRIC_TIME);
    attempt->cpu_ns = row->cpu_ns;
    attempt->passes = fmax(1, last_iterations(&run->report));
    if (row->threads > 1 && row->extra_count > 0) { // the only extra column is the version
        gbench->ran_threads = true;
        gbench->threaded_time = gbench_threaded_time(row->extras[0]);
    }
    if (rival != NULL && gbench->threaded_time == THREADED_DIVIDED &&
        rival->threaded_time == THREADED_WHOLE) {
        attempt->wall_ns *= setting_of(run->name, "/threads:", 1);
    }
}

// Leaves the attempt ok if the process has run to its end. One that died early has written nothing.
static bool run_read(struct gbench_run *run, const struct process_result *result,
                     struct attempt *attempt, struct failure *failure) {
    *attempt = attempt_blank();
    bool ok = access(run->report_path, F_OK) != 0 ||
              file_read(run->report_path, INT32_MAX, &run->report, failure);
    if (ok && (!process_succeeded(result) || is_unfinished(&run->report))) {
        describe_failure(run->gbench, result, attempt);
    }
    run->gbench->has_memory_manager |=
        strstr(buffer_text(&run->report), "\"allocs_per_iter\":") != NULL;
    return ok;
}

static void read_times(const struct gbench_run *run, const struct task *task,
                       const struct process_result *result, struct attempt *attempt) {
    AUTO(report) report = {0};
    struct failure unreadable = {.message = "the executable reported nothing under this name"};
    if (run->report.length > 0 &&
        report_read(&report, "its report", run->report.data, run->report.length, &unreadable) &&
        run->namesakes < report.count) {
        take_times(run, &report.rows[run->namesakes], task, attempt);
        attempt->memory_bytes = (int64_t)result->peak_memory_bytes;
        find_threads_and_sleeps(run, result, attempt);
    } else {
        attempt_set_status(attempt, ROW_SKIPPED, "%s", unreadable.message);
    }
}

// Runs one or two programs at the same time.
static bool time_programs(struct contestant *const *selves, const struct task *tasks, size_t count,
                          bool is_first, struct attempt *attempts, struct failure *failure) {
    struct gbench_run runs[2];
    struct process *processes[2] = {0};
    struct process_limits limits[2];
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        run_open(&runs[i], selves[i], &tasks[i], is_first ? FIRST_SECONDS : tasks[i].seconds / AIM,
                 is_first);
        runs[i].spec.trace = tasks[i].trace;
        limits[i] = run_limits(&runs[i], &tasks[i], count);
        ok = ok && process_start(&runs[i].spec, &processes[i], failure);
    }
    ok = ok && process_finish_all(processes, limits, count, failure);
    for (size_t i = 0; i < count; i++) {
        ok = ok && run_read(&runs[i], process_ended(processes[i]), &attempts[i], failure);
        if (ok && attempts[i].status == ROW_OK) {
            read_times(&runs[i], &tasks[i], process_ended(processes[i]), &attempts[i]);
        }
        process_free(processes[i]);
        run_close(&runs[i]);
    }
    return ok;
}

static bool gbench_first_run(struct contestant *self, const struct task *task,
                             struct answers *answers, struct attempt *attempt,
                             struct failure *failure) {
    (void)answers;
    return time_programs(&self, task, 1, true, attempt, failure);
}

static bool gbench_sample(struct contestant *self, const struct task *task, uint64_t passes,
                          struct attempt *attempt, struct failure *failure) {
    (void)passes;
    return time_programs(&self, task, 1, false, attempt, failure);
}

static bool gbench_sample_at_once(struct contestant *const selves[2], const struct task tasks[2],
                                  struct attempt attempts[2], struct failure *failure) {
    return time_programs(selves, tasks, 2, false, attempts, failure);
}

static void count_iteration(const struct buffer *report, struct profile *profile,
                            struct attempt *attempt) {
    double iterations = last_iterations(report);
    if (iterations < 1 || profile->total == 0) {
        attempt_set_status(attempt, ROW_SKIPPED, "%s",
                           iterations < 1
                               ? "it cannot be counted: it shares its name, reports only "
                                 "aggregates, or fails under Valgrind"
                               : "Valgrind found no timed loop: the program needs its symbols, "
                                 "and no link-time optimisation of Google Benchmark");
        return;
    }
    profile_divide(profile, iterations);
    attempt->counts.instructions = (int64_t)profile->total;
    attempt->counts.fraction = round(100 * fmod(profile->total, 1)) / 100;
}

// For a memory manager, the library runs one more short loop after the one that it reports.
static bool gbench_count(struct contestant *self, const struct task *task, struct attempt *attempt,
                         struct failure *failure) {
    struct gbench_run run;
    run_open(&run, self, task, COUNT_SECONDS, false);
    enum profile_scope scope =
        run.gbench->has_memory_manager ? PROFILE_LOOP_BEFORE_LAST : PROFILE_LAST_LOOP;
    AUTO(process_result) result = {0};
    bool ok = valgrind_profile(&run.spec, scope, task->limits, task->profile, &result, failure) &&
              run_read(&run, &result, attempt, failure);
    if (ok && attempt->status == ROW_OK) {
        count_iteration(&run.report, task->profile, attempt);
    }
    run_close(&run);
    return ok;
}

static const char *gbench_difference(const struct contestant *self,
                                     const struct contestant *rival) {
    const struct gbench *one = (const struct gbench *)self, *other = (const struct gbench *)rival;
    if (!one->ran_threads || !other->ran_threads) {
        return NULL;
    }
    if (one->threaded_time == THREADED_UNKNOWN || other->threaded_time == THREADED_UNKNOWN) {
        return "A side does not tell its version of Google Benchmark. If only one is older than "
               "1.9.0, threaded times differ by the number of threads.";
    }
    return one->threaded_time == other->threaded_time
               ? NULL
               : "One side's Google Benchmark is older than 1.9.0 and divides a threaded time by "
                 "the number of threads, so its times were multiplied again.";
}

static void gbench_release(struct contestant *self) {
    struct gbench *gbench = (struct gbench *)self;
    folder_remove(gbench->scratch);
    process_result_free(&gbench->idle);
    trace_free(&gbench->idle_trace);
    free(gbench->namesakes);
}

static void fill_catalog(struct gbench *gbench, struct buffer *names, struct catalog *catalog) {
    json_auto_t *seen = json_object(); // how often each name was
    gbench->namesakes = xcalloc(names->length / 2 + 1, sizeof *gbench->namesakes);
    for (char *rest = names->data, *line; (line = strsep(&rest, "\n")) != NULL;) {
        json_int_t earlier = json_integer_value(json_object_get(seen, line));
        const char *name =
            earlier > 0 ? arena_printf(&catalog->arena, "%s#%d", line, (int)earlier + 1) : line;
        if (*line != '\0') {
            json_object_set_new_nocheck(seen, line, json_integer(earlier + 1));
            gbench->namesakes[catalog->count] = (size_t)earlier;
            catalog_add(catalog, NULL, name, false);
        }
    }
}

bool gbench_create(const struct contestant_spec *spec, const char *path, const char *filter,
                   double time_limit, struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure) {
    static const struct contestant_type type = {.answers = gbench_first_run,
                                                .sample = gbench_sample,
                                                .sample_at_once = gbench_sample_at_once,
                                                .count = gbench_count,
                                                .difference = gbench_difference,
                                                .release = gbench_release};
    struct gbench *gbench = xcalloc(1, sizeof *gbench);
    *gbench =
        (struct gbench){{&type, *spec, catalog}, .program = {path, time_limit, spec->program}};
    *contestant = &gbench->base;
    AUTO(buffer) names = {0};
    gbench->scratch = folder_create_scratch(failure);
    bool ok = gbench->scratch != NULL && gbench_list(&gbench->program, filter, &names,
                                                     &gbench->idle, &gbench->idle_trace, failure);
    fill_catalog(gbench, &names, catalog);
    return ok;
}
