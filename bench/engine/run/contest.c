#include "bench/engine/run/contest.h"

#include "bench/base/array.h"
#include "bench/base/escape.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool contest_enter(struct contest *contest, const struct racer *racer, struct failure *failure) {
    struct racer *grown =
        array_grow(contest->racers, &contest->capacity, contest->count + 1, sizeof *grown);
    if (grown == NULL) {
        return fail_out_of_memory(failure);
    }
    contest->racers = grown;
    struct racer *entered = &grown[contest->count++];
    *entered = *racer;
    entered->memory_bytes = entered->instructions = UNKNOWN_COUNT;
    return true;
}

void contest_free(struct contest *contest) {
    for (size_t i = 0; i < contest->count; i++) {
        free(contest->racers[i].wall_ns);
        free(contest->racers[i].cpu_ns);
    }
    free(contest->racers);
    free(contest->expected);
    free(contest->given);
    *contest = (struct contest){0};
}

void contest_progress(const struct contest *contest, double share, const char *verb,
                      const struct racer *racer) {
    const struct observer *observer = contest->observer;
    if (observer->progress != NULL) {
        char activity[128];
        snprintf(activity, sizeof activity, "%s: %s %s", contest->workload->problem->name, verb,
                 racer->name);
        observer->progress(observer->state, contest->share_before + share * contest->share,
                           activity);
    }
}

// Resident memory includes the input, and a built-in variant's working memory does not.
struct limits contest_limits(const struct contest *contest, const struct racer *racer) {
    struct limits limits = {contest->selection->time_limit_seconds,
                            contest->selection->memory_limit_bytes};
    if (racer->role == ROLE_BUILT_IN) {
        uint64_t held = contest->batch->size + answers_memory(contest->batch->cases);
        limits.memory_bytes = limits.memory_bytes > held ? limits.memory_bytes - held : 1;
    }
    return limits;
}

bool racer_is_running(const struct racer *racer) {
    return racer->status == ROW_OK || racer->status == ROW_UNVERIFIED;
}

void racer_retire(struct racer *racer, enum row_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(racer->detail, sizeof racer->detail, format, arguments);
    va_end(arguments);
    racer->status = status;
}

// People count from 1.
static size_t case_number(const struct contest *contest, size_t index) {
    return 1 + (contest->case_indices == NULL ? index : contest->case_indices[index]);
}

bool racer_survives(const struct contest *contest, struct racer *racer,
                    const struct attempt *attempt) {
    if (attempt->status == ROW_OK) {
        return true;
    }
    // Only a user's contestant fails by passing a limit.
    bool excused =
        racer->role != ROLE_GUEST && (attempt->status == ROW_TIMEOUT || attempt->out_of_memory);
    if (excused || attempt->failed_case == UNKNOWN_COUNT) {
        racer_retire(racer, excused ? ROW_SKIPPED : attempt->status, "%s", attempt->detail);
    } else {
        racer_retire(racer, attempt->status, "case %zu: %s",
                     case_number(contest, (size_t)attempt->failed_case), attempt->detail);
    }
    if (racer->status == ROW_WRONG) {
        racer_announce_wrong(contest, racer);
    }
    return false;
}

bool racer_agrees(const struct contest *contest, struct racer *racer, const char *when) {
    for (size_t i = 0; contest->witness != NULL && i < contest->batch->cases; i++) {
        if (contest->given[i] != contest->expected[i]) {
            racer_retire(racer, ROW_WRONG,
                         "case %zu: answered %" PRIu64 "%s, but %s answers %" PRIu64,
                         case_number(contest, i), contest->given[i], when, contest->witness->name,
                         contest->expected[i]);
            racer_announce_wrong(contest, racer);
            return false;
        }
    }
    return true;
}

static void write_selection(const struct contest *contest, const struct racer *racer,
                            struct buffer *out) {
    // Beside an outsider, the fastest variant is the one that costs least to time.
    const char *fastest = contest->batch->problem->variants->fastest;
    buffer_printf(out, " --variant %s", racer->variant != NULL ? racer->variant->name : fastest);
    if (racer->variant != NULL && racer->variant->vector) {
        buffer_printf(out, " --isa %s", racer->entry.isa);
    }
    buffer_printf(out, " --threads %d", racer->entry.threads);
    if (racer->role == ROLE_PEER) {
        buffer_puts(out, " --peers");
    }
    if (racer->guest != NULL) {
        buffer_puts(out, racer->guest->kind == GUEST_PLUGIN ? " --plugin " : " --cmd ");
        escape_shell(out, racer->guest->source);
        buffer_puts(out, contest->selection->case_limits == LIMITS_FULL ? " --limits full" : "");
    }
}

void racer_announce_wrong(const struct contest *contest, const struct racer *racer) {
    struct buffer text = {0};
    buffer_printf(&text, "%s is wrong on %s. To see it again:\n  ", racer->name, racer->detail);
    escape_shell(&text, program_invocation_name);
    buffer_putc(&text, ' ');
    workload_write_options(contest->workload, contest->reading, &text);
    write_selection(contest, racer, &text);
    buffer_puts(&text, " --no-csv");
    observer_note(contest->observer, buffer_text(&text));
    buffer_free(&text);
}
