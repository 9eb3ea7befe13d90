// Google Benchmark 1.7 to 1.9 writes an entry for each repetition and each aggregate, in any order.
#include "bench/formats/readers.h"

#include "bench/base/array.h"
#include "bench/base/buffer.h"
#include "bench/formats/number.h"
#include "bench/stats/median.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// "" if it is missing.
static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

static const char *name_of(const json_t *entry) {
    return text_of(entry, text_of(entry, "run_name")[0] != '\0' ? "run_name" : "name");
}

static bool is_aggregate(const json_t *entry, const char *name) {
    return strcmp(text_of(entry, "aggregate_name"), name) == 0;
}

static bool is_repetition(const json_t *entry) {
    return strcmp(text_of(entry, "run_type"), "aggregate") != 0;
}

// 0 for an unknown unit.
static double nanoseconds_per_unit(const json_t *entry) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(text_of(entry, "time_unit"), units[i]) == 0) {
            return pow(1000, (double)i);
        }
    }
    return 0;
}

// NAN if it is no time.
static double nanoseconds_of(const json_t *entry, const char *key) {
    const json_t *value = json_object_get(entry, key);
    double time = json_number_value(value) * nanoseconds_per_unit(entry);
    return json_is_number(value) && number_check_range(&time) == NULL ? time : NAN;
}

// The array under `key`, made if need be; NULL if memory runs out.
static json_t *list_at(json_t *object, const char *key) {
    json_t *list = json_object_get(object, key);
    if (list == NULL && json_object_set_new(object, key, json_array()) == 0) {
        list = json_object_get(object, key);
    }
    return list;
}

// Two benchmarks may be registered under one name. The second becomes "name#2".
static json_t *entries_of_benchmark(json_t *benchmarks, const json_t *entry) {
    static const char *const indices[] = {"family_index", "per_family_instance_index"};
    enum { MAX_NAMESAKES = 100 };
    struct buffer key = {0};
    buffer_puts(&key, name_of(entry));
    json_t *list = NULL;
    for (int namesake = 2; namesake <= MAX_NAMESAKES; namesake++) {
        list = key.failed ? NULL : list_at(benchmarks, buffer_text(&key));
        const json_t *first = json_array_get(list, 0);
        bool same = true;
        for (size_t i = 0; first != NULL && i < COUNT_OF(indices); i++) {
            same &= json_number_value(json_object_get(first, indices[i])) ==
                    json_number_value(json_object_get(entry, indices[i]));
        }
        if (same) {
            break;
        }
        buffer_truncate(&key, strlen(name_of(entry)));
        buffer_printf(&key, "#%d", namesake);
    }
    buffer_free(&key);
    return list;
}

static bool gather(const char *file, const json_t *entries, json_t *benchmarks,
                   struct failure *failure) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (!is_repetition(entry) && !is_aggregate(entry, "median") &&
            !is_aggregate(entry, "mean")) {
            continue; // deviations and complexity fits are not times
        }
        if (name_of(entry)[0] == '\0') {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s: benchmarks[%zu] has no name", file,
                             i);
        }
        if (nanoseconds_per_unit(entry) == 0) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "%s: benchmarks[%zu] has time_unit \"%.20s\", not ns, us, ms or s",
                             file, i, text_of(entry, "time_unit"));
        }
        if (json_array_append(entries_of_benchmark(benchmarks, entry), entry) != 0) {
            return fail_out_of_memory(failure);
        }
    }
    return true;
}

static void take_status(const json_t *entry, struct row *row) {
    if (json_is_true(json_object_get(entry, "error_occurred"))) {
        row->status = ROW_CRASHED;
        row->detail = text_of(entry, "error_message");
    } else if (json_is_true(json_object_get(entry, "skipped")) && row->status != ROW_CRASHED) {
        row->status = ROW_SKIPPED;
        row->detail = text_of(entry, "skip_message");
    }
}

// `times` has room for twice the entries. Aggregates serve only where repetitions were left out.
static bool take_times(const json_t *entries, double *times, struct row *row,
                       struct failure *failure) {
    double *cpu_times = times + json_array_size(entries);
    size_t count = 0;
    size_t cpu_count = 0;
    const json_t *aggregate = NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (is_repetition(entry)) {
            times[count] = nanoseconds_of(entry, "real_time");
            count += isnan(times[count]) ? 0 : 1;
            cpu_times[cpu_count] = nanoseconds_of(entry, "cpu_time");
            cpu_count += isnan(cpu_times[cpu_count]) ? 0 : 1;
        } else if (aggregate == NULL || is_aggregate(entry, "median")) {
            aggregate = entry;
        }
    }
    if (count > 0) {
        row->cpu_ns = median_in_place(cpu_times, cpu_count);
        return row_set_samples(row, times, count, 0, failure);
    }
    row->median_ns = nanoseconds_of(aggregate, "real_time");
    if (isnan(row->median_ns)) {
        row->status = ROW_SKIPPED;
        row->detail = "the benchmark reported no usable real_time";
    } else {
        row->cpu_ns = nanoseconds_of(aggregate, "cpu_time");
    }
    return true;
}

static bool add_benchmark(struct report *report, struct row row, const json_t *entries,
                          struct failure *failure) {
    double threads = json_number_value(json_object_get(json_array_get(entries, 0), "threads"));
    row.threads = threads >= 1 && threads <= INT32_MAX ? (int64_t)threads : 1;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        take_status(json_array_get(entries, i), &row);
    }
    double *times = calloc(json_array_size(entries) + 1, 2 * sizeof *times);
    if (times == NULL) {
        return fail_out_of_memory(failure);
    }
    bool added = (!row_is_measured(&row) || take_times(entries, times, &row, failure)) &&
                 report_add(report, &row, failure);
    free(times);
    return added;
}

// The file does not name the CPU, and its clock rate varies from run to run.
static struct row row_of_context(const json_t *context, struct buffer *machine) {
    const json_t *cpus = json_object_get(context, "num_cpus");
    buffer_puts(machine, text_of(context, "host_name"));
    if (json_is_number(cpus)) {
        buffer_printf(machine, "%s%g CPUs", machine->length > 0 ? ", " : "",
                      json_number_value(cpus));
    }
    struct row row = row_blank();
    row.status = ROW_UNVERIFIED;
    row.cpu = buffer_text(machine);
    row.build_type = text_of(context, "library_build_type");
    row.timestamp = text_of(context, "date");
    row.command = text_of(context, "executable");
    return row;
}

bool read_gbench(struct report *report, const char *name, const json_t *root,
                 struct failure *failure) {
    const json_t *entries = json_object_get(root, "benchmarks");
    if (!json_is_array(entries)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s: this JSON is not Google Benchmark's: it has no \"benchmarks\" list",
                         name);
    }
    struct buffer machine = {0};
    struct row row = row_of_context(json_object_get(root, "context"), &machine);
    json_t *benchmarks = json_object();
    bool read = buffer_check(&machine, failure) && gather(name, entries, benchmarks, failure);
    for (void *at = json_object_iter(benchmarks); read && at != NULL;
         at = json_object_iter_next(benchmarks, at)) {
        row.variant = json_object_iter_key(at);
        read = add_benchmark(report, row, json_object_iter_value(at), failure);
    }
    json_decref(benchmarks);
    buffer_free(&machine);
    return read;
}
