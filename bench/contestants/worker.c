#include "bench/contestants/kinds.h"

#include "bench/contestants/compile.h"
#include "bench/contestants/valgrind.h"
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/worker/protocol.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SETUP_SECONDS = 60,        // for starting, and for loading a batch
    PLUGIN_START_SECONDS = 10, // or the time limit if that is longer: its initialisers may hang
};

struct worker {
    struct contestant base;
    const char *path; // the executable of a build, or else the shared object
    enum { TOOL_NONE, TOOL_COUNTER, TOOL_SIMULATOR } tool; // Valgrind's, for the next start
    struct trace *trace;                                   // for the next start, or NULL
    struct process *process;                               // NULL while none runs
    int counts;    // the memory file that Valgrind writes to, or -1
    ino_t batch;   // the file of the batch that the process holds, or 0
    json_t *reply; // to the last request
};

// What the worker is told to load, or NULL for a build.
static const char *module_kind(const struct worker *worker) {
    enum contestant_kind kind = worker->base.spec.kind;
    return kind == CONTESTANT_PEER      ? "peer"
           : kind == CONTESTANT_PLUGIN  ? "plugin"
           : kind == CONTESTANT_PROBLEM ? "problem"
                                        : NULL;
}

// A name for the memory file, so that no file is left behind however bench ends.
static struct path counts_path(const struct worker *worker) {
    return path_format("/proc/%d/fd/%d", (int)getpid(), worker->counts);
}

static void worker_close(struct contestant *self) {
    struct worker *worker = (struct worker *)self;
    process_free(worker->process);
    json_decref(worker->reply);
    close(worker->counts);
    *worker = (struct worker){*self, worker->path, worker->tool, worker->trace, .counts = -1};
}

static bool launch(struct worker *worker, struct failure *failure) {
    bool counting = worker->tool != TOOL_NONE, simulating = worker->tool == TOOL_SIMULATOR;
    if (counting && !(valgrind_require("--metric instructions", failure) &&
                      memory_file_create(0, &worker->counts, failure))) {
        return false;
    }
    struct path own = path_of_bench(),
                out_file = path_format("--callgrind-out-file=%s", counts_path(worker).text);
    const char *const argv[] = {CALLGRIND_WORDS, "--zero-before=kr_count_begin",
                                "--dump-before=kr_count_end",
                                // Fixed sizes, so that a count does not depend on the machine.
                                "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64",
                                simulating ? "--cache-sim=yes" : "--cache-sim=no",
                                simulating ? "--branch-sim=yes" : "--branch-sim=no", out_file.text,
                                module_kind(worker) ? own.text : worker->path, WORKER_ARGUMENT,
                                module_kind(worker), worker->path, NULL};
    enum { OWN_WORDS = 5, VALGRIND_WORDS = COUNT_OF(argv) - OWN_WORDS };
    // A run path would lose to a library of the same name that bench itself loads, such as libz.
    const struct buffer *folders = worker->base.spec.library_path;
    const char *inherited = getenv("LD_LIBRARY_PATH");
    char *libraries = xasprintf("LD_LIBRARY_PATH=%s%s", folders ? buffer_text(folders) : "",
                                inherited ? inherited : "");
    char *last = &libraries[strlen(libraries) - 1];
    if (*last == ':') { // which would add the current folder
        *last = '\0';
    }
    const char *const environment[] = {
        "BENCHMARK_*", libraries,
        // Threads stay awake from one pass to the next, but not for long on a crowded machine.
        "OMP_WAIT_POLICY", "GOMP_SPINCOUNT=3000", "KMP_BLOCKTIME=1", "OMP_DYNAMIC=false",
        contestant_is_users(&worker->base) ? "OMP_STACKSIZE=256M" : "OMP_STACKSIZE",
        // Otherwise the dynamic linker's work would be counted with the kernel's.
        counting ? "LD_BIND_NOW=1" : NULL, NULL};
    struct process_spec spec = {.argv = counting ? argv : argv + VALGRIND_WORDS,
                                .environment = environment,
                                // A plugin's output would mix with its last words.
                                .discards_output = true,
                                .large_stack = contestant_is_users(&worker->base),
                                .trace = worker->trace};
    bool started = process_start(&spec, &worker->process, failure);
    free(libraries);
    return started;
}

// A module's memory is what is resident; a built-in kernel's is counted by the worker itself.
static struct process_limits backstop(const struct worker *worker, double seconds,
                                      uint64_t memory_bytes) {
    if (worker->tool != TOOL_NONE) {
        return (struct process_limits){seconds * (double)VALGRIND_SLOWDOWN, 0};
    }
    return (struct process_limits){seconds,
                                   worker->base.spec.kind != CONTESTANT_BUILD ? memory_bytes : 0};
}

// What a request costs beside its passes: poisoning, digests, a peer's preparation.
static double overhead_seconds(const struct batch *batch) {
    return 0.5 + 2e-9 * (double)batch->size + 5e-8 * (double)batch->cases;
}

// The dynamic linker starts its message with the path, which may be that of a scratch file.
static const char *without_path(const char *message, const char *path) {
    size_t length = strlen(path);
    bool starts = strncmp(message, path, length) == 0 && strncmp(message + length, ": ", 2) == 0;
    return starts ? message + length + 2 : message;
}

static bool read_reply(const struct worker *worker, struct attempt *attempt,
                       struct failure *failure) {
    const json_t *reply = worker->reply;
    const char *status = json_text_of(reply, "status"), *detail = json_text_of(reply, "detail");
    if (strcmp(status, "ok") == 0) {
        attempt->wall_ns = message_number(reply, "wall_ns", NAN);
        attempt->cpu_ns = message_number(reply, "cpu_ns", NAN);
        attempt->wait_ns = message_number(reply, "wait_ns", NAN);
        attempt->used_threads = json_is_true(json_object_get(reply, "used_threads"));
        attempt->memory_bytes = (int64_t)message_number(reply, "memory_bytes", UNKNOWN_COUNT);
        attempt->resident_bytes = (int64_t)message_number(reply, "resident_bytes", UNKNOWN_COUNT);
        attempt->answer_hash = strtoull(json_text_of(reply, "answer_hash"), NULL, 16);
        return true;
    }
    if (strcmp(status, "refused") == 0) {
        bool is_users = contestant_is_users(&worker->base);
        return fail_with(failure, is_users ? OUTCOME_BAD_INPUT : OUTCOME_CANNOT,
                         "cannot load the %s %s: %s%s", module_kind(worker),
                         is_users ? worker->base.spec.source : worker->path,
                         without_path(detail, worker->path), is_users ? link_remedy(detail) : "");
    }
    if (strcmp(status, "error") == 0) {
        return fail_with(failure, OUTCOME_CANNOT, "a worker failed: %s", detail);
    }
    attempt->out_of_memory = json_is_true(json_object_get(reply, "out_of_memory"));
    attempt_set_status(attempt, strcmp(status, "crashed") == 0 ? ROW_CRASHED : ROW_SKIPPED, "%s",
                       detail);
    return true;
}

// Takes the request. `reply` stays NULL unless a valid one comes.
static bool exchange(struct worker *worker, json_t *request, int descriptor,
                     const struct process_limits *limits, struct failure *failure) {
    struct process *process = worker->process;
    struct buffer frame = {0};
    message_encode(request, &frame);
    uint8_t prefix[MESSAGE_PREFIX_SIZE] = {0};
    bool ok = process_send(process, frame.data, frame.length, descriptor, limits, failure) &&
              process_receive(process, prefix, sizeof prefix, limits, failure);
    size_t length = message_length(prefix);
    char *text = xcalloc(length, 1);
    ok = ok && process_receive(process, text, length, limits, failure);
    json_decref(worker->reply);
    worker->reply = ok && !process_ended(process) ? json_loadb(text, length, 0, NULL) : NULL;
    free(text);
    buffer_free(&frame);
    return ok;
}

// If the worker dies, passes a limit or sends no valid reply, `attempt` says so, and it is closed.
static bool ask(struct worker *worker, json_t *request, int descriptor,
                struct process_limits limits, struct attempt *attempt, struct failure *failure) {
    bool ok = exchange(worker, request, descriptor, &limits, failure);
    if (worker->reply != NULL) {
        return read_reply(worker, attempt, failure);
    }
    const struct process_result *result = process_ended(worker->process);
    if (ok && result == NULL) {
        attempt_set_status(attempt, ROW_CRASHED, "it wrote to descriptor 3, which is bench's own");
    } else if (ok) {
        attempt_fail(attempt, "", result);
        bool is_own_alarm = result->end == PROCESS_SIGNALLED && result->code == SIGALRM;
        attempt->status = is_own_alarm ? ROW_TIMEOUT : attempt->status;
    }
    worker_close(&worker->base);
    return ok;
}

// Sees to it that a process runs, unless `attempt` says why not.
static bool start(struct worker *worker, const struct limits *limits, struct attempt *attempt,
                  struct failure *failure) {
    *attempt = attempt_blank();
    bool is_users = contestant_is_users(&worker->base);
    double seconds = is_users ? fmax(PLUGIN_START_SECONDS, limits->seconds) : (double)SETUP_SECONDS;
    bool ok = worker->process != NULL ||
              (launch(worker, failure) &&
               ask(worker, json_pack("{ss si}", "request", "hello", "version", PROTOCOL_VERSION),
                   -1, backstop(worker, seconds, limits->memory_bytes), attempt, failure));
    if (ok && is_users && attempt->status != ROW_OK) {
        struct attempt bare = *attempt;
        attempt_set_status(attempt, bare.status, "%.480s (while being loaded)", bare.detail);
    }
    return ok;
}

// Sees to it that a process runs and holds the batch, unless `attempt` says why not.
static bool get_ready(struct worker *worker, const struct task *task, struct attempt *attempt,
                      struct failure *failure) {
    const struct batch *batch = task->batch;
    struct stat file = {0};
    fstat(batch->descriptor, &file);
    if (!start(worker, &task->limits, attempt, failure)) {
        return false;
    }
    if (attempt->status != ROW_OK || worker->batch == file.st_ino) {
        return true;
    }
    bool ok =
        ask(worker,
            json_pack("{ss ss ss*}", "request", "load", "problem", batch->problem->name, "library",
                      batch->problem->library),
            batch->descriptor, backstop(worker, (double)SETUP_SECONDS + overhead_seconds(batch), 0),
            attempt, failure);
    worker->batch = ok && attempt->status == ROW_OK ? file.st_ino : 0;
    return ok;
}

// The backstop leaves some slack, so the limits themselves are applied here.
static void apply_limits(const struct worker *worker, const struct limits *limits,
                         struct attempt *attempt) {
    struct process_limits exact = backstop(worker, limits->seconds, limits->memory_bytes);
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
    bool ok = get_ready(worker, task, attempt, failure);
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
    if (!ask(worker, request, sheet,
             backstop(worker, fmin(deadline, INT32_MAX), limits->memory_bytes), attempt, failure)) {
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
    struct profile own = {0}, *profile = task->profile != NULL ? task->profile : &own;
    bool ok = run(worker, "count", task, 1, -1, attempt, failure);
    if (ok && attempt->status == ROW_OK) {
        ok = profile_read(counts_path(worker).text, PROFILE_FIRST_DUMP, profile, failure) &&
             (profile->first_dump.instructions > 0 ||
              fail_with(failure, OUTCOME_CANNOT, "Valgrind counted no instructions in %s",
                        worker->path));
        attempt->counts = profile->first_dump;
    }
    profile_free(&own);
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
    enum { MOST_LIMITS = 4, SLACK_SECONDS = 2 };
    struct worker *worker = (struct worker *)self;
    if (!start(worker, limits, attempt, failure)) {
        return false;
    }
    double seconds = limits->seconds * fmin((double)cases, MOST_LIMITS) + (double)SLACK_SECONDS;
    bool ok = attempt->status != ROW_OK ||
              ask(worker,
                  json_pack("{ss si sf}", "request", "fill", "step", (int)step, "time_limit",
                            limits->seconds),
                  descriptor, backstop(worker, seconds, limits->memory_bytes), attempt, failure);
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
    if (!start(worker, &(struct limits){0, memory_bytes, NULL}, &attempt, failure)) {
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
