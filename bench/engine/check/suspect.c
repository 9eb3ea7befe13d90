#include "bench/engine/check/suspect.h"

#include "bench/contestants/worker.h"

#include <stdlib.h>

// Unless --threads says otherwise, cases are not spread: the hunt has every CPU busy already.
static bool plan(const struct selection *selection, const struct offer *offer,
                 struct suspect *suspect, struct failure *failure) {
    size_t cases = selection->threads.count ? SIZE_MAX : 1;
    struct entry_list *entries = &suspect->entries;
    if (!plan_entries(selection, suspect->hunt.problem, offer, cases, entries, failure)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->items[i].runs) {
            entries->items[kept++] = entries->items[i];
        }
    }
    entries->count = kept;
    return true;
}

static bool plan_built_in(struct selection selection, struct suspect *suspect,
                          struct failure *failure) {
    const char *all = "all";
    if (selection.isas.count == 0) {
        selection.isas = (struct name_list){&all, 1};
    }
    return offer_of_this_build(&suspect->offer, failure) &&
           plan(&selection, &suspect->offer, suspect, failure);
}

// Copies what a plugin or a peer offers for the problem, if anything.
static bool survey(struct suspect *suspect, struct failure *failure) {
    struct contestant *worker;
    if (!suspect_contestant(suspect, &worker, failure)) {
        return false;
    }
    bool surveyed = worker->type->open(worker, failure);
    const struct offered_variant *variant =
        surveyed ? offer_find(worker_offer(worker), suspect->hunt.problem->name, NULL) : NULL;
    surveyed = surveyed && (!variant || offer_add(&suspect->offer, variant, failure));
    worker->type->destroy(worker);
    return surveyed;
}

static bool plan_guest_or_peer(const struct selection *selection, struct suspect *suspect,
                               struct failure *failure) {
    bool planned =
        suspect_is_command(suspect)
            ? plan_outsider(&(struct selection){0}, &(struct offered_variant){0}, &suspect->entries,
                            failure)
            : survey(suspect, failure) &&
                  (suspect->offer.count == 0 ||
                   plan_outsider(selection, suspect->offer.variants, &suspect->entries, failure));
    for (size_t i = 0; suspect->guest && i < suspect->entries.count; i++) {
        suspect->entries.items[i].entry.variant = guest_name(&suspect->guest->guest);
    }
    return planned;
}

bool suspect_prepare(struct suspect *suspect, const struct problem *problem,
                     const struct selection *selection, uint64_t seed, struct failure *failure) {
    suspect->limits = (struct limits){selection->time_limit_seconds, selection->memory_limit_bytes};
    bool judge = keeps_to_judge(selection->case_limits, suspect_is_command(suspect));
    suspect->hunt = (struct hunt){problem, judge ? &problem->judge : &problem->accepted, seed};
    return suspect->guest || suspect->peer ? plan_guest_or_peer(selection, suspect, failure)
                                           : plan_built_in(*selection, suspect, failure);
}

bool suspect_contestant(const struct suspect *suspect, struct contestant **contestant,
                        struct failure *failure) {
    return suspect->guest ? guest_contestant(suspect->guest, contestant, failure)
                          : worker_create(&(struct worker_options){.peer = suspect->peer},
                                          contestant, failure);
}

bool suspect_is_command(const struct suspect *suspect) {
    return suspect->guest && suspect->guest->guest.kind == GUEST_COMMAND;
}

bool suspect_keeps_to_judge(const struct suspect *suspect) {
    return suspect->hunt.bounds == &suspect->hunt.problem->judge;
}

void suspect_free(struct suspect *suspect) {
    offer_free(&suspect->offer);
    entry_list_free(&suspect->entries);
}

bool flaw_exists(const struct flaw *flaw) {
    return flaw->batch.cases > 0;
}

void flaw_move(struct flaw *from, struct flaw *to) {
    flaw_free(to);
    *to = *from;
    *from = (struct flaw){0};
}

void flaw_free(struct flaw *flaw) {
    batch_free(&flaw->batch);
    free(flaw->expected);
    *flaw = (struct flaw){0};
}

void tally_add(struct tally *total, const struct tally *part) {
    total->cases += part->cases;
    total->left_out += part->left_out;
    if (part->largest_size > total->largest_size) {
        total->largest_size = part->largest_size;
        total->largest_rows = part->largest_rows;
        total->largest_cols = part->largest_cols;
    }
}
