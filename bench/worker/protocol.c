#include "bench/worker/protocol.h"

#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/os/process.h"
#include "bench/problems/layout.h"
#include "bench/worker/internal.h"

#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void message_encode(json_t *message, struct buffer *frame) {
    char *text = xcheck(json_dumps(message, JSON_COMPACT));
    json_decref(message);
    size_t length = strlen(text);
    uint32_t prefix = htole32((uint32_t)length);
    buffer_append(frame, &prefix, sizeof prefix);
    buffer_append(frame, text, length);
    free(text);
}

size_t message_length(const uint8_t prefix[MESSAGE_PREFIX_SIZE]) {
    uint32_t length;
    memcpy(&length, prefix, sizeof length);
    return le32toh(length) <= MESSAGE_MAX_SIZE ? le32toh(length) : 0;
}

double message_number(const json_t *message, const char *field, double absent) {
    const json_t *value = json_object_get(message, field);
    return json_is_number(value) ? json_number_value(value) : absent;
}

static void unload(struct worker_state *worker) {
    module_forget_batch(&worker->module);
    batch_free(&worker->batch);
    free(worker->answers);
    user_problem_free(&worker->user.user);
    *worker = (struct worker_state){.module = worker->module};
}

static json_t *serve_hello(const struct worker_state *worker) {
    AUTO(catalog) catalog = {0};
    module_catalog(&worker->module, &catalog);
    json_t *reply = catalog_to_message(&catalog);
    return reply;
}

static json_t *serve_load(struct worker_state *worker, const json_t *request, int descriptor) {
    unload(worker);
    const char *name = json_text_of(request, "problem");
    const char *library = json_text_of(request, "library");
    const struct problem *problem =
        *library != '\0' ? &worker->user.user.problem : problem_find(name);
    struct failure failure = {0};
    if (problem == NULL) {
        return reply_with("unknown", "this build has no problem %s", name);
    }
    struct batch *batch = &worker->batch;
    if ((*library == '\0' || user_code_load(&worker->user, library, &failure)) &&
        batch_map(problem, fcntl(descriptor, F_DUPFD_CLOEXEC, 0), batch, &failure)) {
        worker->answers =
            aligned_alloc(LAYOUT_ALIGNMENT, layout_align(answers_written_size(batch)));
        if (worker->answers == NULL) {
            fail_with_errno(&failure, "cannot hold the answers");
        }
    }
    if (failure.outcome != OUTCOME_DONE) {
        unload(worker);
        return reply_with("error", "%s", failure.message);
    }
    // Takes the page faults now, which the first pass would otherwise pay for.
    kr_read_floor(batch->bytes, batch->size);
    guard_part(GUARD_BATCH, batch->bytes, batch->size);
    return json_pack("{ss}", "status", "ok");
}

static json_t *serve_fill(struct worker_state *worker, const json_t *request, int descriptor) {
    double step = message_number(request, "step", -1);
    if (worker->module.problem.definition == NULL || !(step >= 0 && step < (double)FILL_STEPS)) {
        return reply_with("unknown", "this worker cannot fill a batch so");
    }
    watchdog_set(message_number(request, "time_limit", 0));
    json_t *reply = user_code_fill(&worker->module.problem, (enum fill_step)step, descriptor);
    watchdog_set(0);
    return reply;
}

static json_t *handle(struct worker_state *worker, const json_t *request, int descriptor) {
    const char *name = json_text_of(request, "request");
    return strcmp(name, "hello") == 0  ? serve_hello(worker)
           : strcmp(name, "load") == 0 ? serve_load(worker, request, descriptor)
           : strcmp(name, "fill") == 0 ? serve_fill(worker, request, descriptor)
                                       : serve_on_batch(worker, request, descriptor);
}

// NULL once the other side has gone or makes no sense.
static json_t *receive(int *descriptor) {
    uint8_t prefix[MESSAGE_PREFIX_SIZE];
    if (!channel_receive(CHANNEL_DESCRIPTOR, prefix, sizeof prefix, descriptor)) {
        return NULL;
    }
    size_t length = message_length(prefix);
    char *text = xcalloc(length, 1);
    bool arrived = channel_receive(CHANNEL_DESCRIPTOR, text, length, NULL);
    json_t *request = arrived ? json_loadb(text, length, 0, NULL) : NULL;
    free(text);
    return request;
}

// `refusal` holds why the module did not load, if it did not.
static bool serve_one(struct worker_state *worker, const struct failure *refusal) {
    int descriptor = -1;
    json_auto_t *request = receive(&descriptor);
    if (request == NULL) {
        return false;
    }
    json_t *reply = refusal->outcome == OUTCOME_DONE
                        ? handle(worker, request, descriptor)
                        : reply_with("refused", "%s", refusal->message);
    AUTO(buffer) frame = {0};
    message_encode(reply, &frame);
    bool served = descriptor_write(CHANNEL_DESCRIPTOR, frame.data, frame.length);
    close(descriptor);
    return served;
}

bool worker_is_wanted(int argc, char **argv) {
    struct stat status;
    return argc >= 2 && strcmp(argv[1], WORKER_ARGUMENT) == 0 &&
           fstat(CHANNEL_DESCRIPTOR, &status) == 0 && S_ISSOCK(status.st_mode);
}

int worker_serve(int argc, char **argv) {
    fcntl(CHANNEL_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    threads_unregister();
    struct worker_state worker = {0};
    struct failure refusal = {0};
    if (argc >= 4) {
        module_load(&worker.module, argv[2], argv[3], &refusal);
    }
    while (serve_one(&worker, &refusal)) {
    }
    unload(&worker);
    user_problem_free(&worker.module.problem.user);
    return OUTCOME_DONE;
}
