#include "bench/engine/run/field.h"

#include "bench/base/array.h"
#include "bench/contestants/command.h"

#include <stdlib.h>

static bool is_counting(const struct field *field) {
    return field->lineup->counter != NULL;
}

// Takes the contestant, and opens it.
static bool adopt(struct field *field, struct contestant *contestant, struct failure *failure) {
    struct contestant **grown = array_grow(field->outsiders, &field->capacity, field->count + 1,
                                           sizeof(struct contestant *));
    if (grown == NULL) {
        contestant->type->destroy(contestant);
        return fail_out_of_memory(failure);
    }
    field->outsiders = grown;
    grown[field->count++] = contestant;
    return contestant->type->open(contestant, failure);
}

static bool start_worker(struct field *field, struct worker_options options, enum metric metric,
                         struct contestant **worker, struct failure *failure) {
    options.metric = metric;
    return worker_create(&options, worker, failure) && adopt(field, *worker, failure);
}

// Under Valgrind, the best instruction set is the best that Valgrind runs.
static bool enter_built_ins(struct field *field, struct failure *failure) {
    const struct lineup *lineup = field->lineup;
    struct contest *contest = field->contest;
    const struct problem *problem = contest->batch->problem;
    const struct offer *offer =
        worker_offer(is_counting(field) ? lineup->counter : lineup->built_ins);
    struct entry_list entries = {0};
    bool ok =
        plan_entries(lineup->selection, problem, offer, contest->batch->cases, &entries, failure) &&
        (!is_counting(field) || lineup->counter->type->open(lineup->counter, failure));
    for (size_t i = 0; ok && i < entries.count; i++) {
        struct entry entry = entries.items[i].entry;
        struct racer racer = {.role = ROLE_BUILT_IN,
                              .name = entry.variant,
                              .entry = entry,
                              .variant = kr_variant_find(problem->variants, entry.variant),
                              .contestant = lineup->built_ins,
                              .counter = lineup->counter};
        if (!entries.items[i].runs) {
            racer_retire(&racer, ROW_SKIPPED, "%s does not run %s",
                         is_counting(field) ? "Valgrind on this CPU" : "this CPU", entry.isa);
        }
        ok = !workload_admits(contest->workload, entry.variant) ||
             contest_enter(contest, &racer, failure);
    }
    entry_list_free(&entries);
    return ok;
}

// Each row has a worker of its own, so that its resident memory and its static state are its own.
static bool enter_module(struct field *field, const struct outsider *outsider,
                         struct failure *failure) {
    const struct offered_variant *offered =
        offer_find(worker_offer(outsider->surveyed), field->contest->batch->problem->name, NULL);
    struct entry_list entries = {0};
    bool ok =
        offered == NULL || plan_outsider(field->lineup->selection, offered, &entries, failure);
    for (size_t i = 0; ok && i < entries.count; i++) {
        const struct guest *guest = outsider->guest;
        struct entry entry = entries.items[i].entry;
        struct racer racer = {.role = guest != NULL ? ROLE_GUEST : ROLE_PEER,
                              .name = guest != NULL ? guest_name(guest) : entry.variant,
                              .entry = entry,
                              .guest = guest};
        if (guest != NULL && field->objection != NULL) {
            racer_retire(&racer, ROW_SKIPPED, "%s", field->objection);
        } else {
            ok = start_worker(field, outsider->options, METRIC_TIME, &racer.contestant, failure) &&
                 (!is_counting(field) || start_worker(field, outsider->options, METRIC_INSTRUCTIONS,
                                                      &racer.counter, failure));
        }
        ok = ok && contest_enter(field->contest, &racer, failure);
    }
    entry_list_free(&entries);
    return ok;
}

static bool enter_read_floor(struct field *field, int threads, struct failure *failure) {
    struct contest *contest = field->contest;
    for (size_t i = 0; i < contest->count; i++) {
        const struct racer *racer = &contest->racers[i];
        if (racer->role == ROLE_READ_FLOOR && racer->entry.threads == threads) {
            return true;
        }
    }
    struct racer floor = {.role = ROLE_READ_FLOOR,
                          .name = "the read floor",
                          .entry = {READ_FLOOR_VARIANT, "", threads},
                          .contestant = field->lineup->built_ins};
    return contest_enter(contest, &floor, failure);
}

static bool enter_read_floors(struct field *field, struct failure *failure) {
    bool ok = enter_read_floor(field, 1, failure);
    for (size_t i = 0; ok && i < field->contest->count; i++) {
        ok = enter_read_floor(field, field->contest->racers[i].entry.threads, failure);
    }
    return ok;
}

// A NULL `outsider` stands for `bench solve`.
static bool enter_command(struct field *field, const struct outsider *outsider,
                          struct failure *failure) {
    struct racer racer = {.role = ROLE_YARDSTICK, .name = YARDSTICK_NAME, .entry = {"", "", 1}};
    if (outsider != NULL) {
        racer.role = ROLE_GUEST;
        racer.guest = outsider->guest;
        racer.name = guest_name(outsider->guest);
    }
    if (is_counting(field) || field->objection != NULL) {
        racer_retire(&racer, ROW_SKIPPED, "%s",
                     is_counting(field) ? "instructions are counted for kernels, not for processes"
                                        : field->objection);
        return outsider == NULL || contest_enter(field->contest, &racer, failure);
    }
    bool made = outsider != NULL ? guest_contestant(&outsider->prepared, &racer.contestant, failure)
                                 : solve_contestant(&racer.contestant, failure);
    return made && adopt(field, racer.contestant, failure) &&
           contest_enter(field->contest, &racer, failure);
}

bool field_enter(struct field *field, enum row_kind kind, struct failure *failure) {
    const struct lineup *lineup = field->lineup;
    field->contest->built_ins = lineup->built_ins;
    bool ok = lineup->built_ins->type->open(lineup->built_ins, failure) &&
              (kind == KIND_KERNEL ? enter_built_ins(field, failure)
                                   : enter_command(field, NULL, failure));
    for (size_t i = 0; ok && i < lineup->outsider_count; i++) {
        const struct outsider *outsider = &lineup->outsiders[i];
        if (kind == KIND_KERNEL && outsider->surveyed != NULL) {
            ok = enter_module(field, outsider, failure);
        } else if (kind == KIND_PROCESS && outsider->surveyed == NULL) {
            ok = enter_command(field, outsider, failure);
        }
    }
    return ok && (kind == KIND_PROCESS || is_counting(field) || enter_read_floors(field, failure));
}

void field_free(struct field *field) {
    const struct lineup *lineup = field->lineup;
    lineup->built_ins->type->close(lineup->built_ins);
    if (is_counting(field)) {
        lineup->counter->type->close(lineup->counter);
    }
    for (size_t i = 0; i < field->count; i++) {
        field->outsiders[i]->type->destroy(field->outsiders[i]);
    }
    free(field->outsiders);
    *field = (struct field){0};
}
