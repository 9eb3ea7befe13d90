#include "bench/worker/internal.h"

#include "bench/os/machine.h"
#include "bench/problems/buffer/buffers.h"
#include "bench/problems/hunt.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <xxhash.h>

// One request's passes.
struct passes {
    struct job job;
    kr_status status;  // the first that was not KR_OK
    const char *fault; // what a user's code did wrong and survived, or NULL
    int team_size;
    uint64_t count;
    double time_limit;
    struct cpu_usage before, after;
};

json_t *reply_with(const char *status, const char *format, ...) {
    char raw[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    AUTO(buffer) detail = {0};
    escape_utf8(&detail, raw);
    json_t *reply = json_pack("{ss ss}", "status", status, "detail", buffer_text(&detail));
    return reply;
}

static json_t *for_lack_of_memory(json_t *reply) {
    json_object_set_new(reply, "out_of_memory", json_true());
    return reply;
}

static void poison_answers(struct worker_state *worker) {
    memset(worker->answers, worker->user.definition != NULL ? OUTPUT_POISON : ANSWER_POISON,
           answers_written_size(&worker->batch));
}

static json_t *reply_unknown(const json_t *request) {
    return reply_with("unknown", "this build has no %s for %s here",
                      json_text_of(request, "variant"), json_text_of(request, "isa"));
}

// Returns NULL, or the reply if there is no such kernel.
static json_t *passes_begin(struct worker_state *worker, const json_t *request,
                            struct passes *passes) {
    double threads = message_number(request, "threads", 1);
    double count = message_number(request, "passes", 1);
    if (!(threads >= 1 && threads <= INT_MAX && count >= 1 && count < 0x1p62)) {
        return reply_unknown(request);
    }
    *passes = (struct passes){.job = {.batch = &worker->batch,
                                      .threads = (int)threads,
                                      .context = kr_heap_context(1),
                                      .answers = worker->answers},
                              .count = (uint64_t)count,
                              .time_limit = message_number(request, "time_limit", 0)};
    struct failure failure = {0};
    if (!module_choose(&worker->module, request, &passes->job, &failure)) {
        return failure.outcome != OUTCOME_DONE ? reply_with("error", "%s", failure.message)
                                               : reply_unknown(request);
    }
    if (passes->job.style == JOB_PEER) {
        passes->status = module_prepare(&worker->module, &worker->batch, passes->job.threads);
    }
    poison_answers(worker);
    return NULL;
}

static void get_ready(void *state) {
    struct passes *passes = state;
    // A peer has threads of its own, with which spinning ones would compete.
    bool needs_team = passes->job.style != JOB_PEER;
    passes->team_size =
        needs_team ? team_wake(passes->job.threads) : threads_available(passes->job.threads);
}

static void start_clocks(void *state) {
    struct passes *passes = state;
    get_ready(passes);
    passes->before = cpu_usage_now();
}

static void stop_clocks(void *state) {
    ((struct passes *)state)->after = cpu_usage_now();
}

static void make_pass(void *state) {
    struct passes *passes = state;
    if (passes->status == KR_OK && passes->team_size == passes->job.threads) {
        passes->status = job_pass(&passes->job);
    }
    watchdog_count_pass();
}

// Widening a million answers takes longer than a fast pass, so it is done only when they change.
static bool update_digest(struct worker_state *worker) {
    const struct batch *batch = &worker->batch;
    uint64_t raw_digest = XXH3_64bits(worker->answers, answers_written_size(batch));
    AUTO(answers) answers = {0};
    if (raw_digest != worker->raw_digest && answers_create(batch, &answers, &(struct failure){0})) {
        answers_widen(batch, worker->answers, answers.bytes);
        worker->digest = answers_hash(&answers);
        worker->raw_digest = raw_digest;
    }
    return raw_digest == worker->raw_digest;
}

// Looks for a write past an output's end, and applies the tolerance.
static void settle_outputs(struct worker_state *worker, struct passes *passes) {
    if (worker->user.definition == NULL || passes->job.style == JOB_READ_FLOOR ||
        passes->fault != NULL) {
        return;
    }
    size_t overrun = find_overrun(&worker->batch, worker->answers);
    if (overrun == worker->batch.cases) {
        user_code_apply_tolerance(&worker->user, &worker->batch, worker->answers,
                                  passes->time_limit);
        return;
    }
    passes->fault = "wrote outside its output; bench check says where";
    if (passes->job.progress != NULL) {
        *passes->job.progress = overrun + 1;
    }
}

static json_t *reply_error_status(const struct worker_state *worker, const struct passes *passes) {
    bool is_plugin = passes->job.solver.user_function != NULL;
    if (!is_plugin && passes->status == KR_NO_MEMORY) {
        return for_lack_of_memory(
            reply_with("skipped", "its working memory could not be allocated"));
    }
    if (worker->module.peer != NULL) {
        return reply_with("skipped", "it does not take these grids");
    }
    const char *name = passes->status == KR_NO_MEMORY      ? " (KR_NO_MEMORY)"
                       : passes->status == KR_BAD_ARGUMENT ? " (KR_BAD_ARGUMENT)"
                                                           : "";
    return reply_with("crashed", "returned %d%s, not KR_OK", (int)passes->status, name);
}

static json_t *passes_end(struct worker_state *worker, struct passes *passes,
                          struct timing timing) {
    team_dismiss(passes->job.threads);
    if (passes->team_size != passes->job.threads) {
        return reply_with("skipped",
                          "OpenMP gave %d of the %d threads; see OMP_THREAD_LIMIT and ulimit",
                          passes->team_size, passes->job.threads);
    }
    if (passes->status != KR_OK) {
        return reply_error_status(worker, passes);
    }
    settle_outputs(worker, passes);
    if (passes->fault != NULL) {
        return reply_with("crashed", "%s", passes->fault);
    }
    bool has_answers = passes->job.style != JOB_READ_FLOOR;
    if (has_answers && !update_digest(worker)) {
        return reply_with("error", "out of memory");
    }
    return json_pack("{ss sf sf sb so}", "status", "ok", "wall_ns", timing.wall_ns, "cpu_ns",
                     timing.cpu_ns, "used_threads",
                     cpu_usage_threaded(passes->before, passes->after), "answer_hash",
                     json_sprintf("%016" PRIx64, has_answers ? worker->digest : 0));
}

static struct timing time_roughly(struct passes *passes) {
    get_ready(passes);
    passes->before = cpu_usage_clocks();
    uint64_t start = clock_ns();
    make_pass(passes);
    double wall_ns = (double)(clock_ns() - start);
    passes->after = cpu_usage_clocks();
    return (struct timing){wall_ns, passes->after.process_ns - passes->before.process_ns};
}

static uint64_t memory_limit_of(const json_t *request) {
    double limit = message_number(request, "memory_limit", 0);
    return limit > 0 && limit < 0x1p63 ? (uint64_t)limit : INT64_MAX;
}

static json_t *fill_sheet(struct worker_state *worker, const json_t *request, uint64_t *sheet) {
    bool counted = worker->module.library == NULL;
    bool wants_touched = json_is_true(json_object_get(request, "resident"));
    // The answers are not the kernel's memory, so their pages are taken first.
    poison_answers(worker);
    int64_t begun = wants_touched ? touched_begin() : -1;
    if (!counted) {
        resident_peak_reset();
    }
    struct passes passes = {0};
    json_t *refusal = passes_begin(worker, request, &passes);
    if (refusal != NULL) {
        return refusal;
    }
    struct meter meter = {.limit = memory_limit_of(request)};
    passes.job.context = meter_context(&meter);
    passes.job.progress = &sheet[sheet_progress(&worker->batch)];
    if (worker->user.definition != NULL && json_is_true(json_object_get(request, "guarded"))) {
        passes.job.fault = &passes.fault;
    }
    struct timing timing = time_roughly(&passes);
    if (meter.refused) {
        team_dismiss(passes.job.threads);
        return for_lack_of_memory(reply_with("skipped",
                                             "needs more than the %s that --memory-limit leaves",
                                             units_bytes((double)meter.limit).text));
    }
    int64_t memory = counted ? (int64_t)meter.peak : resident_peak();
    int64_t touched = wants_touched ? touched_end(begun) : -1;
    json_t *reply = passes_end(worker, &passes, timing);
    json_object_set_new(reply, "memory_bytes", memory < 0 ? NULL : json_integer(memory));
    json_object_set_new(reply, "resident_bytes", touched < 0 ? NULL : json_integer(touched));
    answers_widen(&worker->batch, worker->answers, sheet);
    return reply;
}

static json_t *tell_costs(struct worker_state *worker, const json_t *request, uint64_t *sheet) {
    const struct batch *batch = &worker->batch;
    const kr_variant *variant = problem_variant(batch->problem, json_text_of(request, "variant"));
    if (variant == NULL) {
        return reply_unknown(request);
    }
    int threads = (int)fmax(1, fmin(message_number(request, "threads", 1), INT_MAX));
    for (size_t i = 0; sheet != NULL && i < batch->cases; i++) {
        sheet[i] = hunt_affords(batch, i, variant, threads, memory_limit_of(request));
    }
    struct costs costs = costs_of(variant, batch, threads);
    return json_pack("{ss sf so* sI}", "status", "ok", "work", costs.work, "memory",
                     json_real(costs.memory), "largest", (json_int_t)costs.largest);
}

// Both `answers` and `costs` write to a sheet.
static json_t *serve_sheet(struct worker_state *worker, const json_t *request, int descriptor) {
    bool wants_costs = strcmp(json_text_of(request, "request"), "costs") == 0;
    if (wants_costs && descriptor < 0) {
        return tell_costs(worker, request, NULL);
    }
    size_t size = sheet_size(&worker->batch);
    uint64_t *sheet = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (sheet == MAP_FAILED) {
        return reply_with("error", "cannot map the answer sheet: %s", strerror(errno));
    }
    json_t *reply = (wants_costs ? tell_costs : fill_sheet)(worker, request, sheet);
    munmap(sheet, size);
    return reply;
}

// Where a block lies within its page changes a kernel's speed by a few percent, and would be the
// same in every worker. This moves all later blocks by a random amount, for the interval to cover.
static void shift_heap(void) {
    enum { FRESH_BYTES = 64 << 10, PAGE_BYTES = 4096 };
    static void *volatile padding;
    if (padding == NULL) {
        padding = malloc(FRESH_BYTES + clock_ns() % (PAGE_BYTES - 3));
    }
}

static json_t *serve_sample(struct worker_state *worker, struct passes *passes) {
    struct failure failure = {0};
    timer_function *measure = timer_load(&failure);
    if (measure == NULL) {
        return reply_with("error", "%s", failure.message);
    }
    shift_heap();
    struct timed_work work = {passes, start_clocks, make_pass, stop_clocks};
    struct timing timing;
    watchdog_set(passes->time_limit);
    bool measured = measure(&work, passes->count, &timing);
    watchdog_set(0);
    if (!measured) {
        return reply_with("error", "Google Benchmark measured nothing");
    }
    double wait_ns =
        cpu_usage_wait(passes->before, passes->after, timing, passes->count, passes->job.threads);
    json_t *reply = passes_end(worker, passes, timing);
    json_object_set_new(reply, "wait_ns", wait_ns >= 0 ? json_real(wait_ns) : NULL);
    return reply;
}

// The bodies differ, so that the two are neither dropped nor folded into one.
static volatile bool counting;

__attribute__((noinline)) void kr_count_begin(void) {
    counting = true;
}

__attribute__((noinline)) void kr_count_end(void) {
    counting = false;
}

// What malloc costs depends on the gaps that earlier messages left in the heap, which any change to
// the protocol moves. This fills them, and returns the blocks as a list.
static void **fill_heap_gaps(void) {
    void **blocks = NULL;
    malloc_trim(0);
    // A block takes at least 16 bytes. Another allocator leaves these figures at 0.
    struct mallinfo2 heap = mallinfo2();
    for (size_t left = heap.fordblks / 16; left > 0 && heap.fordblks > heap.keepcost; left--) {
        void **block = xcheck(malloc(sizeof *block));
        *block = blocks;
        blocks = block;
        heap = mallinfo2();
    }
    return blocks;
}

static json_t *serve_count(struct worker_state *worker, struct passes *passes) {
    get_ready(passes);
    void **blocks = fill_heap_gaps();
    kr_count_begin();
    make_pass(passes);
    kr_count_end();
    for (void **next; blocks != NULL; blocks = next) {
        next = *blocks;
        free(blocks);
    }
    return passes_end(worker, passes, (struct timing){0, 0});
}

json_t *serve_on_batch(struct worker_state *worker, const json_t *request, int descriptor) {
    const char *name = json_text_of(request, "request");
    bool has_sheet = strcmp(name, "answers") == 0 || strcmp(name, "costs") == 0;
    bool is_sample = strcmp(name, "sample") == 0;
    if (worker->batch.problem == NULL || !(has_sheet || is_sample || strcmp(name, "count") == 0)) {
        return reply_with("unknown", "this build has no request '%s', or no batch for it", name);
    }
    struct passes passes = {0};
    json_t *reply = has_sheet ? serve_sheet(worker, request, descriptor)
                              : passes_begin(worker, request, &passes);
    return reply != NULL ? reply : (is_sample ? serve_sample : serve_count)(worker, &passes);
}
