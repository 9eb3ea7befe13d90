#include "bench/worker/internal.h"

#include "bench/os/machine.h"
#include "bench/problems/buffer/buffers.h"

#include <omp.h>
#include <sched.h>

// Enough pieces to even out unequal cases, and few enough that handing them out costs nothing.
enum { PIECES_PER_THREAD = 16, CACHE_LINE = 64 };

static kr_status solve_span(const struct job *job, struct span span, int threads) {
    kr_context context = job->context;
    context.threads = threads;
    return batch_solve(&job->solver, &context, job->batch, span, job->answers);
}

static kr_status solve_guarded(const struct job *job, size_t index, struct guard_pages *pages) {
    kr_status (*solve)(const kr_case *) = (kr_status(*)(const kr_case *))job->solver.user_function;
    const struct layout_buffers *entry = buffers_at(job->batch, index);
    const uint8_t *expected = (const uint8_t *)batch_expected(job->batch) + entry->output_offset;
    kr_case one = buffers_case(job->batch->bytes, entry, job->answers);
    kr_status status;
    return guarded_solve(pages, solve, &one, expected, &status, job->fault) ? status : KR_NO_MEMORY;
}

static kr_status solve_in_order(const struct job *job, int threads) {
    // A kernel that takes many cases at once must be checked that way, as it is timed. Which case
    // it is at cannot be known then.
    if (job->progress == NULL || solver_takes_many(&job->solver, job->batch->problem)) {
        return solve_span(job, (struct span){0, job->batch->cases}, threads);
    }
    struct guard_pages pages = {0};
    kr_status status = KR_OK;
    for (size_t i = 0; i < job->batch->cases && status == KR_OK && !(job->fault && *job->fault);
         i++) {
        *job->progress = i + 1;
        status = job->fault != NULL ? solve_guarded(job, i, &pages)
                                    : solve_span(job, (struct span){i, 1}, threads);
    }
    if (job->fault != NULL) {
        guard_pages_free(&pages);
    }
    return status;
}

// The part at `index` when `total` is cut into pieces of `size`.
static struct span piece_at(size_t index, size_t size, size_t total) {
    size_t first = index * size < total ? index * size : total;
    return (struct span){first, size < total - first ? size : total - first};
}

static kr_status solve_spread(const struct job *job) {
    size_t cases = job->batch->cases;
    size_t size = cases / ((size_t)job->threads * PIECES_PER_THREAD);
    // Large pieces hold whole vectors of cases and whole cache lines of answers.
    size = size > CACHE_LINE ? size - size % CACHE_LINE : size + (size == 0);
    size_t pieces = (cases + size - 1) / size;
    _Atomic kr_status failed = KR_OK;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (size_t piece = 0; piece < pieces; piece++) {
        kr_status status =
            failed == KR_OK ? solve_span(job, piece_at(piece, size, cases), 1) : KR_OK;
        if (status != KR_OK) {
            failed = status;
        }
    }
    return failed;
}

// Cases that do not divide evenly are read as the plain bytes of the batch.
static void read_input(const struct batch *batch, int threads) {
    if (threads == 1) {
        batch_read_floor(batch, (struct span){0, batch->cases});
        return;
    }
    size_t parts = (size_t)threads;
    bool by_case = batch->cases % parts == 0 || batch->cases / parts >= PIECES_PER_THREAD;
    const uint8_t *expected = batch_expected(batch), *bytes = batch->bytes;
    size_t total = by_case            ? batch->cases
                   : expected != NULL ? (size_t)(expected - bytes)
                                      : batch->size;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (size_t part = 0; part < parts; part++) {
        struct span span = piece_at(part, (total + parts - 1) / parts, total);
        if (span.count > 0 && by_case) {
            batch_read_floor(batch, span);
        } else if (span.count > 0) {
            kr_read_floor(bytes + span.first, span.count);
        }
    }
}

kr_status job_pass(const struct job *job) {
    switch (job->style) {
    case JOB_SPREAD:
        return job->threads == 1 ? solve_in_order(job, 1) : solve_spread(job);
    case JOB_THREADED:
        return solve_in_order(job, job->threads);
    case JOB_PEER:
        return job->module->peer->solve(job->module->peer_state, job->answers);
    default:
        read_input(job->batch, job->threads);
        return KR_OK;
    }
}

// A new thread may start on a teammate's CPU, and each would then spin while the other waits to
// run. This moves it off once, and leaves the scheduler free afterwards.
static void claim_a_cpu(cpu_set_t *taken) {
    cpu_set_t allowed, shared, spare;
    if (CPU_ISSET((size_t)sched_getcpu(), taken) &&
        sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        CPU_AND(&shared, &allowed, taken);
        CPU_XOR(&spare, &allowed, &shared);
        if (CPU_COUNT(&spare) > 0 && sched_setaffinity(0, sizeof spare, &spare) == 0) {
            sched_setaffinity(0, sizeof allowed, &allowed);
        }
    }
    CPU_SET((size_t)sched_getcpu(), taken);
}

// How many threads OpenMP holds ready.
static int team_awake = 1;

int team_wake(int threads) {
    int available = threads > team_awake ? threads_available(threads) : threads;
    if (threads == 1 || available < threads) {
        return available;
    }
    team_awake = threads;
    int size = 0;
    cpu_set_t taken;
    CPU_ZERO(&taken);
#pragma omp parallel num_threads(threads)
#pragma omp critical
    {
        claim_a_cpu(&taken);
        size++;
    }
    return size;
}

void team_dismiss(int threads) {
    if (threads > 1) {
        omp_pause_resource_all(omp_pause_soft);
        team_awake = 1;
    }
}
