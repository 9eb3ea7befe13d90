#include "bench/formats/gbench_entries.h"

#include "bench/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool gbench_is_aggregate(const json_t *entry) {
    return strcmp(json_text_of(entry, "run_type"), "aggregate") == 0;
}

// The oldest versions have only nanoseconds, and do not say so.
double gbench_nanoseconds_per_unit(const json_t *entry) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(json_text_of(entry, "time_unit"), units[i]) == 0) {
            return pow(1000, (double)i);
        }
    }
    return json_object_get(entry, "time_unit") == NULL ? 1 : 0;
}

static const char *name_of(const json_t *entry) {
    return json_text_of(entry, json_text_of(entry, "run_name")[0] != '\0' ? "run_name" : "name");
}

static double number_of(const json_t *entry, const char *key) {
    return json_number_value(json_object_get(entry, key));
}

// The array under `key`, made if need be; NULL if memory runs out.
static json_t *list_at(json_t *object, const char *key) {
    if (json_object_get(object, key) == NULL) {
        json_object_set_new(object, key, json_array());
    }
    return json_object_get(object, key);
}

struct grouping {
    json_t *by_name;   // the entries under each `name`
    json_t *namesakes; // the benchmarks under each name, each a list of entries
    struct buffer key;
};

// The entries whose name is the first `length` bytes of `name`, and then `suffix`.
static const json_t *named(struct grouping *grouping, const char *name, size_t length,
                           const char *suffix) {
    buffer_truncate(&grouping->key, 0);
    buffer_printf(&grouping->key, "%.*s%s", (int)length, name, suffix);
    return json_object_get(grouping->by_name, buffer_text(&grouping->key));
}

// Before 1.5 only the name marks an aggregate, yet a benchmark may well be called BM_running_mean.
// So the benchmark before the underscore must have been repeated, and this one must not.
static bool is_statistic_of(struct grouping *grouping, const json_t *entry, size_t length) {
    const char *name = name_of(entry);
    if (gbench_is_aggregate(entry)) {
        return strchr(name + length + 1, '_') == NULL;
    }
    if (json_object_get(entry, "error_occurred") != NULL ||
        named(grouping, name, strlen(name), "_mean") != NULL) {
        return false;
    }
    const json_t *mean = json_array_get(named(grouping, name, length, "_mean"), 0);
    const json_t *deviation = json_array_get(named(grouping, name, length, "_stddev"), 0);
    if (json_array_size(named(grouping, name, length, "")) > 1) {
        return mean != NULL || strcmp(name + length, "_stddev") == 0 ||
               strcmp(name + length, "_median") == 0;
    }
    double iterations = number_of(deviation, "iterations");
    return mean != NULL && deviation != NULL &&
           (iterations == 0 || iterations == number_of(mean, "iterations"));
}

// False if memory runs out.
static bool mark_old_aggregate(struct grouping *grouping, json_t *entry) {
    enum { LONGEST_STATISTIC = 64 };
    if (json_object_get(entry, "run_name") != NULL ||
        strcmp(json_text_of(entry, "run_type"), "iteration") == 0) {
        return true;
    }
    const char *name = name_of(entry);
    size_t end = strlen(name);
    for (size_t length = end; length > 0 && end - length < LONGEST_STATISTIC; length--) {
        if (name[length] == '_' && is_statistic_of(grouping, entry, length)) {
            return json_object_update_new(
                       entry, json_pack("{ss% ss ss}", "run_name", name, length, "run_type",
                                        "aggregate", "aggregate_name", name + length + 1)) == 0;
        }
    }
    return true;
}

static int order_registered(const json_t *first, const json_t *second) {
    static const char *const keys[] = {"family_index", "per_family_instance_index"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double difference = number_of(first, keys[i]) - number_of(second, keys[i]);
        if (difference != 0) {
            return difference > 0 ? 1 : -1;
        }
    }
    return 0;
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
    if (json_object_get(entry, "family_index") != NULL) {
        return false;
    }
    if (gbench_is_aggregate(entry)) {
        return gbench_is_aggregate(previous) &&
               strcmp(json_text_of(entry, "aggregate_name"), "mean") == 0 &&
               strcmp(json_text_of(previous, "aggregate_name"), "median") != 0;
    }
    return gbench_is_aggregate(previous) || (json_object_get(entry, "repetition_index") != NULL &&
                                             number_of(entry, "repetition_index") == 0);
}

// False if memory runs out.
static bool add_entry(struct grouping *grouping, json_t *entry, json_t *benchmarks) {
    const char *name = name_of(entry);
    json_t *namesakes = list_at(grouping->namesakes, name);
    size_t count = json_array_size(namesakes);
    json_t *list = count > 0 ? json_array_get(namesakes, count - 1) : NULL;
    if (list == NULL || starts_namesake(entry, json_array_get(list, json_array_size(list) - 1))) {
        struct buffer *key = &grouping->key;
        do {
            buffer_truncate(key, 0);
            buffer_puts(key, name);
            if (++count > 1) {
                buffer_printf(key, "#%zu", count);
            }
        } while (!key->failed && json_object_get(benchmarks, buffer_text(key)) != NULL);
        list = list_at(benchmarks, buffer_text(key));
        if (json_array_append(namesakes, list) != 0) {
            return false;
        }
    }
    return json_array_append(list, entry) == 0;
}

static bool is_complexity_fit(const json_t *entry) {
    const char *statistic = json_text_of(entry, "aggregate_name");
    return strcmp(statistic, "BigO") == 0 || strcmp(statistic, "RMS") == 0 ||
           (json_object_get(entry, "real_time") == NULL &&
            (json_object_get(entry, "big_o") != NULL || json_object_get(entry, "rms") != NULL));
}

static bool check_entries(const char *file, const json_t *entries, struct failure *failure) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (name_of(entry)[0] == '\0') {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s: benchmarks[%zu] has no name", file,
                             i);
        }
        if (gbench_nanoseconds_per_unit(entry) == 0) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "%s: benchmarks[%zu] has time_unit \"%.20s\", not ns, us, ms or s",
                             file, i, json_text_of(entry, "time_unit"));
        }
    }
    return true;
}

bool gbench_group_entries(const char *file, json_t *entries, json_t *benchmarks,
                          struct failure *failure) {
    if (!check_entries(file, entries, failure)) {
        return false;
    }
    size_t count = json_array_size(entries);
    struct grouping grouping = {.by_name = json_object(), .namesakes = json_object()};
    size_t *order = calloc(count + 1, sizeof *order);
    bool ok = order != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        json_t *entry = json_array_get(entries, i);
        ok = json_array_append(list_at(grouping.by_name, json_text_of(entry, "name")), entry) == 0;
        order[i] = i;
    }
    if (ok) {
        qsort_r(order, count, sizeof *order, order_indices, entries);
    }
    for (size_t i = 0; ok && i < count; i++) {
        json_t *entry = json_array_get(entries, order[i]);
        ok = is_complexity_fit(entry) ||
             (mark_old_aggregate(&grouping, entry) && add_entry(&grouping, entry, benchmarks));
    }
    ok &= !grouping.key.failed;
    free(order);
    buffer_free(&grouping.key);
    json_decref(grouping.namesakes);
    json_decref(grouping.by_name);
    return ok || fail_out_of_memory(failure);
}
