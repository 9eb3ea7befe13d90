// Google Benchmark's JSON, of any version. It has an entry for each repetition and each aggregate,
// in any order.
#include "bench/formats/internal.h"

#include "bench/formats/json_text.h"
#include "bench/results/gbench_name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const char NO_TIME[] = "the benchmark reported no usable real_time";

static bool has(const json_t *entry, const char *key) {
    return json_object_get(entry, key) != NULL;
}

static bool holds(const json_t *entry, const char *key, const char *text) {
    return strcmp(json_text_of(entry, key), text) == 0;
}

static bool is_aggregate(const json_t *entry) {
    return holds(entry, "run_type", "aggregate");
}

// 0 for an unknown unit. The oldest versions have only nanoseconds, and do not say so.
static double nanoseconds_per_unit(const json_t *entry) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (holds(entry, "time_unit", units[i])) {
            return pow(1000, (double)i);
        }
    }
    return has(entry, "time_unit") ? 0 : 1;
}

static const char *name_of(const json_t *entry) {
    return json_text_of(entry, json_text_of(entry, "run_name")[0] != '\0' ? "run_name" : "name");
}

// The array under `key`, made if need be.
static json_t *list_at(json_t *object, const char *key) {
    if (!has(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    return json_object_get(object, key);
}

struct entry_index {
    json_t *by_name;    // the entries under each `name`
    json_t *namesakes;  // the benchmarks under each name, each a list of entries
    json_t *benchmarks; // those lists under names that differ
    struct arena *keys;
};

// The entries whose name is the first `length` bytes of `name`, and then `suffix`.
static const json_t *named(struct entry_index *index, const char *name, size_t length,
                           const char *suffix) {
    return json_object_get(index->by_name,
                           arena_printf(&index->keys, "%.*s%s", (int)length, name, suffix));
}

// Before 1.5 only the name marks an aggregate, yet a benchmark may well be called BM_running_mean.
// So the benchmark before the underscore must have been repeated, and this one must not.
static bool is_statistic_of(struct entry_index *index, const json_t *entry, size_t length) {
    const char *name = name_of(entry);
    if (is_aggregate(entry)) {
        return strchr(name + length + 1, '_') == NULL;
    }
    if (has(entry, "error_occurred") || named(index, name, strlen(name), "_mean") != NULL) {
        return false;
    }
    const json_t *mean = json_array_get(named(index, name, length, "_mean"), 0);
    const json_t *deviation = json_array_get(named(index, name, length, "_stddev"), 0);
    if (json_array_size(named(index, name, length, "")) > 1) {
        return mean != NULL || strcmp(name + length, "_stddev") == 0 ||
               strcmp(name + length, "_median") == 0;
    }
    double iterations = json_number_of(deviation, "iterations");
    return mean != NULL && deviation != NULL &&
           (iterations == 0 || iterations == json_number_of(mean, "iterations"));
}

// Gives an aggregate of an old version the members that mark one in new versions.
static void mark_old_aggregate(struct entry_index *index, json_t *entry) {
    enum { LONGEST_STATISTIC = 64 };
    if (has(entry, "run_name") || holds(entry, "run_type", "iteration")) {
        return;
    }
    const char *name = name_of(entry);
    size_t end = strlen(name);
    for (size_t length = end; length > 0 && end - length < LONGEST_STATISTIC; length--) {
        if (name[length] == '_' && is_statistic_of(index, entry, length)) {
            json_object_update_new(entry,
                                   json_pack("{ss% ss ss}", "run_name", name, length, "run_type",
                                             "aggregate", "aggregate_name", name + length + 1));
            return;
        }
    }
}

static int order_registered(const json_t *first, const json_t *second) {
    const char *family = "family_index", *instance = "per_family_instance_index";
    double gap = json_number_of(first, family) - json_number_of(second, family);
    gap = gap != 0 ? gap : json_number_of(first, instance) - json_number_of(second, instance);
    return (gap > 0) - (gap < 0);
}

static int order_indices(const void *first, const void *second, void *entries) {
    size_t a = *(const size_t *)first;
    size_t b = *(const size_t *)second;
    int order = order_registered(json_array_get(entries, a), json_array_get(entries, b));
    return order != 0 ? order : (a > b) - (a < b);
}

// Versions without the indices never interleave, so there a namesake shows by starting afresh.
static bool starts_namesake(const json_t *entry, const json_t *previous) {
    if (order_registered(entry, previous) != 0) {
        return true;
    }
    if (has(entry, "family_index")) {
        return false;
    }
    if (is_aggregate(entry)) {
        return is_aggregate(previous) && holds(entry, "aggregate_name", "mean") &&
               !holds(previous, "aggregate_name", "median");
    }
    return is_aggregate(previous) ||
           (has(entry, "repetition_index") && json_number_of(entry, "repetition_index") == 0);
}

static void add_entry(struct entry_index *index, json_t *entry) {
    const char *name = name_of(entry);
    json_t *namesakes = list_at(index->namesakes, name);
    size_t count = json_array_size(namesakes);
    json_t *list = count > 0 ? json_array_get(namesakes, count - 1) : NULL;
    if (list == NULL || starts_namesake(entry, json_array_get(list, json_array_size(list) - 1))) {
        const char *key = name;
        while (has(index->benchmarks, key)) {
            count = MAX(count + 1, 2);
            key = arena_printf(&index->keys, "%s#%zu", name, count);
        }
        list = list_at(index->benchmarks, key);
        json_array_append(namesakes, list);
    }
    json_array_append(list, entry);
}

static bool is_complexity_fit(const json_t *entry) {
    return holds(entry, "aggregate_name", "BigO") || holds(entry, "aggregate_name", "RMS") ||
           (!has(entry, "real_time") && (has(entry, "big_o") || has(entry, "rms")));
}

// An object with a list of entries for each benchmark, in the order in which they were registered.
// A second benchmark of one name is "name#2".
static json_t *entries_by_benchmark(json_t *entries) {
    size_t count = json_array_size(entries);
    json_auto_t *by_name = json_object(), *namesakes = json_object();
    struct entry_index index = {by_name, namesakes, json_object(), NULL};
    size_t *order = xcalloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        json_t *entry = json_array_get(entries, i);
        json_array_append(list_at(index.by_name, json_text_of(entry, "name")), entry);
        order[i] = i;
    }
    qsort_r(order, count, sizeof *order, order_indices, entries);
    for (size_t i = 0; i < count; i++) {
        json_t *entry = json_array_get(entries, order[i]);
        if (!is_complexity_fit(entry)) {
            mark_old_aggregate(&index, entry);
            add_entry(&index, entry);
            arena_free(&index.keys);
        }
    }
    free(order);
    return index.benchmarks;
}

// NAN if it is no time.
static double nanoseconds_of(const json_t *entry, const char *key) {
    const json_t *value = json_object_get(entry, key);
    double time = json_number_value(value) * nanoseconds_per_unit(entry);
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

// Aggregates serve only where repetitions were left out.
static void take_times(const json_t *entries, struct arena **arena, struct row *row) {
    double *times = arena_allocate(arena, json_array_size(entries), sizeof *times);
    size_t count = 0;
    size_t cpu_count = 0;
    double cpu_total = 0;
    const json_t *mean = NULL;
    const json_t *median = NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (!is_aggregate(entry)) {
            times[count] = nanoseconds_of(entry, "real_time");
            count += isnan(times[count]) ? 0 : 1;
            double cpu_time = nanoseconds_of(entry, "cpu_time");
            cpu_total += isnan(cpu_time) ? 0 : cpu_time;
            cpu_count += isnan(cpu_time) ? 0 : 1;
        } else if (!holds(entry, "aggregate_unit", "percentage")) {
            mean = holds(entry, "aggregate_name", "mean") ? entry : mean;
            median = holds(entry, "aggregate_name", "median") ? entry : median;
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

// The file does not name the CPU, and its clock rate varies from run to run.
static void take_context(const json_t *context, struct arena **arena, struct row *row) {
    row->cpu = json_text_of(context, "host_name");
    if (json_is_number(json_object_get(context, "num_cpus"))) {
        row->cpu = arena_printf(arena, "%s%s%g CPUs", row->cpu, row->cpu[0] != '\0' ? ", " : "",
                                json_number_of(context, "num_cpus"));
    }
    row->build_type = json_text_of(context, "library_build_type");
    row->timestamp = json_text_of(context, "date");
    row->command = json_text_of(context, "executable");
}

static bool read_benchmark(struct row_reader *reader, const char *name, const json_t *entries,
                           const json_t *context) {
    reader_begin_row(reader);
    struct row *row = &reader->current.change.row;
    take_context(context, &reader->cells, row);
    row->variant = name;
    row->threads = threads_of(json_array_get(entries, 0), name);
    row->status = ROW_UNVERIFIED;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        take_status(json_array_get(entries, i), row);
    }
    if (row_is_measured(row)) {
        take_times(entries, &reader->cells, row);
    }
    // A threaded time means something else in another version, so such a row records it.
    const char *version = json_text_of(context, "library_version");
    return (row->threads == 1 || context == NULL ||
            reader_set_cell(reader, schema_find(&reader->schema, GBENCH_VERSION_COLUMN),
                            *version != '\0' ? version : GBENCH_UNSTATED_VERSION)) &&
           reader_end_row(reader);
}

static bool check_entries(const struct row_reader *reader, const json_t *entries) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (name_of(entry)[0] == '\0') {
            return reader_refuse(reader, "benchmarks[%zu] has no name", i);
        }
        if (nanoseconds_per_unit(entry) == 0) {
            return reader_refuse(reader,
                                 "benchmarks[%zu] has time_unit \"%.20s\", not ns, us, ms or s", i,
                                 json_text_of(entry, "time_unit"));
        }
    }
    return json_is_array(entries) ||
           reader_refuse(reader,
                         "this JSON is not Google Benchmark's: it has no \"benchmarks\" list");
}

bool read_gbench(struct row_reader *reader, const json_t *root) {
    json_t *entries = json_object_get(root, "benchmarks");
    if (!check_entries(reader, entries)) {
        return false;
    }
    json_auto_t *benchmarks = entries_by_benchmark(entries);
    bool read = true;
    bool says_something = json_array_size(entries) == 0;
    for (void *at = json_object_iter(benchmarks); read && at != NULL;
         at = json_object_iter_next(benchmarks, at)) {
        read = read_benchmark(reader, json_object_iter_key(at), json_object_iter_value(at),
                              json_object_get(root, "context"));
        says_something |= reader->current.change.row.detail != NO_TIME;
    }
    return read && (says_something ||
                    reader_refuse(reader, "the file holds no times: no benchmark has a repetition, "
                                          "a mean or a median with a real_time"));
}
