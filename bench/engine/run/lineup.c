#include "bench/engine/run/lineup.h"

#include "bench/base/suggest.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// Starts a worker just to hear its offer.
static bool survey(const struct worker_options *options, struct contestant **worker,
                   struct failure *failure) {
    if (!worker_create(options, worker, failure)) {
        return false;
    }
    bool opened = (*worker)->type->open(*worker, failure);
    (*worker)->type->close(*worker);
    return opened;
}

static bool prepare_peer(struct lineup *lineup, struct outsider *peer, struct failure *failure) {
    if (!peer_locate(&lineup->peer_path, failure)) {
        return false;
    }
    peer->options.peer = lineup->peer_path.data;
    return survey(&peer->options, &peer->surveyed, failure);
}

static bool prepare_guest(struct outsider *outsider, const struct problem *problem,
                          const struct observer *observer, struct failure *failure) {
    struct buffer notes = {0};
    bool ok = guest_prepare(outsider->guest, &outsider->prepared, &notes, failure);
    observer_note(observer, buffer_text(&notes));
    buffer_free(&notes);
    if (!ok || outsider->guest->kind == GUEST_COMMAND) {
        return ok;
    }
    outsider->options.plugin = outsider->prepared.library.data;
    outsider->options.source = outsider->guest->source;
    return survey(&outsider->options, &outsider->surveyed, failure) &&
           (problem == NULL ||
            offer_find(worker_offer(outsider->surveyed), problem->name, NULL) != NULL ||
            fail_with(failure, OUTCOME_BAD_INPUT, "--plugin: %s does not define %s",
                      outsider->guest->source, problem->plugin_symbol));
}

static bool add_offered(struct name_list *names, const struct contestant *worker,
                        const struct problem *problem, struct failure *failure) {
    const struct offer *offer = worker_offer(worker);
    bool ok = true;
    for (size_t i = 0; ok && i < offer->count; i++) {
        if (problem == NULL || strcmp(offer->variants[i].problem, problem->name) == 0) {
            ok = name_list_add(names, offer->variants[i].name, failure);
        }
    }
    return ok;
}

// Rows are told apart by their names.
static bool add_guest(struct name_list *names, const char *name, struct failure *failure) {
    bool taken = strcmp(name, YARDSTICK_NAME) == 0;
    for (size_t i = 0; i < names->count; i++) {
        taken |= strcmp(names->items[i], name) == 0;
    }
    return taken ? fail_with(failure, OUTCOME_BAD_INPUT,
                             "two contestants are called '%s'; give yours another --name", name)
                 : name_list_add(names, name, failure);
}

// Guests and peers run whatever --variant says, but naming one is how to leave out all the rest.
static bool check_glob(const struct name_list *names, const char *glob, struct failure *failure) {
    for (size_t i = 0; i < names->count; i++) {
        if (fnmatch(glob, names->items[i], 0) == 0 || strcmp(glob, names->items[i]) == 0) {
            return true;
        }
    }
    return fail_unknown_name(failure, "--variant", "variant", glob, names->items, names->count);
}

static bool check_variant_names(const struct lineup *lineup, const struct problem *problem,
                                struct failure *failure) {
    struct name_list names = {0};
    bool ok = add_offered(&names, lineup->built_ins, problem, failure);
    for (size_t i = 0; ok && i < lineup->outsider_count; i++) {
        const struct outsider *outsider = &lineup->outsiders[i];
        ok = outsider->guest != NULL ? add_guest(&names, guest_name(outsider->guest), failure)
                                     : add_offered(&names, outsider->surveyed, problem, failure);
    }
    const struct name_list *globs = &lineup->selection->variants;
    for (size_t i = 0; ok && i < globs->count; i++) {
        ok = check_glob(&names, globs->items[i], failure);
    }
    free(names.items);
    return ok;
}

bool lineup_prepare(struct lineup *lineup, const struct selection *selection,
                    const struct problem *problem, const struct observer *observer,
                    struct failure *failure) {
    lineup->selection = selection;
    lineup->outsiders = calloc(selection->guest_count + 1, sizeof *lineup->outsiders);
    if (lineup->outsiders == NULL) {
        return fail_out_of_memory(failure);
    }
    bool ok = survey(&(struct worker_options){0}, &lineup->built_ins, failure);
    if (ok && selection->metric == METRIC_INSTRUCTIONS) {
        ok = survey(&(struct worker_options){.metric = METRIC_INSTRUCTIONS}, &lineup->counter,
                    failure);
    }
    if (ok && selection->peers) {
        ok = prepare_peer(lineup, &lineup->outsiders[lineup->outsider_count++], failure);
    }
    for (size_t i = 0; ok && i < selection->guest_count; i++) {
        struct outsider *outsider = &lineup->outsiders[lineup->outsider_count++];
        outsider->guest = &selection->guests[i];
        ok = prepare_guest(outsider, problem, observer, failure);
    }
    return ok && check_variant_names(lineup, problem, failure);
}

bool lineup_has_commands(const struct lineup *lineup) {
    for (size_t i = 0; i < lineup->outsider_count; i++) {
        if (lineup->outsiders[i].surveyed == NULL) {
            return true;
        }
    }
    return false;
}

static void destroy(struct contestant *contestant) {
    if (contestant != NULL) {
        contestant->type->destroy(contestant);
    }
}

void lineup_free(struct lineup *lineup) {
    for (size_t i = 0; i < lineup->outsider_count; i++) {
        destroy(lineup->outsiders[i].surveyed);
        guest_release(&lineup->outsiders[i].prepared);
    }
    destroy(lineup->built_ins);
    destroy(lineup->counter);
    free(lineup->outsiders);
    buffer_free(&lineup->peer_path);
    *lineup = (struct lineup){0};
}
