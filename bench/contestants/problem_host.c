#include "bench/contestants/problem_host.h"

#include "bench/contestants/kinds.h"

static bool fill(struct user_problem *self, enum fill_step step, int descriptor, size_t cases,
                 struct buffer *fault, struct failure *failure) {
    struct problem_host *host = (struct problem_host *)self;
    struct attempt attempt;
    bool ok;
    // The threads of a hunt share the one worker.
#pragma omp critical(problem_host)
    ok = worker_fill(host->worker, step, descriptor, cases, &host->limits, &attempt, failure);
    if (ok && attempt.status != ROW_OK) {
        buffer_printf(fault, "%s%s", attempt.detail,
                      attempt.status == ROW_TIMEOUT
                          ? "; if it is only slow, raise that, or lower --n or --batch"
                          : "");
    }
    return ok;
}

bool problem_host_create(const struct contestant *contestant, struct catalog *catalog,
                         const char *library, struct limits limits, struct problem_host *host,
                         struct failure *failure) {
    // Workers are told the path in JSON.
    json_t *path = json_string(library);
    bool is_text = path != NULL;
    json_decref(path);
    if (!is_text) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "the path of a problem's shared object must be UTF-8: %s", library);
    }
    user_problem_init(&host->user, catalog->description);
    host->user.problem.source = contestant->spec.source;
    host->user.problem.library = library;
    host->user.memory_limit = limits.memory_bytes;
    host->user.fill = fill;
    host->limits = limits;
    catalog->problem = &host->user.problem;
    host->worker = contestant->type->copy(contestant);
    return true;
}

void problem_host_free(struct problem_host *host) {
    contestant_destroy(host->worker);
    user_problem_free(&host->user);
}

struct contestant *problem_host_contestant(const struct problem *problem) {
    return ((const struct problem_host *)problem)->worker;
}
