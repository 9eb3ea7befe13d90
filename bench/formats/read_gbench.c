// Google Benchmark writes an entry for each repetition and each aggregate, in any order.
#include "bench/formats/readers.h"

#include "bench/formats/gbench_entries.h"
#include "bench/results/gbench_name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char NO_TIME[] = "the benchmark reported no usable real_time";

// NAN if it is no time.
static double nanoseconds_of(const json_t *entry, const char *key) {
    const json_t *value = json_object_get(entry, key);
    double time = json_number_value(value) * gbench_nanoseconds_per_unit(entry);
    return json_is_number(value) && number_check_range(&time) == NULL ? time : NAN;
}

static void take_status(const json_t *entry, struct row *row) {
    if (json_is_true(json_object_get(entry, "error_occurred"))) {
        row->status = ROW_CRASHED;
        row->detail = json_text_of(entry, "error_message");
    } else if (json_is_true(json_object_get(entry, "skipped")) && row->status != ROW_CRASHED) {
        row->status = ROW_SKIPPED;
        row->detail = json_text_of(entry, "skip_message");
    }
}

// `times` has room for every entry. Aggregates serve only where repetitions were left out.
static void take_times(const json_t *entries, double *times, struct row *row) {
    size_t count = 0;
    size_t cpu_count = 0;
    double cpu_total = 0;
    const json_t *mean = NULL;
    const json_t *median = NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *statistic = json_text_of(entry, "aggregate_name");
        if (!gbench_is_aggregate(entry)) {
            times[count] = nanoseconds_of(entry, "real_time");
            count += isnan(times[count]) ? 0 : 1;
            double cpu_time = nanoseconds_of(entry, "cpu_time");
            cpu_total += isnan(cpu_time) ? 0 : cpu_time;
            cpu_count += isnan(cpu_time) ? 0 : 1;
        } else if (strcmp(json_text_of(entry, "aggregate_unit"), "percentage") != 0) {
            mean = strcmp(statistic, "mean") == 0 ? entry : mean;
            median = strcmp(statistic, "median") == 0 ? entry : median;
        }
    }
    if (count > 0) {
        row_set_samples(row, times, count, 0);
        row->cpu_ns = cpu_count > 0 ? cpu_total / (double)cpu_count : NAN;
        return;
    }
    row->mean_ns = nanoseconds_of(mean, "real_time");
    row->median_ns = nanoseconds_of(median != NULL ? median : mean, "real_time");
    if (isnan(row_cost(row, METRIC_TIME))) {
        row->status = ROW_SKIPPED;
        row->detail = NO_TIME;
    } else {
        row->cpu_ns = nanoseconds_of(mean != NULL ? mean : median, "cpu_time");
    }
}

// Old versions give the threads in the name alone.
static int64_t threads_of(const json_t *entry, const char *name) {
    const json_t *given = json_object_get(entry, "threads");
    const char *named = strstr(name, "/threads:");
    double threads = given != NULL || named == NULL ? json_number_value(given)
                                                    : strtod(strchr(named, ':') + 1, NULL);
    return threads >= 1 && threads <= INT32_MAX ? (int64_t)threads : 1;
}

// A threaded time means something else in another version, so such a row records it.
static bool add_row(struct report *report, struct row row, const json_t *context,
                    struct failure *failure) {
    const char *extras[MAX_EXTRA_COLUMNS] = {0};
    if (row.threads > 1 && context != NULL) {
        size_t index = 0;
        if (!report_extra_column(report, GBENCH_VERSION_COLUMN, &index, failure)) {
            return false;
        }
        const char *version = json_text_of(context, "library_version");
        extras[index] = version[0] != '\0' ? version : GBENCH_UNSTATED_VERSION;
        row.extras = extras;
        row.extra_count = index + 1;
    }
    report_add(report, &row);
    return true;
}

static void take_entries(const json_t *entries, double *times, struct row *row) {
    row->threads = threads_of(json_array_get(entries, 0), row->variant);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        take_status(json_array_get(entries, i), row);
    }
    if (row_is_measured(row)) {
        take_times(entries, times, row);
    }
}

// The file does not name the CPU, and its clock rate varies from run to run.
static struct row row_of_context(const json_t *context, struct buffer *machine) {
    const json_t *cpus = json_object_get(context, "num_cpus");
    buffer_puts(machine, json_text_of(context, "host_name"));
    if (json_is_number(cpus)) {
        buffer_printf(machine, "%s%g CPUs", machine->length > 0 ? ", " : "",
                      json_number_value(cpus));
    }
    struct row row = row_blank();
    row.status = ROW_UNVERIFIED;
    row.cpu = buffer_text(machine);
    row.build_type = json_text_of(context, "library_build_type");
    row.timestamp = json_text_of(context, "date");
    row.command = json_text_of(context, "executable");
    return row;
}

bool read_gbench(struct report *report, const char *name, const json_t *root,
                 struct failure *failure) {
    json_t *entries = json_object_get(root, "benchmarks");
    if (!json_is_array(entries)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s: this JSON is not Google Benchmark's: it has no \"benchmarks\" list",
                         name);
    }
    const json_t *context = json_object_get(root, "context");
    struct buffer machine = {0};
    struct row common = row_of_context(context, &machine);
    double *times = calloc(json_array_size(entries) + 1, 2 * sizeof *times);
    json_t *benchmarks = json_object();
    bool read = times != NULL && benchmarks != NULL && !machine.failed;
    read = read ? gbench_group_entries(name, entries, benchmarks, failure)
                : fail_out_of_memory(failure);
    bool says_something = json_array_size(entries) == 0;
    for (void *at = json_object_iter(benchmarks); read && times != NULL && at != NULL;
         at = json_object_iter_next(benchmarks, at)) {
        struct row row = common;
        row.variant = json_object_iter_key(at);
        take_entries(json_object_iter_value(at), times, &row);
        read = add_row(report, row, context, failure);
        says_something |= row.detail != NO_TIME;
    }
    json_decref(benchmarks);
    free(times);
    buffer_free(&machine);
    return read && (says_something ||
                    fail_with(failure, OUTCOME_BAD_INPUT,
                              "%s: the file holds no times: no benchmark has a repetition, a mean "
                              "or a median with a real_time",
                              name));
}
