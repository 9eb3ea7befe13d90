#include "bench/worker/session.h"

#include "bench/base/escape.h"
#include "bench/base/units.h"
#include "bench/os/clock.h"
#include "bench/os/threads.h"
#include "bench/worker/guard.h"
#include "bench/worker/meter.h"
#include "bench/worker/timer.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <xxhash.h>

// One request's passes.
struct trial {
    struct job job;
    kr_status status; // the first that was not KR_OK
    int team_size;
};

json_t *reply_with(const char *status, const char *format, ...) {
    char raw[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    struct buffer detail = {0};
    escape_utf8(&detail, raw);
    json_t *reply = json_pack("{ss ss}", "status", status, "detail", buffer_text(&detail));
    buffer_free(&detail);
    return reply;
}

static size_t answers_size(const struct batch *batch) {
    return batch->cases * batch->problem->answer_size;
}

// False if there is no such kernel.
static bool trial_begin(struct session *session, const json_t *request, struct trial *trial) {
    double threads = message_number(request, "threads", 1);
    if (session->batch.problem == NULL || !(threads >= 1 && threads <= INT_MAX)) {
        return false;
    }
    *trial = (struct trial){.job = {.batch = &session->batch,
                                    .threads = (int)threads,
                                    .context = kr_heap_context(1),
                                    .answers = session->answers}};
    if (!module_choose(&session->module, message_text(request, "variant"),
                       message_text(request, "isa"), &trial->job)) {
        return false;
    }
    trial->status = module_prepare(&session->module, &trial->job);
    memset(session->answers, ANSWER_POISON, answers_size(&session->batch));
    return true;
}

static void trial_ready(void *state) {
    struct trial *trial = state;
    // A peer has threads of its own, with which spinning ones would compete.
    bool needs_team = trial->job.style != JOB_PEER;
    trial->team_size =
        needs_team ? team_wake(trial->job.threads) : threads_available(trial->job.threads);
}

static void trial_pass(void *state) {
    struct trial *trial = state;
    if (trial->status == KR_OK && trial->team_size == trial->job.threads) {
        trial->status = job_pass(&trial->job);
    }
    watchdog_feed();
}

// Widening a million answers takes longer than a fast pass, so it is done only when they change.
static bool update_digest(struct session *session) {
    const struct batch *batch = &session->batch;
    uint64_t raw_digest = XXH3_64bits(session->answers, answers_size(batch));
    if (session->has_digest && raw_digest == session->raw_digest) {
        return true;
    }
    uint64_t *wide = calloc(batch->cases, sizeof *wide);
    if (wide == NULL) {
        return false;
    }
    answers_widen(batch, session->answers, wide);
    session->digest = answers_digest(wide, batch->cases);
    session->raw_digest = raw_digest;
    session->has_digest = true;
    free(wide);
    return true;
}

static json_t *reply_unknown(const json_t *request) {
    return reply_with("unknown", "this build has no %s for %s here",
                      message_text(request, "variant"), message_text(request, "isa"));
}

static json_t *reply_error_status(const struct session *session, const struct trial *trial) {
    bool is_plugin = trial->job.solver.user_function != NULL;
    if (!is_plugin && trial->status == KR_NO_MEMORY) {
        return reply_with("skipped", "its working memory could not be allocated");
    }
    if (session->module.peer != NULL) {
        return reply_with("skipped", "it does not take these grids");
    }
    const char *name = trial->status == KR_NO_MEMORY      ? " (KR_NO_MEMORY)"
                       : trial->status == KR_BAD_ARGUMENT ? " (KR_BAD_ARGUMENT)"
                                                          : "";
    return reply_with("crashed", "returned %d%s, not KR_OK", (int)trial->status, name);
}

// `memory_bytes` is negative if it was not measured.
static json_t *trial_end(struct session *session, const struct trial *trial, struct timing timing,
                         int64_t memory_bytes) {
    team_dismiss(trial->job.threads);
    if (trial->team_size != trial->job.threads) {
        return reply_with("skipped",
                          "OpenMP gave %d of the %d threads; see OMP_THREAD_LIMIT and ulimit",
                          trial->team_size, trial->job.threads);
    }
    if (trial->status != KR_OK) {
        return reply_error_status(session, trial);
    }
    bool has_answers = trial->job.style != JOB_READ_FLOOR;
    if (has_answers && !update_digest(session)) {
        return NULL;
    }
    return json_pack("{ss sf sf so* so}", "status", "ok", "wall_ns", timing.wall_ns, "cpu_ns",
                     timing.cpu_ns, "memory_bytes",
                     memory_bytes < 0 ? NULL : json_integer(memory_bytes), "answer_hash",
                     json_sprintf("%016" PRIx64, has_answers ? session->digest : 0));
}

static double cpu_clock_ns(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static struct timing time_roughly(struct trial *trial) {
    trial_ready(trial);
    double cpu_start = cpu_clock_ns();
    uint64_t start = clock_ns();
    trial_pass(trial);
    return (struct timing){(double)(clock_ns() - start), cpu_clock_ns() - cpu_start};
}

static json_t *fill_sheet(struct session *session, const json_t *request, uint64_t *sheet) {
    bool counted = session->module.library == NULL;
    if (!counted) {
        resident_peak_reset();
    }
    struct trial trial;
    if (!trial_begin(session, request, &trial)) {
        return reply_unknown(request);
    }
    double limit = message_number(request, "memory_limit", 0);
    struct meter meter = {.limit = limit > 0 && limit < 0x1p63 ? (uint64_t)limit : INT64_MAX};
    trial.job.context = meter_context(&meter);
    trial.job.progress = &sheet[session->batch.cases];
    struct timing timing = time_roughly(&trial);
    if (meter.refused) {
        team_dismiss(trial.job.threads);
        return reply_with("skipped", "needs more than the %s that --memory-limit leaves",
                          units_bytes(limit).text);
    }
    int64_t memory_bytes = counted ? (int64_t)meter.peak : resident_peak();
    answers_widen(&session->batch, session->answers, sheet);
    return trial_end(session, &trial, timing, memory_bytes);
}

json_t *session_answers(struct session *session, const json_t *request, int descriptor) {
    size_t size = sheet_size(session->batch.cases);
    uint64_t *sheet = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (sheet == MAP_FAILED) {
        return reply_with("error", "cannot map the answer sheet: %s", strerror(errno));
    }
    json_t *reply = fill_sheet(session, request, sheet);
    munmap(sheet, size);
    return reply;
}

json_t *session_sample(struct session *session, const json_t *request, int descriptor) {
    (void)descriptor;
    const char *error = timer_load();
    if (error != NULL) {
        return reply_with("error", "%s", error);
    }
    double passes = message_number(request, "passes", 1);
    struct trial trial;
    if (!(passes >= 1 && passes < 0x1p62) || !trial_begin(session, request, &trial)) {
        return reply_unknown(request);
    }
    struct timed_work work = {.state = &trial, .ready = trial_ready, .pass = trial_pass};
    struct timing timing;
    watchdog_set(message_number(request, "time_limit", 0));
    bool measured = timer_measure(&work, (uint64_t)passes, &timing);
    watchdog_set(0);
    return measured ? trial_end(session, &trial, timing, -1)
                    : reply_with("error", "Google Benchmark measured nothing");
}

// The bodies differ, so that the two are neither dropped nor folded into one.
static volatile bool counting;

__attribute__((noinline)) void kr_count_begin(void) {
    counting = true;
}

__attribute__((noinline)) void kr_count_end(void) {
    counting = false;
}

json_t *session_count(struct session *session, const json_t *request, int descriptor) {
    (void)descriptor;
    struct trial trial;
    if (!trial_begin(session, request, &trial)) {
        return reply_unknown(request);
    }
    trial_ready(&trial);
    kr_count_begin();
    trial_pass(&trial);
    kr_count_end();
    return trial_end(session, &trial, (struct timing){0}, -1);
}
