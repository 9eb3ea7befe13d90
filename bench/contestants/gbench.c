#include "bench/contestants/gbench.h"

#include "bench/base/array.h"
#include "bench/formats/read.h"
#include "bench/os/files.h"
#include "bench/os/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A process splits its time into repetitions, whose median drops those that were interrupted.
enum { MAX_REPETITIONS = 5 };

// These variables would set the defaults of its flags.
static const char *const environment[] = {"BENCHMARK_*", NULL};

struct gbench {
    struct contestant contestant;
    struct buffer executable, scratch;
    // The report goes to a file, since a benchmark may print what it likes.
    struct buffer report_path, report_flag;
    char min_time_flag[64];
};

static bool run_listing(const char *executable, const char *filter, double seconds,
                        struct process_result *result, struct failure *failure) {
    struct buffer flag = {0};
    buffer_printf(&flag, "--benchmark_filter=%s", filter);
    const char *argv[] = {executable, "--benchmark_list_tests=true", buffer_text(&flag), NULL};
    struct process_spec spec = {.argv = argv, .environment = environment, .output_limit = 1 << 24};
    *result = (struct process_result){0};
    bool ok = buffer_check(&flag, failure) &&
              process_run(&spec, &(struct process_limits){.seconds = seconds}, result, failure);
    buffer_free(&flag);
    if (ok && !process_succeeded(result)) {
        struct buffer why = {0};
        process_describe(result, &why);
        ok = fail_with(failure, OUTCOME_BAD_INPUT,
                       "%s does not list its benchmarks as Google Benchmark does: %s", executable,
                       buffer_text(&why));
        buffer_free(&why);
    }
    // It says this, and exits with 0.
    if (ok && strstr(buffer_text(&result->errors), "Could not compile benchmark re") != NULL) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT, "--filter: '%s' is not a regular expression",
                       filter);
    }
    return ok;
}

bool gbench_names_hold(const struct gbench_names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

// Adds the lines of a listing that are in neither `names` nor `unwanted`.
static bool add_listing(const char *executable, const char *filter, double seconds,
                        const struct gbench_names *unwanted, struct gbench_names *names,
                        struct failure *failure) {
    struct process_result result;
    bool ok = run_listing(executable, filter, seconds, &result, failure);
    char *rest = result.output.data;
    while (ok && rest != NULL) {
        const char *line = strsep(&rest, "\n");
        if (*line == '\0' || gbench_names_hold(unwanted, line) || gbench_names_hold(names, line)) {
            continue;
        }
        const char **items =
            array_grow(names->items, &names->capacity, names->count + 1, sizeof *items);
        names->items = items != NULL ? items : names->items;
        const char *name = arena_text(&names->arena, line);
        if (items == NULL || name == NULL) {
            ok = fail_out_of_memory(failure);
        } else {
            items[names->count++] = name;
        }
    }
    process_result_free(&result);
    return ok;
}

bool gbench_list(const char *executable, const char *filter, double time_limit_seconds,
                 struct gbench_names *names, struct failure *failure) {
    // What it prints when no benchmark matches is its own talk, such as a banner.
    struct gbench_names talk = {0};
    bool ok = add_listing(executable, "^$", time_limit_seconds, &talk, &talk, failure) &&
              add_listing(executable, filter == NULL ? "." : filter, time_limit_seconds, &talk,
                          names, failure);
    gbench_names_free(&talk);
    return ok;
}

void gbench_names_free(struct gbench_names *names) {
    free(names->items);
    arena_free(&names->arena);
    *names = (struct gbench_names){0};
}

bool gbench_suggests_threads(const char *name) {
    static const char *const marks[] = {"/threads:", "/real_time", "/process_time", "/manual_time"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (strstr(name, marks[i]) != NULL) {
            return true;
        }
    }
    return false;
}

// The filter is a POSIX extended expression, in which escaping any other character is an error.
static void write_exact_filter(const char *name, struct buffer *flag) {
    buffer_puts(flag, "--benchmark_filter=^");
    for (const char *character = name; *character != '\0'; character++) {
        if (strchr(".[\\()*+?{|^$", *character) != NULL) {
            buffer_putc(flag, '\\');
        }
        buffer_putc(flag, *character);
    }
    buffer_putc(flag, '$');
}

static void end_attempt(struct attempt *attempt, enum row_status status, const char *detail) {
    attempt->status = status;
    snprintf(attempt->detail, sizeof attempt->detail, "%s", detail);
}

static bool read_attempt(const struct gbench *gbench, struct attempt *attempt,
                         struct failure *failure) {
    const char *path = buffer_text(&gbench->report_path);
    struct stat facts;
    if (stat(path, &facts) != 0 || facts.st_size == 0) {
        end_attempt(attempt, ROW_SKIPPED, "the executable reported nothing under this name");
        return true;
    }
    struct report report = {0};
    struct failure unreadable = {0};
    bool ok = true;
    if (report_read_file(&report, path, &unreadable) && report.count > 0) {
        // No filter can tell apart benchmarks that share a name, so they count as one.
        attempt->wall_ns = 0;
        for (const struct row *row = report.rows; row < report.rows + report.count; row++) {
            attempt->wall_ns += row->median_ns;
            if (!row_is_measured(row)) {
                end_attempt(attempt, row->status, row->detail);
            }
        }
    } else {
        ok = fail_with(failure, OUTCOME_CANNOT, "cannot read the report of %s: %s",
                       buffer_text(&gbench->executable), unreadable.message);
    }
    report_free(&report);
    return ok;
}

static bool gbench_sample(struct contestant *self, const struct entry *entry,
                          const struct limits *limits, uint64_t passes, struct attempt *attempt,
                          struct failure *failure) {
    char repetitions[48];
    snprintf(repetitions, sizeof repetitions, "--benchmark_repetitions=%d",
             passes < MAX_REPETITIONS ? (int)passes : MAX_REPETITIONS);
    const struct gbench *gbench = (const struct gbench *)self;
    *attempt = attempt_blank();
    struct buffer filter = {0};
    write_exact_filter(entry->variant, &filter);
    const char *argv[] = {buffer_text(&gbench->executable),
                          buffer_text(&filter),
                          gbench->min_time_flag,
                          repetitions,
                          buffer_text(&gbench->report_flag),
                          "--benchmark_out_format=json",
                          NULL};
    struct process_spec spec = {.argv = argv, .environment = environment};
    struct process_limits process_limits = {limits->seconds, limits->memory_bytes};
    struct process_result result = {0};
    unlink(buffer_text(&gbench->report_path));
    bool ok =
        buffer_check(&filter, failure) && process_run(&spec, &process_limits, &result, failure);
    if (ok && process_succeeded(&result)) {
        ok = read_attempt(gbench, attempt, failure);
        attempt->cpu_ns = attempt->wall_ns * result.cpu_ns / result.wall_ns;
    } else if (ok) {
        struct buffer why = {0};
        process_describe(&result, &why);
        end_attempt(attempt, result.end == PROCESS_TIMED_OUT ? ROW_TIMEOUT : ROW_CRASHED,
                    buffer_text(&why));
        buffer_free(&why);
    }
    process_result_free(&result);
    buffer_free(&filter);
    return ok;
}

static bool gbench_answers(struct contestant *self, const struct entry *entry,
                           const struct limits *limits, uint64_t *answers, struct attempt *attempt,
                           struct failure *failure) {
    (void)answers;
    return gbench_sample(self, entry, limits, 1, attempt, failure);
}

// No process lives between attempts, so there is nothing to open, load or close.
static bool gbench_open(struct contestant *self, struct failure *failure) {
    (void)self;
    (void)failure;
    return true;
}

static bool gbench_load(struct contestant *self, const struct batch *batch,
                        struct failure *failure) {
    (void)batch;
    return gbench_open(self, failure);
}

static void gbench_close(struct contestant *self) {
    (void)self;
}

static void gbench_destroy(struct contestant *self) {
    struct gbench *gbench = (struct gbench *)self;
    if (gbench->scratch.length > 0) {
        folder_remove(buffer_text(&gbench->scratch));
    }
    buffer_free(&gbench->executable);
    buffer_free(&gbench->scratch);
    buffer_free(&gbench->report_path);
    buffer_free(&gbench->report_flag);
    free(gbench);
}

static const struct contestant_type gbench_type = {.open = gbench_open,
                                                   .load = gbench_load,
                                                   .answers = gbench_answers,
                                                   .sample = gbench_sample,
                                                   .close = gbench_close,
                                                   .destroy = gbench_destroy};

bool gbench_create(const char *executable, double min_time_seconds, struct contestant **contestant,
                   struct failure *failure) {
    struct gbench *gbench = calloc(1, sizeof *gbench);
    if (gbench == NULL) {
        return fail_out_of_memory(failure);
    }
    gbench->contestant = (struct contestant){&gbench_type, KIND_KERNEL};
    // Without a suffix: 1.7 rejects one, and later versions only warn of its absence.
    snprintf(gbench->min_time_flag, sizeof gbench->min_time_flag, "--benchmark_min_time=%.9f",
             min_time_seconds / MAX_REPETITIONS);
    bool ok = folder_create_scratch(&gbench->scratch, failure);
    buffer_puts(&gbench->executable, executable);
    buffer_printf(&gbench->report_path, "%s/report.json", buffer_text(&gbench->scratch));
    buffer_printf(&gbench->report_flag, "--benchmark_out=%s", buffer_text(&gbench->report_path));
    if (!ok || !buffer_check(&gbench->executable, failure) ||
        !buffer_check(&gbench->report_path, failure) ||
        !buffer_check(&gbench->report_flag, failure)) {
        gbench_destroy(&gbench->contestant);
        return false;
    }
    *contestant = &gbench->contestant;
    return true;
}
