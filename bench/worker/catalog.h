// What a contestant can run, and the facts of its build. It may be another build than this one.
#pragma once

#include "bench/base/failure.h"
#include "bench/base/memory.h"
#include "bench/problems/problem.h"
#include "kernels/isa.h"

#include <jansson.h>

// The variant that a plugin is listed as, and the read floor's name as an entry.
#define PLUGIN_VARIANT "plugin"
#define READ_FLOOR_VARIANT "read-floor"
// The problem of a plugin that defines kr_user_solve.
#define ANY_USER_PROBLEM ""

struct catalog_item {
    const char *problem; // NULL for any
    const char *name;
    const char *method; // as in kr_variant; "" if it is not known
    bool vector, threaded;
    bool fastest;     // the one that the library runs
    bool closed_form; // it needs no table that grows with the case
    // Whether it runs on each instruction set. Under Valgrind, fewer are true.
    bool runs[KR_ISA_COUNT];
};

// Starts as {0}. Each problem's variants are in order, from the plainest, which is the reference.
struct catalog {
    struct catalog_item *items;
    size_t count, capacity;
    char compiler[160], flags[1024], build_type[160];
    size_t placements; // at how many addresses a build has its kernels, or 0
    // If it defines a user's problem: as the worker describes it, and as bench holds it.
    json_t *description;
    const struct problem *problem;
    struct arena *arena;
};

// The built-in variants of this process.
void catalog_of_this_build(struct catalog *catalog);
// Adds a variant for which bench chooses no instruction set. The texts are copied.
void catalog_add(struct catalog *catalog, const char *problem, const char *name, bool threaded);

// A NULL `problem` stands for all.
bool catalog_item_solves(const struct catalog_item *item, const char *problem);
// A NULL `name` finds the problem's first variant. NULL if there is none.
const struct catalog_item *catalog_find(const struct catalog *catalog, const char *problem,
                                        const char *name);
kr_isa catalog_best_isa(const struct catalog_item *item);
void catalog_free(struct catalog *catalog);

// The reply to `hello`.
json_t *catalog_to_message(const struct catalog *catalog);
void catalog_from_message(const json_t *message, struct catalog *catalog);

// What a built-in variant's own bounds say of a batch, without running it.

// At most this many cases are looked at.
enum { COSTED_CASES = 4096 };

struct costs {
    double work;    // proportional to the time of a pass
    double memory;  // the most that one case can take; infinite if it cannot be held at all
    size_t largest; // the case with the most work
};

struct costs costs_of(const kr_variant *variant, const struct batch *batch, int threads);

// The `index`th of `count` cases that are spread evenly over a batch of `cases`. An uneven offset
// within each stretch avoids following a period in the cases.
static inline size_t spread_case(size_t index, size_t count, size_t cases) {
    size_t stretch = cases / count;
    return index * stretch + index * 7 % stretch;
}
