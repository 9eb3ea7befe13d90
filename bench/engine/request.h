// What the user asked for, as the engine takes it. All pointers are borrowed.
#pragma once

#include "bench/base/observer.h"
#include "bench/contestants/guest.h"
#include "bench/problems/problem.h"
#include "bench/results/report.h"

// An empty list means the default.
struct name_list {
    const char **items;
    size_t count;
};

// The list's owner frees `items`.
bool name_list_add(struct name_list *list, const char *name, struct failure *failure);

struct count_list {
    uint64_t *items;
    size_t count;
};

struct real_list {
    double *items;
    size_t count;
};

struct workload_request {
    const struct problem *problem; // NULL for all
    struct count_list n, m;
    struct name_list shapes;
    struct real_list densities;
    uint64_t batch; // 0 for the default
    uint64_t seed;
    struct name_list inputs;
    struct read_options reading;
};

enum case_limits { LIMITS_DEFAULT, LIMITS_JUDGE, LIMITS_FULL };

bool keeps_to_judge(enum case_limits limits, bool is_command);

enum { DEFAULT_TIME_LIMIT_SECONDS = 10 };

struct selection {
    struct name_list variants; // names or globs
    struct name_list isas;     // "auto", "all" or names
    struct count_list threads;
    uint64_t repetitions;    // 0 for the default
    double min_time_seconds; // NAN for the default
    double time_limit_seconds;
    uint64_t memory_limit_bytes;
    enum metric metric;
    bool peers;
    struct guest *guests;
    size_t guest_count;
    enum case_limits case_limits;
};

// Part `index`, from 1, of `count`.
struct shard {
    uint64_t index, count;
};
