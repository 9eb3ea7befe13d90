#include "bench/contestants/worker_link.h"

#include "bench/base/build_info.h"
#include "bench/base/memory.h"
#include "bench/os/files.h"
#include "bench/worker/protocol.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool link_start(struct worker_link *link, const struct buffer *library_path,
                struct failure *failure) {
    bool counting = link->tool != TOOL_NONE, simulating = link->tool == TOOL_SIMULATOR;
    bool is_build = link->kind == CONTESTANT_BUILD, is_users = link_runs_users_code(link);
    struct buffer own = {0};
    if ((counting && !(valgrind_require("--metric instructions", failure) &&
                       memory_file_create(0, &link->counts, failure))) ||
        (!is_build && !locate_executable(&own, failure))) {
        buffer_free(&own);
        return false;
    }
    // A name for the memory file, so that no file is left behind however bench ends.
    snprintf(link->counts_path, sizeof link->counts_path, "/proc/%d/fd/%d", (int)getpid(),
             link->counts);
    char out_file[128];
    snprintf(out_file, sizeof out_file, "--callgrind-out-file=%s", link->counts_path);
    const char *const argv[] = {CALLGRIND_WORDS, "--zero-before=kr_count_begin",
                                "--dump-before=kr_count_end",
                                // Fixed sizes, so that a count does not depend on the machine.
                                "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64",
                                simulating ? "--cache-sim=yes" : "--cache-sim=no",
                                simulating ? "--branch-sim=yes" : "--branch-sim=no", out_file,
                                is_build ? link->path : own.data, WORKER_ARGUMENT,
                                is_build ? NULL : link_module(link), link->path, NULL};
    enum { OWN_WORDS = 5, VALGRIND_WORDS = COUNT_OF(argv) - OWN_WORDS };
    // A run path would lose to a library of the same name that bench itself loads, such as libz.
    const char *inherited = getenv("LD_LIBRARY_PATH");
    char *libraries =
        xasprintf("LD_LIBRARY_PATH=%s%s", library_path ? buffer_text(library_path) : "",
                  inherited != NULL ? inherited : "");
    char *last = &libraries[strlen(libraries) - 1];
    if (*last == ':') { // which would add the current folder
        *last = '\0';
    }
    const char *const environment[] = {
        "BENCHMARK_*", libraries,
        // Threads stay awake from one pass to the next, but not for long on a crowded machine.
        "OMP_WAIT_POLICY", "GOMP_SPINCOUNT=3000", "KMP_BLOCKTIME=1", "OMP_DYNAMIC=false",
        is_users ? "OMP_STACKSIZE=256M" : "OMP_STACKSIZE",
        // Otherwise the dynamic linker's work would be counted with the kernel's.
        counting ? "LD_BIND_NOW=1" : NULL, NULL};
    struct process_spec spec = {.argv = counting ? argv : argv + VALGRIND_WORDS,
                                .environment = environment,
                                // A plugin's output would mix with its last words.
                                .discards_output = true,
                                .large_stack = is_users,
                                .trace = link->trace};
    bool started = process_start(&spec, &link->process, failure);
    if (!started) {
        link_stop(link);
    }
    free(libraries);
    buffer_free(&own);
    return started;
}

void link_stop(struct worker_link *link) {
    process_free(link->process);
    link->process = NULL;
    json_decref(link->reply);
    link->reply = NULL;
    if (link->counts >= 0) {
        close(link->counts);
        link->counts = -1;
    }
}

static bool receive(struct process *process, const struct process_limits *limits, json_t **reply,
                    struct failure *failure) {
    uint8_t prefix[MESSAGE_PREFIX_SIZE];
    if (!process_receive(process, prefix, sizeof prefix, limits, failure)) {
        return false;
    }
    size_t length = process_ended(process) == NULL ? message_length(prefix) : 0;
    if (length == 0) {
        return true;
    }
    char *text = xcalloc(length, 1);
    bool ok = process_receive(process, text, length, limits, failure);
    if (ok && process_ended(process) == NULL) {
        *reply = json_loadb(text, length, 0, NULL);
    }
    free(text);
    return ok;
}

bool link_ask(struct worker_link *link, json_t *request, int descriptor,
              const struct process_limits *limits, struct attempt *attempt,
              struct failure *failure) {
    json_decref(link->reply);
    link->reply = NULL;
    struct buffer frame = {0};
    struct process *process = link->process;
    message_encode(request, &frame);
    bool ok = process_send(process, frame.data, frame.length, descriptor, limits, failure) &&
              (process_ended(process) != NULL || receive(process, limits, &link->reply, failure));
    buffer_free(&frame);
    if (link->reply != NULL) {
        return ok;
    }
    const struct process_result *result = process_ended(process);
    if (ok && result == NULL) {
        attempt->status = ROW_CRASHED;
        snprintf(attempt->detail, sizeof attempt->detail,
                 "it wrote to descriptor 3, which is bench's own");
    } else if (ok) {
        attempt_fail(attempt, "", result);
        bool is_own_alarm = result->end == PROCESS_SIGNALLED && result->code == SIGALRM;
        attempt->status = is_own_alarm ? ROW_TIMEOUT : attempt->status;
    }
    link_stop(link);
    return ok;
}
