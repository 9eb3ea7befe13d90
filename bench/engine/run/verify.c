// The plainest variant that fits is the witness, and all are held to its answers. Those that share
// its method are right only if a variant of another method agrees as well.
#include "bench/engine/foresee.h"
#include "bench/engine/run/contest.h"

#include <stdlib.h>
#include <string.h>

static bool must_answer(const struct racer *racer) {
    return racer->role != ROLE_READ_FLOOR && racer_is_running(racer) && !racer->has_answered;
}

static double share_done(const struct contest *contest) {
    size_t done = 0;
    for (size_t i = 0; i < contest->count; i++) {
        done += !must_answer(&contest->racers[i]);
    }
    return VERIFY_SHARE * (double)done / (double)contest->count;
}

static bool skip_if_unfit(const struct contest *contest, struct racer *racer,
                          struct failure *failure) {
    struct prospect prospect = {racer->contestant, racer->entry, racer->variant, contest->batch,
                                contest_limits(contest, racer)};
    struct buffer reason = {0};
    bool ok = foresee(&prospect, &reason, failure);
    if (ok && reason.length > 0) {
        racer_retire(racer, ROW_SKIPPED, "%s", reason.data);
    }
    buffer_free(&reason);
    return ok;
}

// Fills `given`, unless the racer retires.
static bool answer(struct contest *contest, struct racer *racer, struct failure *failure) {
    contest_progress(contest, share_done(contest), "verifying", racer);
    struct contestant *contestant = racer->contestant;
    struct limits limits = contest_limits(contest, racer);
    struct attempt attempt;
    if (!contestant->type->answers(contestant, &racer->entry, &limits, contest->given, &attempt,
                                   failure)) {
        return false;
    }
    if (racer_survives(contest, racer, &attempt)) {
        racer->has_answered = true;
        racer->answer_hash = answers_digest(contest->given, contest->batch->cases);
        racer->memory_bytes = attempt.memory_bytes;
        racer->pass_ns = attempt.wall_ns;
    }
    return true;
}

// Lets a variant answer untimed. `*answered` says whether it could.
static bool call_unselected(struct contest *contest, const kr_variant *variant, bool *answered,
                            struct failure *failure) {
    struct racer racer = {.role = ROLE_BUILT_IN,
                          .name = variant->name,
                          .entry = {variant->name, kr_isa_name(kr_variant_best_isa(variant)), 1},
                          .variant = variant,
                          .contestant = contest->built_ins};
    bool ok = !workload_admits(contest->workload, variant->name) ||
              (skip_if_unfit(contest, &racer, failure) &&
               (!must_answer(&racer) || answer(contest, &racer, failure)));
    *answered = racer.has_answered;
    return ok;
}

// One that was skipped on many threads, or for its instruction set, may yet serve as a witness.
static bool was_tried_alone(const struct contest *contest, const kr_variant *variant) {
    for (size_t i = 0; i < contest->count; i++) {
        const struct racer *racer = &contest->racers[i];
        if (racer->variant == variant && racer->entry.threads == 1 &&
            strcmp(racer->entry.isa, kr_isa_name(kr_variant_best_isa(variant))) == 0) {
            return true;
        }
    }
    return false;
}

// A selected racer on one thread serves, so that its pass is not made twice.
static bool call_witness(struct contest *contest, const kr_variant *variant, bool *answered,
                         struct failure *failure) {
    *answered = false;
    for (size_t i = 0; i < contest->count && !*answered; i++) {
        struct racer *racer = &contest->racers[i];
        if (racer->variant == variant && racer->entry.threads == 1 && must_answer(racer)) {
            if (!answer(contest, racer, failure)) {
                return false;
            }
            *answered = racer->has_answered;
        }
    }
    return *answered || was_tried_alone(contest, variant) ||
           call_unselected(contest, variant, answered, failure);
}

static bool find_witness(struct contest *contest, struct failure *failure) {
    const kr_variant_table *table = contest->batch->problem->variants;
    for (size_t i = 0; i < table->count && contest->witness == NULL; i++) {
        bool answered;
        if (!call_witness(contest, &table->variants[i], &answered, failure)) {
            return false;
        }
        if (answered) {
            contest->witness = &table->variants[i];
            memcpy(contest->expected, contest->given, contest->batch->cases * sizeof(uint64_t));
        }
    }
    return true;
}

static bool is_like_witness(const struct contest *contest, const kr_variant *variant) {
    return variant != NULL && strcmp(variant->method, contest->witness->method) == 0;
}

// Whether the witness's answers stand, or nothing hangs on them.
static bool confirm_witness(struct contest *contest, bool *confirmed, struct failure *failure) {
    bool needed = false;
    *confirmed = false;
    for (size_t i = 0; i < contest->count; i++) {
        const struct racer *racer = &contest->racers[i];
        if (racer->variant != NULL && racer_is_running(racer)) {
            *(is_like_witness(contest, racer->variant) ? &needed : confirmed) = true;
        }
    }
    const kr_variant_table *table = contest->batch->problem->variants;
    for (size_t i = 0; i < table->count && needed && !*confirmed; i++) {
        const kr_variant *variant = &table->variants[i];
        bool answered = false;
        if (!is_like_witness(contest, variant) && !was_tried_alone(contest, variant) &&
            !call_unselected(contest, variant, &answered, failure)) {
            return false;
        }
        *confirmed = answered && memcmp(contest->given, contest->expected,
                                        contest->batch->cases * sizeof(uint64_t)) == 0;
    }
    return true;
}

static bool mark_unverified(struct contest *contest, struct failure *failure) {
    bool confirmed = false;
    if (contest->witness != NULL && !confirm_witness(contest, &confirmed, failure)) {
        return false;
    }
    for (size_t i = 0; i < contest->count && !confirmed; i++) {
        struct racer *racer = &contest->racers[i];
        if (racer->has_answered && racer_is_running(racer) &&
            (contest->witness == NULL || is_like_witness(contest, racer->variant))) {
            racer_retire(racer, ROW_UNVERIFIED,
                         "no independent variant gave the same answers within the limits");
        }
    }
    return true;
}

// The default workload for closed forms was not made for a guest's search, which may be right.
static bool is_foreseen(const struct contest *contest, const struct racer *racer) {
    return racer->role == ROLE_BUILT_IN ||
           (racer->role == ROLE_GUEST && contest->workload->recipe.closed_forms_only);
}

// `*any` says whether anything is left to run.
static bool prepare_racers(struct contest *contest, bool *any, struct failure *failure) {
    for (size_t i = 0; i < contest->count; i++) {
        struct racer *racer = &contest->racers[i];
        if (!racer_is_running(racer)) {
            continue;
        }
        contest_progress(contest, 0, "probing", racer);
        struct contestant *counter = racer->counter, *contestant = racer->contestant;
        if (!contestant->type->load(contestant, contest->batch, failure) ||
            (counter != NULL && !counter->type->load(counter, contest->batch, failure)) ||
            (is_foreseen(contest, racer) && !skip_if_unfit(contest, racer, failure))) {
            return false;
        }
        *any |= must_answer(racer);
    }
    return true;
}

bool contest_verify(struct contest *contest, struct failure *failure) {
    contest->expected = calloc(contest->batch->cases, sizeof(uint64_t));
    contest->given = calloc(contest->batch->cases, sizeof(uint64_t));
    if (contest->expected == NULL || contest->given == NULL) {
        return fail_out_of_memory(failure);
    }
    bool any = false;
    if (!prepare_racers(contest, &any, failure) || (any && !find_witness(contest, failure))) {
        return false;
    }
    for (size_t i = 0; i < contest->count; i++) {
        struct racer *racer = &contest->racers[i];
        if (!must_answer(racer)) {
            continue;
        }
        if (!answer(contest, racer, failure)) {
            return false;
        }
        if (racer->has_answered) {
            racer_agrees(contest, racer, "");
        }
    }
    return mark_unverified(contest, failure);
}
