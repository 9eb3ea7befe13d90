#include "bench/contestants/compile.h"
#include "bench/contestants/valgrind.h"
#include "bench/contestants/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What the worker is told to load, or NULL for a build.
static const char *module_kind(const struct worker *worker) {
    enum contestant_kind kind = worker->base.spec.kind;
    return kind == CONTESTANT_PEER      ? "peer"
           : kind == CONTESTANT_PLUGIN  ? "plugin"
           : kind == CONTESTANT_PROBLEM ? "problem"
                                        : NULL;
}

struct path worker_counts_path(const struct worker *worker) {
    return path_format("/proc/%d/fd/%d", (int)getpid(), worker->counts);
}

void worker_close(struct contestant *self) {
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
                out_file = path_format("--callgrind-out-file=%s", worker_counts_path(worker).text);
    const char *const argv[] = {CALLGRIND_WORDS, "--zero-before=kr_count_begin",
                                "--dump-before=kr_count_end",
                                // Fixed sizes, so that a count does not depend on the machine.
                                "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64",
                                simulating ? "--cache-sim=yes" : "--cache-sim=no",
                                simulating ? "--branch-sim=yes" : "--branch-sim=no", out_file.text,
                                module_kind(worker) ? own.text : worker->path, WORKER_ARGUMENT,
                                module_kind(worker), worker->path, NULL};
    enum { OWN_WORDS = 5, VALGRIND_WORDS = COUNT_OF(argv) - OWN_WORDS };
    // A run path would lose to a library of the same name that bench itself loads, such as
    // libxxhash.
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

struct process_limits worker_backstop(const struct worker *worker, double seconds,
                                      uint64_t memory_bytes) {
    if (worker->tool != TOOL_NONE) {
        return (struct process_limits){seconds * (double)VALGRIND_SLOWDOWN, 0};
    }
    return (struct process_limits){seconds,
                                   worker->base.spec.kind != CONTESTANT_BUILD ? memory_bytes : 0};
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
    AUTO(buffer) frame = {0};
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
    return ok;
}

bool worker_ask(struct worker *worker, json_t *request, int descriptor,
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

bool worker_start(struct worker *worker, const struct limits *limits, struct attempt *attempt,
                  struct failure *failure) {
    *attempt = attempt_blank();
    bool is_users = contestant_is_users(&worker->base);
    double seconds = is_users ? start_seconds(limits->seconds) : (double)WORKER_SETUP_SECONDS;
    bool ok =
        worker->process != NULL ||
        (launch(worker, failure) &&
         worker_ask(worker, json_pack("{ss si}", "request", "hello", "version", PROTOCOL_VERSION),
                    -1, worker_backstop(worker, seconds, limits->memory_bytes), attempt, failure));
    if (ok && is_users && attempt->status != ROW_OK) {
        struct attempt bare = *attempt;
        attempt_set_status(attempt, bare.status, "%.480s (while being loaded)", bare.detail);
    }
    return ok;
}
