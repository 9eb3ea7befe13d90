#include "bench/contestants/worker.h"

#include "bench/contestants/valgrind.h"
#include "bench/os/machine.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// A worker stops itself at its limit, and says what was running. It gets this long to do so.
static const double SLACK_SECONDS = 2;

// What a request costs beside its passes: poisoning, digests, a peer's preparation.
static double overhead_seconds(const struct batch *batch) {
    return SLACK_SECONDS + 2e-9 * (double)batch->size + 5e-8 * (double)batch->cases;
}

// Sees to it that a process runs and holds the batch, unless `attempt` says why not.
static bool ensure_batch(struct worker *worker, const struct task *task, struct attempt *attempt,
                         struct failure *failure) {
    const struct batch *batch = task->batch;
    struct stat file = {0};
    fstat(batch->descriptor, &file);
    if (!worker_start(worker, &task->limits, attempt, failure)) {
        return false;
    }
    if (attempt->status != ROW_OK || worker->batch == file.st_ino) {
        return true;
    }
    bool ok = worker_ask(
        worker,
        json_pack("{ss ss ss*}", "request", "load", "problem", batch->problem->name, "library",
                  batch->problem->library),
        batch->descriptor,
        worker_backstop(worker, (double)WORKER_SETUP_SECONDS + overhead_seconds(batch), 0), attempt,
        failure);
    worker->batch = ok && attempt->status == ROW_OK ? file.st_ino : 0;
    return ok;
}

// The backstop leaves some slack, so the limits themselves are applied here.
static void apply_limits(const struct worker *worker, const struct limits *limits,
                         struct attempt *attempt) {
    struct process_limits exact = worker_backstop(worker, limits->seconds, limits->memory_bytes);
    bool ran = attempt->status == ROW_OK;
    if (attempt->status == ROW_TIMEOUT ||
        (ran && exact.seconds > 0 && attempt->wall_ns > exact.seconds * 1e9)) {
        attempt_set_status(attempt, ROW_TIMEOUT, "ran past the --time-limit of %s",
                           units_time(limits->seconds * 1e9).text);
    } else if (ran && exact.memory_bytes > 0 && attempt->memory_bytes > 0 &&
               (uint64_t)attempt->memory_bytes > exact.memory_bytes) {
        attempt->out_of_memory = true;
        attempt_set_status(attempt, ROW_CRASHED, "took %s, past the memory limit of %s",
                           units_bytes((double)attempt->memory_bytes).text,
                           units_bytes((double)limits->memory_bytes).text);
    }
}

static bool run(struct worker *worker, const char *name, const struct task *task, uint64_t passes,
                int sheet, struct attempt *attempt, struct failure *failure) {
    bool ok = ensure_batch(worker, task, attempt, failure);
    if (!ok || attempt->status != ROW_OK) {
        return ok;
    }
    const struct limits *limits = &task->limits;
    double seconds = fmin(limits->seconds, INT32_MAX);
    json_t *request = json_pack("{ss ss ss si sI sf sf sb sb si}", "request", name, "variant",
                                task->entry.variant, "isa", task->entry.isa, "threads",
                                worker->tool != TOOL_NONE ? 1 : task->entry.threads, "passes",
                                (json_int_t)passes, "time_limit", seconds, "memory_limit",
                                (double)limits->memory_bytes, "resident", task->measures_touched,
                                "guarded", task->guarded, "placement", (int)task->placement);
    double deadline = seconds > 0 ? seconds * (double)passes + overhead_seconds(task->batch) : 0;
    deadline = task_limits(task, deadline).seconds;
    if (!worker_ask(worker, request, sheet,
                    worker_backstop(worker, fmin(deadline, INT32_MAX), limits->memory_bytes),
                    attempt, failure)) {
        return false;
    }
    bool is_in_matches =
        attempt->status != ROW_OK && strstr(attempt->detail, MATCHES_FAULT) != NULL;
    apply_limits(worker, limits, attempt);
    return !is_in_matches ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: matches() failed on the output of %s: %s",
                     task->batch->problem->source, task->entry.variant, attempt->detail);
}

// Makes a request that fills a sheet. Unmap `*sheet` if true is returned.
static bool run_on_sheet(struct worker *worker, const char *name, const struct task *task,
                         uint64_t **sheet, struct attempt *attempt, struct failure *failure) {
    size_t size = sheet_size(task->batch);
    int file;
    if (!memory_file_create(size, &file, failure)) {
        return false;
    }
    bool ok = run(worker, name, task, 1, file, attempt, failure);
    *sheet = ok ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    if (ok && *sheet == MAP_FAILED) {
        fail_with_errno(failure, "cannot read a worker's answers");
    }
    close(file);
    return *sheet != MAP_FAILED;
}

// A plugin that takes its answers to start as 0 would otherwise seem to answer nonsense.
static void find_unwritten(const struct batch *batch, const uint64_t *sheet,
                           struct attempt *attempt) {
    uint64_t poison = 0;
    memset(&poison, ANSWER_POISON, batch->problem->answer_size);
    for (size_t i = 0; i < batch->cases && attempt->status == ROW_OK; i++) {
        if (sheet[i] == poison) {
            attempt->failed_case = (int64_t)i;
            attempt_set_status(attempt, ROW_WRONG,
                               "left its answer unwritten; answers do not start as 0");
        }
    }
}

static bool worker_answers(struct contestant *self, const struct task *task,
                           struct answers *answers, struct attempt *attempt,
                           struct failure *failure) {
    size_t cases = task->batch->cases;
    uint64_t *sheet;
    if (task->measures_touched) {
        worker_close(self);
    }
    if (!run_on_sheet((struct worker *)self, "answers", task, &sheet, attempt, failure)) {
        return false;
    }
    if (task->measures_touched) {
        worker_close(self);
    }
    uint64_t progress = sheet[sheet_progress(task->batch)];
    if (attempt->status == ROW_OK) {
        memcpy(answers->bytes, sheet, answers->size);
    } else if (attempt->status != ROW_SKIPPED && (cases == 1 || progress - 1 < cases)) {
        attempt->failed_case = cases == 1 ? 0 : (int64_t)progress - 1;
    }
    if (self->spec.kind == CONTESTANT_PLUGIN && answers->places == NULL) {
        find_unwritten(task->batch, sheet, attempt);
    }
    munmap(sheet, sheet_size(task->batch));
    return true;
}

static bool worker_sample(struct contestant *self, const struct task *task, uint64_t passes,
                          struct attempt *attempt, struct failure *failure) {
    struct worker *worker = (struct worker *)self;
    worker->trace = task->trace;
    bool ok = run(worker, "sample", task, passes, -1, attempt, failure);
    worker->trace = NULL;
    return ok;
}

// Each count starts from the same heap, so that it does not depend on what ran before it.
static bool worker_count(struct contestant *self, const struct task *task, struct attempt *attempt,
                         struct failure *failure) {
    struct worker *worker = (struct worker *)self;
    worker_close(&worker->base);
    worker->tool = task->simulates ? TOOL_SIMULATOR : TOOL_COUNTER;
    struct profile *profile = task->profile;
    bool ok = run(worker, "count", task, 1, -1, attempt, failure);
    if (ok && attempt->status == ROW_OK) {
        ok = profile_read(worker_counts_path(worker).text, PROFILE_FIRST_DUMP, profile, failure) &&
             (profile->first_dump.instructions > 0 ||
              fail_with(failure, OUTCOME_CANNOT, "Valgrind counted no instructions in %s",
                        worker->path));
        attempt->counts = profile->first_dump;
    }
    worker_close(&worker->base);
    worker->tool = TOOL_NONE;
    return ok;
}

static bool worker_costs(struct contestant *self, const struct task *task, struct costs *costs,
                         bool *quick, struct failure *failure) {
    struct worker *worker = (struct worker *)self;
    struct task untimed = *task;
    untimed.limits.seconds = 0;
    struct attempt attempt;
    uint64_t *sheet;
    if (quick == NULL ? !run(worker, "costs", &untimed, 1, -1, &attempt, failure)
                      : !run_on_sheet(worker, "costs", &untimed, &sheet, &attempt, failure)) {
        return false;
    }
    if (quick != NULL) {
        for (size_t i = 0; i < task->batch->cases; i++) {
            quick[i] = sheet[i] != 0;
        }
        munmap(sheet, sheet_size(task->batch));
    }
    const json_t *reply = worker->reply;
    if (attempt.status == ROW_OK) {
        *costs = (struct costs){message_number(reply, "work", NAN),
                                message_number(reply, "memory", INFINITY),
                                (size_t)message_number(reply, "largest", 0)};
    }
    return attempt.status == ROW_OK || attempt.status == ROW_SKIPPED ||
           fail_with(failure, OUTCOME_CANNOT, "a worker failed: %s", attempt.detail);
}

bool worker_fill(struct contestant *self, enum fill_step step, int descriptor, size_t cases,
                 const struct limits *limits, struct attempt *attempt, struct failure *failure) {
    // A hunt's cases each have the limit to themselves, but a large batch cannot have it for each.
    enum { MOST_LIMITS = 4 };
    struct worker *worker = (struct worker *)self;
    if (!worker_start(worker, limits, attempt, failure)) {
        return false;
    }
    double seconds = limits->seconds * fmin((double)cases, MOST_LIMITS) + SLACK_SECONDS;
    bool ok = attempt->status != ROW_OK ||
              worker_ask(worker,
                         json_pack("{ss si sf}", "request", "fill", "step", (int)step, "time_limit",
                                   limits->seconds),
                         descriptor, worker_backstop(worker, seconds, limits->memory_bytes),
                         attempt, failure);
    apply_limits(worker, limits, attempt);
    return ok;
}

static struct contestant *worker_copy(const struct contestant *self) {
    struct worker *worker = xcalloc(1, sizeof *worker);
    *worker = (struct worker){*self, ((const struct worker *)self)->path, .counts = -1};
    return &worker->base;
}

static bool ask_for_catalog(struct worker *worker, struct catalog *catalog,
                            struct failure *failure) {
    bool in_valgrind = worker->tool != TOOL_NONE;
    struct attempt attempt;
    uint64_t memory_bytes = contestant_is_users(&worker->base) ? machine_memory_bytes() / 2 : 0;
    if (!worker_start(worker, &(struct limits){0, memory_bytes, NULL}, &attempt, failure)) {
        return false;
    }
    if (attempt.status == ROW_OK && json_object_get(worker->reply, "variants") != NULL) {
        catalog_from_message(worker->reply, catalog);
        return json_object_get(worker->reply, "flags") != NULL ||
               fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s is too old a bench to be measured by this one: take commit 2f23ca1 or "
                         "a later one, or compare their stored reports with bench compare",
                         worker->path);
    }
    // A plugin that dies while it loads is entered for every problem, so that its rows say why.
    if (worker->base.spec.kind == CONTESTANT_PLUGIN) {
        catalog_add(catalog, NULL, PLUGIN_VARIANT, false);
        return true;
    }
    if (worker->base.spec.kind == CONTESTANT_PROBLEM) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "cannot load the problem %s: %s",
                         worker->base.spec.source, attempt.detail);
    }
    bool is_ours = in_valgrind || worker->base.spec.kind == CONTESTANT_PEER;
    return fail_with(failure, is_ours ? OUTCOME_CANNOT : OUTCOME_BAD_INPUT,
                     "%s does not answer as a bench executable%s: %s", worker->path,
                     in_valgrind ? " under Valgrind" : "", attempt.detail);
}

bool worker_create(const struct contestant_spec *spec, const char *path, enum metric metric,
                   struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure) {
    static const struct contestant_type type = {.answers = worker_answers,
                                                .sample = worker_sample,
                                                .count = worker_count,
                                                .costs = worker_costs,
                                                .copy = worker_copy,
                                                .close = worker_close,
                                                .memory_slack_bytes = 32 << 10};
    struct worker *worker = xcalloc(1, sizeof *worker);
    *worker = (struct worker){{&type, *spec, catalog}, path, .counts = -1};
    *contestant = &worker->base;
    worker->tool = metric == METRIC_INSTRUCTIONS ? TOOL_COUNTER : TOOL_NONE;
    worker->trace = contestant_is_users(&worker->base) ? spec->trace : NULL;
    bool ok = ask_for_catalog(worker, catalog, failure);
    if (catalog->description != NULL) {
        worker->base.spec.kind = CONTESTANT_PROBLEM;
        worker->base.spec.name = NULL;
    }
    worker->trace = NULL;
    worker_close(&worker->base);
    worker->tool = TOOL_NONE;
    return ok;
}
