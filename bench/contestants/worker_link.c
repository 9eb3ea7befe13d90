#include "bench/contestants/worker_link.h"

#include "bench/os/files.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct counts_path {
    char text[64];
};

// A name for the memory file, so that no file is left behind however bench ends.
static struct counts_path counts_path(const struct worker_link *link) {
    struct counts_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", (int)getpid(), link->counts);
    return path;
}

static bool prepare_counting(struct worker_link *link, struct failure *failure) {
    if (!program_exists("valgrind")) {
        return fail_with(failure, OUTCOME_CANNOT,
                         "--metric instructions needs Valgrind, which is not in PATH "
                         "(on Debian and Ubuntu: apt install valgrind)");
    }
    return memory_file_create(0, &link->counts, failure);
}

bool link_start(struct worker_link *link, struct failure *failure) {
    const struct worker_options *options = &link->options;
    bool counting = options->metric == METRIC_INSTRUCTIONS;
    if (counting && !prepare_counting(link, failure)) {
        return false;
    }
    char out_file[128];
    snprintf(out_file, sizeof out_file, "--callgrind-out-file=%s", counts_path(link).text);
    const char *module = options->plugin != NULL ? options->plugin : options->peer;
    const char *kind = options->plugin != NULL ? "plugin" : "peer";
    const char *const argv[] = {"valgrind",
                                "--command-line-only=yes",
                                "--tool=callgrind",
                                "--quiet",
                                "--vgdb=no",
                                "--zero-before=kr_count_begin",
                                "--dump-before=kr_count_end",
                                "--combine-dumps=yes",
                                out_file,
                                options->executable,
                                WORKER_ARGUMENT,
                                module != NULL ? kind : NULL,
                                module,
                                NULL};
    enum { VALGRIND_WORDS = 9 };
    const char *const environment[] = {
        "BENCHMARK_*",
        // Threads stay awake from one pass to the next, but not for long on a crowded machine.
        "OMP_WAIT_POLICY", "GOMP_SPINCOUNT=3000", "KMP_BLOCKTIME=1", "OMP_DYNAMIC=false",
        options->plugin != NULL ? "OMP_STACKSIZE=256M" : "OMP_STACKSIZE",
        // Otherwise the dynamic linker's work would be counted with the kernel's.
        counting ? "LD_BIND_NOW=1" : NULL, NULL};
    struct process_spec spec = {.argv = counting ? argv : argv + VALGRIND_WORDS,
                                .environment = environment,
                                .large_stack = options->plugin != NULL};
    if (!process_start(&spec, &link->process, failure)) {
        link->process = NULL;
        link_stop(link);
        return false;
    }
    return true;
}

void link_stop(struct worker_link *link) {
    process_free(link->process);
    link->process = NULL;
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
    char *text = malloc(length);
    if (text == NULL) {
        return fail_out_of_memory(failure);
    }
    bool ok = process_receive(process, text, length, limits, failure);
    if (ok && process_ended(process) == NULL) {
        *reply = json_loadb(text, length, 0, NULL);
    }
    free(text);
    return ok;
}

static void explain_silence(const struct process *process, struct attempt *attempt) {
    const struct process_result *result = process_ended(process);
    struct buffer detail = {0};
    if (result == NULL) {
        buffer_puts(&detail, "it wrote to descriptor 3, which is bench's own");
    } else {
        process_describe(result, &detail);
    }
    bool late = result != NULL && (result->end == PROCESS_TIMED_OUT ||
                                   (result->end == PROCESS_SIGNALLED && result->code == SIGALRM));
    attempt->status = late ? ROW_TIMEOUT : ROW_CRASHED;
    attempt->out_of_memory = result != NULL && result->end == PROCESS_OUT_OF_MEMORY;
    snprintf(attempt->detail, sizeof attempt->detail, "%s", buffer_text(&detail));
    buffer_free(&detail);
}

bool link_ask(struct worker_link *link, json_t *request, int descriptor,
              const struct process_limits *limits, json_t **reply, struct attempt *attempt,
              struct failure *failure) {
    *reply = NULL;
    struct buffer frame = {0};
    struct process *process = link->process;
    bool ok = message_encode(request, &frame, failure) &&
              process_send(process, frame.data, frame.length, descriptor, limits, failure) &&
              (process_ended(process) != NULL || receive(process, limits, reply, failure));
    buffer_free(&frame);
    if (*reply == NULL) {
        if (ok) {
            explain_silence(process, attempt);
        }
        link_stop(link);
    }
    return ok;
}

bool link_instructions(const struct worker_link *link, int64_t *instructions,
                       struct failure *failure) {
    static const char label[] = "\ntotals:";
    struct buffer dump = {0};
    bool ok = file_read(counts_path(link).text, UINT32_MAX, &dump, failure);
    const char *line = strstr(buffer_text(&dump), label);
    *instructions = line == NULL ? 0 : strtoll(line + strlen(label), NULL, 10);
    buffer_free(&dump);
    return ok && (*instructions > 0 ||
                  fail_with(failure, OUTCOME_CANNOT, "Valgrind counted no instructions in %s",
                            link->options.executable));
}
