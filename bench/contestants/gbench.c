#include "bench/contestants/gbench.h"

#include "bench/base/memory.h"
#include "bench/contestants/gbench_list.h"
#include "bench/contestants/valgrind.h"
#include "bench/formats/json_text.h"
#include "bench/formats/read.h"
#include "bench/os/files.h"
#include "bench/os/process.h"
#include "bench/results/gbench_name.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct gbench {
    struct contestant base;
    struct gbench_program program;
    const char *environment[8];
    struct buffer language, own_lines;
    size_t *name_lengths;  // of each catalog item, without a namesake's number
    struct buffer scratch; // the folder of the reports
    size_t launches;
    bool ran_threads; // a benchmark on several, which told the following
    enum threaded_time threaded_time;
};

static size_t name_length(const struct gbench *gbench, const struct catalog_item *benchmark) {
    return gbench->name_lengths[benchmark - gbench->base.catalog->items];
}

// The value after a setting such as "/min_time:" in a benchmark's name.
static double setting_of(const char *name, const char *setting, double otherwise) {
    const char *found = strstr(name, setting);
    return found != NULL ? strtod(found + strlen(setting), NULL) : otherwise;
}

bool gbench_times_itself(const char *name) {
    return strstr(name, "/manual_time") != NULL;
}

// A warm-up that is not over after one loop makes longer ones, which a benchmark with a fixed
// number of iterations may have no data for.
static double warm_up_ns(const struct gbench_run *run) {
    for (size_t i = 0; i < run->count; i++) {
        if (strstr(run->benchmarks[i]->name, "/iterations:") != NULL) {
            return 1;
        }
    }
    return fmax(1000, run->warm_up * 1e9);
}

// With a profile, this runs it to its end under Valgrind, within the limits, and fills `result`.
static bool launch(struct gbench_process *started, struct limits limits, struct profile *profile,
                   struct process_result *result, struct failure *failure) {
    struct gbench *gbench = (struct gbench *)started->contestant;
    const struct gbench_run *run = &started->run;
    struct buffer filter = {0}, out = {0};
    for (size_t i = 0; i < run->count; i++) {
        buffer_puts(&filter, i == 0 ? "--benchmark_filter=^(" : "|");
        gbench_quote(run->benchmarks[i]->name, name_length(gbench, run->benchmarks[i]), &filter);
    }
    buffer_puts(&filter, ")$");
    buffer_printf(&started->report_path, "%s/%zu.json", gbench->scratch.data, gbench->launches++);
    buffer_printf(&out, "--benchmark_out=%s", buffer_text(&started->report_path));
    // No decimal point, which depends on the locale, and no unit, which version 1.7 rejects. The
    // warm-up is a variable, which an older version ignores.
    char min_time[64], warm_up[64], repetitions[48];
    snprintf(min_time, sizeof min_time, "--benchmark_min_time=%.0fe-9", ceil(run->min_time * 1e9));
    snprintf(warm_up, sizeof warm_up, "BENCHMARK_MIN_WARMUP_TIME=%.0fe-9",
             run->is_cold ? 0 : warm_up_ns(run));
    snprintf(repetitions, sizeof repetitions, "--benchmark_repetitions=%d", run->repetitions);
    const char *environment[COUNT_OF(gbench->environment) + 1] = {0};
    size_t count = 0;
    for (; gbench->environment[count] != NULL; count++) {
        environment[count] = gbench->environment[count];
    }
    environment[count] = warm_up;
    const char *flags[] = {buffer_text(&filter),          min_time, repetitions, buffer_text(&out),
                           "--benchmark_out_format=json", NULL};
    struct process_spec spec = {.environment = environment, .discards_output = true};
    bool ok = buffer_check(&filter, failure) && buffer_check(&out, failure) &&
              buffer_check(&started->report_path, failure) &&
              gbench_fill_spec(&gbench->program, flags, &spec, failure) &&
              (profile == NULL
                   ? process_start(&spec, &started->process, failure)
                   : valgrind_profile(&spec, PROFILE_TIMED_LOOP, limits, profile, result, failure));
    free((void *)spec.argv);
    buffer_free(&filter);
    buffer_free(&out);
    return ok;
}

bool gbench_start(struct contestant *self, const struct gbench_run *run,
                  struct gbench_process *started, struct failure *failure) {
    *started = (struct gbench_process){.contestant = self, .run = *run};
    return launch(started, (struct limits){0}, NULL, NULL, failure);
}

void gbench_stop(struct gbench_process *started) {
    process_free(started->process);
    unlink(buffer_text(&started->report_path));
    buffer_free(&started->report_path);
    *started = (struct gbench_process){0};
}

double gbench_time_limit(const struct gbench_run *run, double seconds) {
    // The library's search for a number of iterations may overshoot its least time this far.
    const double overshoot = 8;
    double calls = 0, asked = 0;
    for (size_t i = 0; i < run->count; i++) {
        const char *name = run->benchmarks[i]->name;
        double repeats = setting_of(name, "/repeats:", run->repetitions);
        calls = fmax(calls, 1 + repeats);
        // A name in another locale has lost what follows its decimal comma, so 1 is added.
        asked += setting_of(name, "/min_warmup_time:", run->warm_up - 1) + 1 +
                 (setting_of(name, "/min_time:", run->min_time - 1) + 1) * repeats;
    }
    return calls * seconds + overshoot * asked;
}

static bool is_banner(const struct gbench *gbench, const char *line) {
    static const char *const library_lines[] = {
        "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]T??:??:??[+-]??:??",
        "Running *",
        "Run on (*",
        "CPU Caches:",
        "  L[0-9] *",
        "Load Average: *",
        "\\*\\*\\*WARNING\\*\\*\\* *",
        "*--benchmark_min_time should have a suffix*"};
    for (size_t i = 0; i < COUNT_OF(library_lines); i++) {
        if (fnmatch(library_lines[i], line, 0) == 0) {
            return true;
        }
    }
    return find_line(&gbench->own_lines, line, strlen(line)) != NULL;
}

static void describe_failure(const struct gbench *gbench, const struct process_result *result,
                             struct attempt *attempt) {
    struct process_result bare = *result;
    struct buffer line = {0};
    bare.errors = (struct buffer){0};
    for (const char *at = buffer_text(&result->errors); *at != '\0'; at += *at == '\n') {
        buffer_truncate(&line, 0);
        buffer_append(&line, at, strcspn(at, "\n"));
        at += strcspn(at, "\n");
        if (!is_banner(gbench, buffer_text(&line))) {
            buffer_printf(&bare.errors, "%s\n", buffer_text(&line));
        }
    }
    attempt_fail(attempt, process_succeeded(result) ? "left its report unfinished and " : "", &bare,
                 "");
    attempt->wall_ns = result->wall_ns;
    buffer_free(&bare.errors);
    buffer_free(&line);
}

// The report is written as the benchmarks end, so the first that it lacks is likely to be the one
// that failed. Namesakes, and names that JSON escapes, mislead this guess.
static size_t find_culprit(const struct gbench *gbench, const struct gbench_run *run,
                           const struct buffer *report) {
    size_t culprit = SIZE_MAX;
    struct buffer quoted = {0};
    for (size_t i = 0; i < run->count; i++) {
        const struct catalog_item *benchmark = run->benchmarks[i];
        buffer_truncate(&quoted, 0);
        buffer_printf(&quoted, "\"%.*s\"", (int)name_length(gbench, benchmark), benchmark->name);
        if (strstr(buffer_text(report), buffer_text(&quoted)) == NULL &&
            (culprit == SIZE_MAX || benchmark < run->benchmarks[culprit])) {
            culprit = i;
        }
    }
    buffer_free(&quoted);
    return culprit != SIZE_MAX ? culprit : run->count - 1;
}

// As when a benchmark calls exit, or a wrapper script hides a crash.
static bool is_unfinished(const struct buffer *report) {
    return strstr(buffer_text(report), "\"benchmarks\": [\n") != NULL &&
           strstr(buffer_text(report), "\n}") == NULL;
}

static bool take_row(const struct gbench_process *started, const struct report *report,
                     size_t index, struct attempt *attempt, struct failure *failure) {
    struct gbench *gbench = (struct gbench *)started->contestant;
    const char *raw = started->run.benchmarks[index]->name;
    struct buffer name = {0};
    bool ok = buffer_append_decoded(&name, raw, strlen(raw), failure);
    const struct row *row = report->count == 1 && started->run.count == 1 ? report->rows : NULL;
    for (size_t i = 0; i < report->count; i++) {
        row = strcmp(report->rows[i].variant, buffer_text(&name)) == 0 ? &report->rows[i] : row;
    }
    buffer_free(&name);
    if (row == NULL) {
        return ok;
    }
    *attempt = attempt_blank();
    attempt->status = row_is_measured(row) ? ROW_OK : row->status;
    snprintf(attempt->detail, sizeof attempt->detail, "%s", row->detail);
    attempt->wall_ns = row->median_ns;
    attempt->cpu_ns = row->cpu_ns;
    if (row->threads > 1 && row->extra_count > 0) { // the only extra column is the version
        gbench->ran_threads = true;
        gbench->threaded_time = gbench_threaded_time(row->extras[0]);
    }
    return ok;
}

static bool read_attempts(const struct gbench_process *started, const struct buffer *text,
                          struct attempt *attempts, struct failure *failure) {
    const struct process_result *result = process_ended(started->process);
    // A process sleeps once as it exits. One more sleep counts only if it is long.
    double asleep_ns = result->wall_ns - result->first_thread_ns - result->queued_ns;
    bool has_slept = result->sleeps > (asleep_ns > 2e6 ? 1 : 2);
    // The first thread's time is read a moment before the last of its exit.
    static const double EXIT_NS = 200e3;
    struct report report = {0};
    struct failure unreadable = {0};
    bool ok = true;
    if (text->length > 0 &&
        !report_read(&report, "its report", text->data, text->length, &unreadable)) {
        report_free(&report);
    }
    for (size_t i = 0; ok && i < started->run.count; i++) {
        struct attempt *attempt = &attempts[i];
        if (unreadable.outcome != OUTCOME_DONE) {
            snprintf(attempt->detail, sizeof attempt->detail, "%.500s", unreadable.message);
        }
        ok = take_row(started, &report, i, attempt, failure);
        attempt->wait_ns = attempt->wall_ns * result->queued_ns / result->wall_ns;
        attempt->used_threads = result->cpu_ns - result->first_thread_ns > EXIT_NS;
        attempt->slept = has_slept && attempt->wall_ns > 1.03 * attempt->cpu_ns;
    }
    report_free(&report);
    return ok;
}

// A program that died early has written none.
static bool read_report(const struct gbench_process *started, struct buffer *text,
                        struct failure *failure) {
    return access(started->report_path.data, F_OK) != 0 ||
           file_read(started->report_path.data, INT32_MAX, text, failure);
}

bool gbench_read(const struct gbench_process *started, struct attempt *attempts,
                 struct failure *failure) {
    const struct gbench *gbench = (struct gbench *)started->contestant;
    size_t count = started->run.count;
    for (size_t i = 0; i < count; i++) {
        attempts[i] = attempt_blank();
        attempts[i].status = ROW_SKIPPED;
        attempts[i].unknown_entry = true;
        snprintf(attempts[i].detail, sizeof attempts[i].detail,
                 "the executable reported nothing under this name");
    }
    struct buffer text = {0};
    bool ok = read_report(started, &text, failure);
    const struct process_result *result = process_ended(started->process);
    if (ok && process_succeeded(result) && !is_unfinished(&text)) {
        ok = read_attempts(started, &text, attempts, failure);
    } else if (ok) {
        struct attempt *culprit = &attempts[find_culprit(gbench, &started->run, &text)];
        describe_failure(gbench, result, culprit);
        culprit->unknown_entry = count > 1;
    }
    buffer_free(&text);
    return ok;
}

// Of the last timed loop, or 0 if the report does not tell of one benchmark alone.
static double last_iterations(const struct buffer *report) {
    json_t *root = json_text_parse_output(buffer_text(report), report->length);
    const json_t *runs = json_object_get(root, "benchmarks");
    double iterations = 0;
    size_t benchmarks = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        if (strcmp(json_text_of(run, "run_type"), "aggregate") != 0) {
            iterations = json_number_value(json_object_get(run, "iterations"));
            benchmarks += json_number_value(json_object_get(run, "repetition_index")) == 0;
        }
    }
    json_decref(root);
    return benchmarks == 1 ? iterations : 0;
}

static void count_iteration(const struct buffer *report, struct profile *profile,
                            struct attempt *attempt) {
    double iterations = last_iterations(report);
    if (iterations < 1 || profile->instructions == 0) {
        attempt->status = ROW_SKIPPED;
        snprintf(attempt->detail, sizeof attempt->detail, "%s",
                 iterations < 1 ? "it cannot be counted: it shares its name, reports only "
                                  "aggregates, or fails under Valgrind"
                                : "Valgrind found no timed loop: the program needs its symbols, "
                                  "and no link-time optimisation of Google Benchmark");
        return;
    }
    profile_divide(profile, iterations);
    attempt->counts.instructions = (int64_t)profile->instructions;
    attempt->counts.fraction = round(100 * fmod(profile->instructions, 1)) / 100;
}

static bool gbench_count(struct contestant *self, const struct task *task, struct attempt *attempt,
                         struct failure *failure) {
    struct gbench *gbench = (struct gbench *)self;
    // Long enough for the cost of entering the loop to vanish among its iterations.
    struct gbench_run run = {.benchmarks = {catalog_find(self->catalog, NULL, task->entry.variant)},
                             .count = 1,
                             .min_time = 0.05,
                             .repetitions = 1};
    struct gbench_process counted = {.contestant = self, .run = run};
    struct profile own = {0}, *profile = task->profile != NULL ? task->profile : &own;
    struct process_result result = {0};
    struct buffer report = {0};
    *attempt = attempt_blank();
    bool ok = launch(&counted, task->limits, profile, &result, failure) &&
              read_report(&counted, &report, failure);
    if (ok && process_succeeded(&result)) {
        count_iteration(&report, profile, attempt);
    } else if (ok) {
        describe_failure(gbench, &result, attempt);
    }
    gbench_stop(&counted);
    buffer_free(&report);
    process_result_free(&result);
    profile_free(&own);
    return ok;
}

double gbench_time_factor(const struct contestant *self, const struct contestant *other,
                          const char *name) {
    bool differs = ((const struct gbench *)self)->threaded_time == THREADED_DIVIDED &&
                   ((const struct gbench *)other)->threaded_time == THREADED_WHOLE;
    return differs ? setting_of(name, "/threads:", 1) : 1;
}

bool gbench_note_versions(const struct contestant *base, const struct contestant *head,
                          struct comparison *comparison, struct failure *failure) {
    const struct gbench *old = (const struct gbench *)base, *new = (const struct gbench *)head;
    if (!old->ran_threads || !new->ran_threads) {
        return true;
    }
    if (old->threaded_time == THREADED_UNKNOWN || new->threaded_time == THREADED_UNKNOWN) {
        comparison_note(comparison,
                        "A side does not tell its version of Google Benchmark. If only one "
                        "is older than 1.9.0, threaded times differ by the number of threads.");
        return true;
    }
    return old->threaded_time == new->threaded_time ||
           (comparison_note(
                comparison,
                "One side's Google Benchmark is older than 1.9.0 and divides a threaded "
                "time by the number of threads, so its times were multiplied again."),
            true);
}

static void gbench_destroy(struct contestant *self) {
    struct gbench *gbench = (struct gbench *)self;
    if (gbench->scratch.length > 0) {
        folder_remove(gbench->scratch.data);
    }
    buffer_free(&gbench->language);
    buffer_free(&gbench->own_lines);
    buffer_free(&gbench->scratch);
    free(gbench->name_lengths);
    free(gbench);
}

// BENCHMARK_ variables would set the defaults of its flags. A program that adopts the user's locale
// keeps it, but for numbers; LC_ALL would override that, so LANG takes its place.
static void set_environment(struct gbench *gbench) {
    const char *all = getenv("LC_ALL"), **next = gbench->environment;
    *next++ = "BENCHMARK_*";
    if (all != NULL && *all != '\0') {
        buffer_printf(&gbench->language, "LANG=%s", all);
        *next++ = "LC_*";
        *next++ = buffer_text(&gbench->language);
    }
    *next = "LC_NUMERIC=C";
    gbench->program.environment = gbench->environment;
}

static bool fill_catalog(struct gbench *gbench, struct buffer *names, struct catalog *catalog,
                         struct failure *failure) {
    json_t *seen = json_object(); // how often each name was
    struct buffer name = {0};
    gbench->name_lengths = calloc(names->length / 2 + 1, sizeof *gbench->name_lengths);
    bool ok = gbench->name_lengths != NULL;
    for (char *rest = names->data, *line; ok && (line = strsep(&rest, "\n")) != NULL;) {
        json_int_t number = json_integer_value(json_object_get(seen, line)) + 1;
        buffer_truncate(&name, 0);
        buffer_puts(&name, line);
        if (number > 1) {
            buffer_printf(&name, "#%d", (int)number);
        }
        gbench->name_lengths[catalog->count] = strlen(line);
        bool threaded = strstr(line, "/threads:") != NULL || strstr(line, "/process_time") != NULL;
        ok = *line == '\0' ||
             (json_object_set_new_nocheck(seen, line, json_integer(number)) == 0 && !name.failed &&
              catalog_add(catalog, NULL, name.data, threaded, failure));
    }
    json_decref(seen);
    buffer_free(&name);
    return ok || fail_out_of_memory(failure);
}

bool gbench_create(const struct contestant_spec *spec, const char *path, const char *filter,
                   double time_limit, struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure) {
    static const struct contestant_type type = {.count = gbench_count, .destroy = gbench_destroy};
    struct gbench *gbench = malloc(sizeof *gbench);
    if (gbench == NULL) {
        return fail_out_of_memory(failure);
    }
    *gbench = (struct gbench){{&type, *spec, catalog},
                              .program = {path, NULL, time_limit, spec->program}};
    *contestant = &gbench->base;
    set_environment(gbench);
    struct buffer names = {0};
    bool ok = folder_create_scratch(&gbench->scratch, failure) &&
              buffer_check(&gbench->language, failure) &&
              gbench_list(&gbench->program, filter, &names, &gbench->own_lines, failure) &&
              fill_catalog(gbench, &names, catalog, failure);
    buffer_free(&names);
    return ok;
}
