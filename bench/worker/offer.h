// What a worker can run, and the facts of its build. It may be another build than this one.
#pragma once

#include "bench/base/failure.h"
#include "kernels/isa.h"

#include <jansson.h>
#include <stddef.h>

enum { OFFER_NAME_SIZE = 64, OFFER_FACT_SIZE = 160 };

// A plugin's or a peer's worker offers only that: one variant for each problem that it solves.
struct offered_variant {
    char problem[OFFER_NAME_SIZE], name[OFFER_NAME_SIZE];
    bool vector, threaded; // as in kr_variant
    // Whether the worker can run it on each instruction set. Under Valgrind, fewer are true.
    bool runs[KR_ISA_COUNT];
};

// Starts as {0}. Each problem's variants are in the order of its table.
struct offer {
    struct offered_variant *variants;
    size_t count, capacity;
    char compiler[OFFER_FACT_SIZE], build_type[OFFER_FACT_SIZE], commit[OFFER_FACT_SIZE];
};

// The variant that a plugin is offered as, and the read floor's name as an entry.
#define PLUGIN_VARIANT "plugin"
#define READ_FLOOR_VARIANT "read-floor"

// The built-in variants of this process.
bool offer_of_this_build(struct offer *offer, struct failure *failure);
bool offer_add(struct offer *offer, const struct offered_variant *variant, struct failure *failure);
// Adds a plugin's or a peer's variant, for which bench chooses no instruction set.
bool offer_add_outsider(struct offer *offer, const char *problem, const char *name, bool threaded,
                        struct failure *failure);
// A NULL `name` finds the problem's first variant. NULL if there is none.
const struct offered_variant *offer_find(const struct offer *offer, const char *problem,
                                         const char *name);
kr_isa offer_best_isa(const struct offered_variant *variant);
void offer_free(struct offer *offer);

// The fields of the reply to `hello`. NULL for lack of memory.
json_t *offer_to_message(const struct offer *offer);
bool offer_from_message(const json_t *message, struct offer *offer, struct failure *failure);
