// What the user asked for, as the engine takes it. All pointers are borrowed.
#pragma once

#include "bench/base/observer.h"
#include "bench/contestants/contestant.h"

// An empty list means the default.
struct name_list {
    const char **items;
    size_t count;
};

// The list's owner frees `items`.
void name_list_add(struct name_list *list, const char *name);
bool name_list_has(const struct name_list *list, const char *name);

struct count_list {
    uint64_t *items;
    size_t count;
};

// Inclusive.
struct count_span {
    uint64_t least, most;
};

struct real_list {
    double *items;
    size_t count;
};

// For the commands of a race.
struct parameter_list {
    struct parameter {
        const char *name, *placeholder; // "level", "{level}"
        struct name_list values;        // at least 1
    } * items;
    size_t count;
};

struct workload_request {
    const struct problem *problem; // NULL for all
    const char *problem_file;      // a user's, until it has been loaded as `problem`
    struct count_list n, m;
    struct name_list shapes;
    struct real_list densities;
    uint64_t batch; // 0 for the default
    uint64_t seed;
    struct name_list inputs;
    struct read_options reading;
};

enum case_limits { LIMITS_DEFAULT, LIMITS_JUDGE, LIMITS_FULL };

bool keeps_to_judge(enum case_limits limits, const struct contestant_spec *contestant);

enum { DEFAULT_TIME_LIMIT_SECONDS = 10 };

// The name of the row that stands beside the user's programs. `problem` is NULL for all.
const char *reference_program_name(const struct problem *problem);

// Which contestants run, and how they are measured.
struct selection {
    struct name_list variants; // names or globs
    struct name_list isas;     // "auto", "all" or names
    struct count_list threads;
    bool peers;
    struct contestant_spec *contestants; // the user's own
    size_t contestant_count;
    struct contestant_spec defaults; // the compiler and flags of those that have none
    struct parameter_list parameters;
    enum case_limits case_limits;
    struct limits limits;
    enum metric metric;
    uint64_t repetitions;                                       // 0 for the default
    double min_time_seconds, budget_seconds, precision_percent; // NAN for the default
    const char *baseline;                                       // or NULL
    bool explain;
};

static inline bool selection_compiles(const struct selection *selection) {
    const struct contestant_spec *spec = &selection->defaults;
    return spec->compiler != NULL || spec->flags != NULL || spec->link_flags != NULL;
}

// Part `index`, from 1, of `count`. {0} is the whole.
struct shard {
    uint64_t index, count;
};

// Whether the piece of work at `index`, from 0, falls to this shard.
bool shard_holds(struct shard shard, uint64_t index);

// What `run`, `check` and `gate` are all given.
struct request {
    const struct workload_request *workload;
    const struct selection *selection;
    struct shard shard;
    const struct observer *observer; // or NULL
};
