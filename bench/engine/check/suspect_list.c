#include "bench/engine/check/suspect_list.h"

#include <stdlib.h>

// Adds a suspect for each problem on which it has something to run.
static bool add_suspects(const struct workload_request *request, const struct selection *selection,
                         struct suspect who, struct suspect_list *list, struct failure *failure) {
    size_t before = list->count;
    for (size_t i = 0; i < problem_count; i++) {
        if (request->problem && request->problem != problems[i]) {
            continue;
        }
        struct suspect *suspect = &list->items[list->count++];
        *suspect = who;
        if (!suspect_prepare(suspect, problems[i], selection, request->seed, failure)) {
            return false;
        }
        if (suspect->entries.count == 0) {
            suspect_free(suspect);
            list->count--;
        }
    }
    if (list->count > before || who.peer) {
        return true;
    }
    if (!who.guest) {
        return fail_with(failure, OUTCOME_CANNOT,
                         "nothing to check: this CPU runs no selected variant on a selected --isa");
    }
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "%s does not define %s (in C++, include <kernelrace.h>)",
                     who.guest->guest.source,
                     request->problem ? request->problem->plugin_symbol : "a kr_user_ function");
}

bool suspect_list_create(const struct workload_request *request, const struct selection *selection,
                         struct suspect_list *list, struct buffer *notes, struct failure *failure) {
    size_t contestants = selection->guest_count + 2; // with the built-in variants and the peer
    list->guests = calloc(contestants, sizeof *list->guests);
    list->items = calloc(contestants * problem_count, sizeof *list->items);
    if (!list->guests || !list->items) {
        return fail_out_of_memory(failure);
    }
    for (size_t i = 0; i < selection->guest_count; i++) {
        const struct guest *guest = &selection->guests[i];
        if (guest->kind == GUEST_COMMAND && !request->problem) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "--cmd needs one --problem, not all");
        }
        struct prepared_guest *prepared = &list->guests[list->guest_count++];
        if (!guest_prepare(guest, prepared, notes, failure) ||
            !add_suspects(request, selection, (struct suspect){.guest = prepared}, list, failure)) {
            return false;
        }
    }
    if ((selection->guest_count == 0 || selection->variants.count > 0) &&
        !add_suspects(request, selection, (struct suspect){0}, list, failure)) {
        return false;
    }
    return !selection->peers ||
           (peer_locate(&list->peer, failure) &&
            add_suspects(request, selection, (struct suspect){.peer = list->peer.data}, list,
                         failure));
}

void suspect_list_free(struct suspect_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        suspect_free(&list->items[i]);
    }
    for (size_t i = 0; i < list->guest_count; i++) {
        guest_release(&list->guests[i]);
    }
    buffer_free(&list->peer);
    free(list->items);
    free(list->guests);
    *list = (struct suspect_list){0};
}
