// Which kernels a selection names.
#include "bench/base/array.h"
#include "bench/engine/plan.h"
#include "bench/os/machine.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool is_selected(const struct name_list *globs, const char *name) {
    for (size_t i = 0; i < globs->count; i++) {
        if (fnmatch(globs->items[i], name, 0) == 0) {
            return true;
        }
    }
    return globs->count == 0;
}

// A variant without vector kernels runs as `portable`, whatever --isa says.
static bool wants_isa(const struct name_list *isas, const struct offered_variant *variant,
                      kr_isa isa) {
    bool is_best = isa == offer_best_isa(variant);
    if (!variant->vector || isas->count == 0) {
        return is_best;
    }
    for (size_t i = 0; i < isas->count; i++) {
        const char *name = isas->items[i];
        if (strcmp(name, "all") == 0 || strcmp(name, kr_isa_name(isa)) == 0 ||
            (is_best && strcmp(name, "auto") == 0)) {
            return true;
        }
    }
    return false;
}

// Reading it takes several files, and a sweep asks for every workload.
static int all_threads(void) {
    static _Atomic int threads;
    if (threads == 0) {
        threads = machine_threads();
    }
    return threads;
}

// `first` is where this kernel's entries begin, among which a count may not repeat.
static bool add_entry(struct entry_list *entries, size_t first, struct planned_entry planned,
                      int threads, struct failure *failure) {
    for (size_t i = first; i < entries->count; i++) {
        if (entries->items[i].entry.threads == threads) {
            return true;
        }
    }
    struct planned_entry *grown =
        array_grow(entries->items, &entries->capacity, entries->count + 1, sizeof *grown);
    if (grown == NULL) {
        return fail_out_of_memory(failure);
    }
    planned.entry.threads = threads;
    entries->items = grown;
    grown[entries->count++] = planned;
    return true;
}

// `most` is the largest count that is of use by default.
static bool add_threads(const struct selection *selection, struct planned_entry planned,
                        size_t most, struct entry_list *entries, struct failure *failure) {
    size_t first = entries->count;
    if (selection->metric == METRIC_INSTRUCTIONS) {
        return add_entry(entries, first, planned, 1, failure);
    }
    if (selection->threads.count == 0) {
        return add_entry(entries, first, planned, 1, failure) &&
               ((size_t)all_threads() > most ||
                add_entry(entries, first, planned, all_threads(), failure));
    }
    for (size_t i = 0; i < selection->threads.count; i++) {
        if (!add_entry(entries, first, planned, (int)selection->threads.items[i], failure)) {
            return false;
        }
    }
    return true;
}

bool plan_entries(const struct selection *selection, const struct problem *problem,
                  const struct offer *offer, size_t cases, struct entry_list *entries,
                  struct failure *failure) {
    for (size_t i = 0; i < offer->count; i++) {
        const struct offered_variant *variant = &offer->variants[i];
        if (strcmp(variant->problem, problem->name) != 0 ||
            !is_selected(&selection->variants, variant->name)) {
            continue;
        }
        for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
            struct planned_entry planned = {.entry = {variant->name, kr_isa_name(isa), 1},
                                            .threaded = variant->threaded,
                                            .runs = variant->runs[isa]};
            if (wants_isa(&selection->isas, variant, isa) &&
                !add_threads(selection, planned, variant->threaded ? SIZE_MAX : cases, entries,
                             failure)) {
                return false;
            }
        }
    }
    return true;
}

bool plan_outsider(const struct selection *selection, const struct offered_variant *variant,
                   struct entry_list *entries, struct failure *failure) {
    struct planned_entry planned = {
        .entry = {variant->name, "", 1}, .threaded = variant->threaded, .runs = true};
    return add_threads(selection, planned, variant->threaded ? SIZE_MAX : 1, entries, failure);
}

void entry_list_free(struct entry_list *entries) {
    free(entries->items);
    *entries = (struct entry_list){0};
}
