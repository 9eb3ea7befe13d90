#include "bench/contestants/worker.h"

#include "bench/base/locate.h"
#include "bench/base/units.h"
#include "bench/contestants/worker_link.h"
#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SETUP_SECONDS = 60,        // for starting, and for loading a batch
    PLUGIN_START_SECONDS = 10, // or the time limit if that is longer: its initialisers may hang
    VALGRIND_SLOWDOWN = 100,
};

struct worker {
    struct contestant base;
    struct worker_link link;
    struct buffer executable, module, source;
    struct offer offer;
    bool has_offer;
    const struct batch *batch;
    bool holds_batch; // the running process has it
    bool has_worked;  // the running process has run a kernel
};

static bool is_counting(const struct worker *worker) {
    return worker->link.options.metric == METRIC_INSTRUCTIONS;
}

// A module's memory is what is resident; a built-in kernel's is counted by the worker itself.
static struct process_limits backstop(const struct worker *worker, double seconds,
                                      uint64_t memory_bytes) {
    bool watched = worker->module.length > 0 && !is_counting(worker);
    return (struct process_limits){seconds * (is_counting(worker) ? VALGRIND_SLOWDOWN : 1),
                                   watched ? memory_bytes : 0};
}

// What a request costs beside its passes: poisoning, digests, a peer's preparation.
static double overhead_seconds(const struct batch *batch) {
    return 0.5 + 2e-9 * (double)batch->size + 5e-8 * (double)batch->cases;
}

// The dynamic linker starts its message with the path, which may be that of a scratch file.
static const char *without_path(const char *message, const struct buffer *path) {
    bool starts = strncmp(message, buffer_text(path), path->length) == 0 &&
                  strncmp(message + path->length, ": ", 2) == 0;
    return starts ? message + path->length + 2 : message;
}

static bool read_reply(const struct worker *worker, const json_t *reply, struct attempt *attempt,
                       struct failure *failure) {
    const char *status = message_text(reply, "status"), *detail = message_text(reply, "detail");
    if (strcmp(status, "ok") == 0) {
        attempt->wall_ns = message_number(reply, "wall_ns", NAN);
        attempt->cpu_ns = message_number(reply, "cpu_ns", NAN);
        attempt->memory_bytes = (int64_t)message_number(reply, "memory_bytes", UNKNOWN_COUNT);
        attempt->answer_hash = strtoull(message_text(reply, "answer_hash"), NULL, 16);
        return true;
    }
    if (strcmp(status, "refused") == 0) {
        bool is_plugin = worker->link.options.plugin != NULL;
        return fail_with(failure, is_plugin ? OUTCOME_BAD_INPUT : OUTCOME_CANNOT,
                         "cannot load the %s %s: %s", is_plugin ? "plugin" : "peer",
                         buffer_text(worker->source.length > 0 ? &worker->source : &worker->module),
                         without_path(detail, &worker->module));
    }
    if (strcmp(status, "error") == 0) {
        return fail_with(failure, OUTCOME_CANNOT, "a worker failed: %s", detail);
    }
    attempt->unknown_entry = strcmp(status, "unknown") == 0;
    attempt->status = strcmp(status, "crashed") == 0 ? ROW_CRASHED : ROW_SKIPPED;
    snprintf(attempt->detail, sizeof attempt->detail, "%s", detail);
    return true;
}

static bool ask(struct worker *worker, json_t *request, int descriptor,
                struct process_limits limits, struct attempt *attempt, struct failure *failure) {
    json_t *reply;
    bool ok = link_ask(&worker->link, request, descriptor, &limits, &reply, attempt, failure) &&
              (reply == NULL || read_reply(worker, reply, attempt, failure));
    if (ok && !worker->has_offer && json_object_get(reply, "variants") != NULL) {
        worker->has_offer = true;
        ok = offer_from_message(reply, &worker->offer, failure);
    }
    json_decref(reply);
    return ok;
}

static bool start(struct worker *worker, const struct limits *limits, struct attempt *attempt,
                  struct failure *failure) {
    link_stop(&worker->link);
    worker->holds_batch = worker->has_worked = false;
    bool is_plugin = worker->link.options.plugin != NULL;
    double seconds = is_plugin ? fmax(PLUGIN_START_SECONDS, limits->seconds) : SETUP_SECONDS;
    bool ok = link_start(&worker->link, failure) &&
              ask(worker, json_pack("{ss si}", "request", "hello", "version", PROTOCOL_VERSION), -1,
                  backstop(worker, seconds, limits->memory_bytes), attempt, failure);
    if (ok && is_plugin && attempt->status != ROW_OK) {
        struct attempt bare = *attempt;
        snprintf(attempt->detail, sizeof attempt->detail, "%.480s (while being loaded)",
                 bare.detail);
    }
    return ok;
}

// Sees to it that a process runs and holds the batch, unless `attempt` says why not.
static bool get_ready(struct worker *worker, const struct limits *limits, struct attempt *attempt,
                      struct failure *failure) {
    *attempt = attempt_blank();
    if (worker->link.process == NULL && !start(worker, limits, attempt, failure)) {
        return false;
    }
    if (attempt->status != ROW_OK || worker->holds_batch) {
        return true;
    }
    const struct batch *batch = worker->batch;
    bool ok = ask(worker, json_pack("{ss ss}", "request", "load", "problem", batch->problem->name),
                  batch->descriptor, backstop(worker, SETUP_SECONDS + overhead_seconds(batch), 0),
                  attempt, failure);
    worker->holds_batch = ok && attempt->status == ROW_OK;
    return ok;
}

// A plugin that dies while it loads is entered for everything, so that its rows say why.
static bool offer_for_dead_plugin(struct worker *worker, struct failure *failure) {
    for (size_t i = 0; i < problem_count && !worker->has_offer; i++) {
        if (!offer_add_outsider(&worker->offer, problems[i]->name, PLUGIN_VARIANT, false,
                                failure)) {
            return false;
        }
    }
    worker->has_offer = true;
    return true;
}

static bool worker_open(struct contestant *self, struct failure *failure) {
    struct worker *worker = (struct worker *)self;
    const struct worker_options *options = &worker->link.options;
    struct attempt attempt = attempt_blank();
    struct limits limits = {0, options->plugin != NULL ? machine_memory_bytes() / 2 : 0};
    if (!start(worker, &limits, &attempt, failure)) {
        return false;
    }
    if (attempt.status == ROW_OK && worker->has_offer) {
        return true;
    }
    if (options->plugin != NULL) {
        return offer_for_dead_plugin(worker, failure);
    }
    bool is_ours = is_counting(worker) || options->peer != NULL;
    return fail_with(failure, is_ours ? OUTCOME_CANNOT : OUTCOME_BAD_INPUT,
                     "%s does not answer as a bench executable%s: %s", options->executable,
                     is_counting(worker) ? " under Valgrind" : "", attempt.detail);
}

static bool worker_load(struct contestant *self, const struct batch *batch,
                        struct failure *failure) {
    (void)failure;
    struct worker *worker = (struct worker *)self;
    worker->batch = batch;
    worker->holds_batch = false;
    return true;
}

// The backstop leaves some slack, so the limits themselves are applied here.
static void apply_limits(const struct worker *worker, const struct limits *limits,
                         struct attempt *attempt) {
    struct process_limits exact = backstop(worker, limits->seconds, limits->memory_bytes);
    bool ran = attempt->status == ROW_OK;
    if (attempt->status == ROW_TIMEOUT ||
        (ran && exact.seconds > 0 && attempt->wall_ns > exact.seconds * 1e9)) {
        attempt->status = ROW_TIMEOUT;
        snprintf(attempt->detail, sizeof attempt->detail, "ran past the --time-limit of %s",
                 units_time(limits->seconds * 1e9).text);
    } else if (ran && exact.memory_bytes > 0 && attempt->memory_bytes > 0 &&
               (uint64_t)attempt->memory_bytes > exact.memory_bytes) {
        attempt->status = ROW_CRASHED;
        attempt->out_of_memory = true;
        snprintf(attempt->detail, sizeof attempt->detail, "took %s, past the memory limit of %s",
                 units_bytes((double)attempt->memory_bytes).text,
                 units_bytes((double)limits->memory_bytes).text);
    }
}

static bool run(struct worker *worker, const char *name, const struct entry *entry,
                const struct limits *limits, uint64_t passes, int descriptor,
                struct attempt *attempt, struct failure *failure) {
    if (!get_ready(worker, limits, attempt, failure)) {
        return false;
    }
    if (attempt->status != ROW_OK) {
        return true;
    }
    // A plugin's entry is named by its user, in bytes that need not be text.
    bool named = worker->module.length == 0;
    double seconds = fmin(limits->seconds, INT32_MAX);
    json_t *request =
        json_pack("{ss ss* ss* si sI sf sf}", "request", name, "variant",
                  named ? entry->variant : NULL, "isa", named ? entry->isa : NULL, "threads",
                  is_counting(worker) ? 1 : entry->threads, "passes", (json_int_t)passes,
                  "time_limit", seconds, "memory_limit", (double)limits->memory_bytes);
    double deadline = seconds > 0 ? seconds * (double)passes + overhead_seconds(worker->batch) : 0;
    worker->has_worked = true;
    if (!ask(worker, request, descriptor,
             backstop(worker, fmin(deadline, INT32_MAX), limits->memory_bytes), attempt, failure)) {
        return false;
    }
    apply_limits(worker, limits, attempt);
    return true;
}

static bool read_sheet(int descriptor, size_t cases, uint64_t *answers, struct attempt *attempt,
                       struct failure *failure) {
    uint64_t *sheet = mmap(NULL, sheet_size(cases), PROT_READ, MAP_SHARED, descriptor, 0);
    if (sheet == MAP_FAILED) {
        return fail_with_errno(failure, "cannot read a worker's answers");
    }
    if (attempt->status == ROW_OK) {
        memcpy(answers, sheet, cases * sizeof *answers);
    } else if (attempt->status != ROW_SKIPPED && (cases == 1 || sheet[cases] - 1 < cases)) {
        attempt->failed_case = cases == 1 ? 0 : (int64_t)sheet[cases] - 1;
    }
    munmap(sheet, sheet_size(cases));
    return true;
}

// A plugin that takes its answers to start as 0 would otherwise seem to answer nonsense.
static void find_unwritten(const struct batch *batch, const uint64_t *answers,
                           struct attempt *attempt) {
    uint64_t poison = 0;
    memset(&poison, ANSWER_POISON, batch->problem->answer_size);
    for (size_t i = 0; i < batch->cases && attempt->status == ROW_OK; i++) {
        if (answers[i] == poison) {
            attempt->status = ROW_WRONG;
            attempt->failed_case = (int64_t)i;
            snprintf(attempt->detail, sizeof attempt->detail,
                     "left its answer unwritten; answers do not start as 0");
        }
    }
}

static bool worker_answers(struct contestant *self, const struct entry *entry,
                           const struct limits *limits, uint64_t *answers, struct attempt *attempt,
                           struct failure *failure) {
    struct worker *worker = (struct worker *)self;
    size_t cases = worker->batch->cases;
    int sheet;
    if (!memory_file_create(sheet_size(cases), &sheet, failure)) {
        return false;
    }
    bool ok = run(worker, "answers", entry, limits, 1, sheet, attempt, failure) &&
              read_sheet(sheet, cases, answers, attempt, failure);
    close(sheet);
    if (ok && worker->link.options.plugin != NULL) {
        find_unwritten(worker->batch, answers, attempt);
    }
    return ok;
}

static bool worker_sample(struct contestant *self, const struct entry *entry,
                          const struct limits *limits, uint64_t passes, struct attempt *attempt,
                          struct failure *failure) {
    struct worker *worker = (struct worker *)self;
    if (!is_counting(worker)) {
        return run(worker, "sample", entry, limits, passes, -1, attempt, failure);
    }
    // Each count starts from the same heap, so that it does not depend on what ran before it.
    if (worker->has_worked) {
        link_stop(&worker->link);
    }
    bool ok = run(worker, "count", entry, limits, 1, -1, attempt, failure);
    attempt->wall_ns = attempt->cpu_ns = NAN;
    return ok && (attempt->status != ROW_OK ||
                  link_instructions(&worker->link, &attempt->instructions, failure));
}

static void worker_close(struct contestant *self) {
    link_stop(&((struct worker *)self)->link);
}

static void worker_destroy(struct contestant *self) {
    struct worker *worker = (struct worker *)self;
    worker_close(self);
    buffer_free(&worker->executable);
    buffer_free(&worker->module);
    buffer_free(&worker->source);
    offer_free(&worker->offer);
    free(worker);
}

static const struct contestant_type worker_type = {.open = worker_open,
                                                   .load = worker_load,
                                                   .answers = worker_answers,
                                                   .sample = worker_sample,
                                                   .close = worker_close,
                                                   .destroy = worker_destroy};

// A name without a slash would be looked up in PATH, or by the dynamic linker.
static bool copy_path(const char *path, struct buffer *copy, struct failure *failure) {
    buffer_printf(copy, "%s%s", path[0] == '-' || strchr(path, '/') == NULL ? "./" : "", path);
    return buffer_check(copy, failure);
}

bool worker_create(const struct worker_options *options, struct contestant **contestant,
                   struct failure *failure) {
    struct worker *worker = malloc(sizeof *worker);
    if (worker == NULL) {
        return fail_out_of_memory(failure);
    }
    *worker = (struct worker){.base = {&worker_type, KIND_KERNEL}, .link.counts = -1};
    const char *module = options->plugin != NULL ? options->plugin : options->peer;
    bool ok = options->executable != NULL
                  ? copy_path(options->executable, &worker->executable, failure)
                  : locate_executable(&worker->executable, failure);
    buffer_puts(&worker->source, options->source != NULL ? options->source : "");
    if (!ok || !buffer_check(&worker->source, failure) ||
        (module != NULL && !copy_path(module, &worker->module, failure))) {
        worker_destroy(&worker->base);
        return false;
    }
    worker->link.options =
        (struct worker_options){.executable = worker->executable.data,
                                .plugin = options->plugin != NULL ? worker->module.data : NULL,
                                .peer = options->plugin == NULL ? worker->module.data : NULL,
                                .metric = options->metric};
    *contestant = &worker->base;
    return true;
}

const struct offer *worker_offer(const struct contestant *worker) {
    return &((const struct worker *)worker)->offer;
}
