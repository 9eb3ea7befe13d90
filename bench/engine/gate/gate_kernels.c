#include "bench/engine/gate/gate.h"

#include "bench/engine/foresee.h"
#include "bench/engine/gate/roster.h"
#include "bench/engine/gate/settings.h"
#include "bench/engine/gate/sides.h"

#include <math.h>
#include <string.h>

// Workloads that are in memory together share their pairs of processes and their budget. A long
// sweep goes in several such sessions.
enum { SESSION_WORKLOADS = 32, SESSION_MEMORY_DIVISOR = 8 };

struct session {
    struct batch batches[SESSION_WORKLOADS];
    struct hash_text hashes[SESSION_WORKLOADS];
    size_t workloads;
    struct duel *duels;
    size_t duel_count;
};

static void describe_duel(const struct gate_request *request, const struct sides *sides,
                          struct row row, struct duel *duel) {
    row.variant = sides->are_plugins ? request->head : duel->entry.variant;
    row.isa = sides->are_plugins ? "" : duel->entry.isa;
    row.threads = duel->entry.threads;
    row.status = duel->change.row.status;
    row.detail = duel->change.row.detail;
    duel->change.row = row;
}

static bool session_load(const struct gate_request *request, const struct sides *sides,
                         const struct roster *roster, size_t first_bout, struct session *session,
                         struct failure *failure) {
    uint64_t limit = request->selection->memory_limit_bytes;
    uint64_t held = 0;
    session->duels = &roster->duels[roster->bouts[first_bout].first];
    while (first_bout + session->workloads < roster->bout_count &&
           session->workloads < SESSION_WORKLOADS && held <= limit / SESSION_MEMORY_DIVISOR) {
        const struct bout *bout = &roster->bouts[first_bout + session->workloads];
        struct batch *batch = &session->batches[session->workloads];
        struct hash_text *hash = &session->hashes[session->workloads];
        if (!workload_load(&bout->workload, &request->workload->reading, limit, request->observer,
                           batch, failure)) {
            return false;
        }
        session->workloads++;
        held += batch->size;
        *hash = hash_as_text(batch_digest(batch));
        struct row row = workload_row(&bout->workload, batch);
        row.input_hash = hash->text;
        for (size_t i = 0; i < bout->count; i++) {
            struct duel *duel = &session->duels[session->duel_count++];
            duel->batch = batch;
            describe_duel(request, sides, row, duel);
        }
    }
    return true;
}

// Skips the variants that would pass a limit in the base, without waiting for them to.
static bool skip_unfit(const struct match *match, const struct session *session,
                       struct failure *failure) {
    struct contestant *base = match->sides[SIDE_BASE];
    bool ok = base->type->open(base, failure);
    for (size_t i = 0; ok && i < session->duel_count; i++) {
        struct duel *duel = &session->duels[i];
        const kr_variant *variant =
            kr_variant_find(duel->batch->problem->variants, duel->entry.variant);
        struct prospect prospect = {base, duel->entry, variant, duel->batch, match->limits};
        struct buffer reason = {0};
        ok = !duel_is_open(duel) || foresee(&prospect, &reason, failure);
        if (reason.length > 0) {
            duel_abandon(duel, ROW_SKIPPED, SIDE_BASE, buffer_text(&reason));
        }
        buffer_free(&reason);
    }
    base->type->close(base);
    return ok;
}

static bool hold_sessions(const struct gate_request *request, const struct sides *sides,
                          const struct roster *roster, struct comparison *comparison,
                          struct failure *failure) {
    struct match match = gate_match(request, duels_open(roster->duels, roster->duel_count));
    memcpy(match.sides, sides->workers, sizeof match.sides);
    match.guests = sides->are_plugins;
    struct budget budget = gate_budget(request, roster->is_suite && !sides->are_plugins);
    bool foresees = !roster->is_suite && !sides->are_plugins && match.metric == METRIC_TIME;
    double deadline = match.now() + budget.seconds;
    bool ok = true;
    for (size_t bout = 0, done = 0; ok && bout < roster->bout_count;) {
        struct session session = {0};
        ok = session_load(request, sides, roster, bout, &session, failure) &&
             (!foresees || skip_unfit(&match, &session, failure));
        if (ok) {
            double rows = (double)session.duel_count;
            budget.seconds =
                fmax(0, deadline - match.now()) * rows / (double)(roster->duel_count - done);
            budget.share_before = (double)done / (double)roster->duel_count;
            budget.share = rows / (double)roster->duel_count;
            ok = referee_duels(&match, session.duels, session.duel_count, budget, failure);
            ok = gate_record(session.duels, session.duel_count, comparison, failure) && ok;
        }
        for (size_t i = 0; i < session.workloads; i++) {
            batch_free(&session.batches[i]);
        }
        bout += session.workloads;
        done += session.duel_count;
    }
    return ok;
}

static bool note_difference(const char *what, const char *base, const char *head,
                            struct comparison *comparison, struct failure *failure) {
    // A plugin that died while loading has told nothing.
    return *base == '\0' || *head == '\0' || strcmp(base, head) == 0 ||
           comparison_note(comparison, failure, "The %s differs: the base has %s, the head %s.",
                           what, base, head);
}

bool gate_kernels(const struct gate_request *request, struct comparison *comparison,
                  struct failure *failure) {
    struct sides sides = {0};
    struct roster roster = {0};
    bool ok = sides_prepare(request, &sides, failure) &&
              roster_plan(request, sides.offers, &roster, failure);
    if (ok) {
        const struct offer *base = sides.offers[SIDE_BASE];
        const struct offer *head = sides.offers[SIDE_HEAD];
        ok = note_difference("compiler", base->compiler, head->compiler, comparison, failure) &&
             note_difference("build type", base->build_type, head->build_type, comparison,
                             failure) &&
             hold_sessions(request, &sides, &roster, comparison, failure);
    }
    roster_free(&roster);
    sides_free(&sides);
    return ok;
}
