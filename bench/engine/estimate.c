// Memory follows from the variant's own bound. Time is scaled up from probes that grow until the
// answer is clear: miniatures of one case, and then more and more whole cases.
#include "bench/engine/verify.h"

#include "bench/base/text.h"
#include "bench/os/machine.h"

enum {
    FIRST_PROBE_SIZE = 256, // cells, or stones in a pile
    GROWTH = 4,
};
// Below this, a probe's time is mostly overhead: it bounds the whole from above, but no more.
static const double TRUSTED_NS = 2e6;

struct estimator {
    struct contestant *contestant, *build;
    struct task task;
    double threads; // that have work
    struct failure *failure;
};

// The work of an unknown variant is taken to be the same for each case, and its memory is NAN.
static bool find_costs(const struct estimator *estimator, const struct batch *batch,
                       struct costs *costs) {
    struct task task = estimator->task;
    task.batch = batch;
    *costs = (struct costs){(double)batch->cases, NAN, 0};
    return estimator->build->type->costs(estimator->build, &task, costs, NULL, estimator->failure);
}

// `size` is in cases: below 1 it is a miniature of the largest.
static bool make_probe(const struct batch *batch, size_t largest, double size, struct batch *probe,
                       struct failure *failure) {
    if (size < 1) {
        return batch_miniature(batch, largest, size, probe, failure);
    }
    size_t indices[COSTED_CASES], count = (size_t)size;
    for (size_t i = 0; i < count; i++) {
        indices[i] = count == 1 ? largest : spread_case(i, count, batch->cases);
    }
    return batch_select(batch, indices, count, probe, failure);
}

// CPU time, so that a busy machine does not get a variant skipped. NAN if the probe failed for
// another reason than time, which the pass itself will then report.
static bool time_probe(const struct estimator *estimator, const struct batch *probe, double *ns) {
    struct contestant *contestant = estimator->contestant;
    struct task task = estimator->task;
    task.batch = probe;
    task.entry.threads = 1;
    AUTO(answers) answers = {0};
    struct attempt attempt = attempt_blank();
    bool ok = answers_create(probe, &answers, estimator->failure) &&
              contestant->type->answers(contestant, &task, &answers, &attempt, estimator->failure);
    *ns = attempt.status == ROW_OK        ? attempt.cpu_ns
          : attempt.status == ROW_TIMEOUT ? task.limits.seconds * 1e9
                                          : NAN;
    return ok;
}

// The nearer the estimate is to the limit, the longer the probe behind it has to be.
static bool is_clear(double estimate_ns, double probe_ns, double limit_ns) {
    double distance = fmax(estimate_ns / limit_ns, limit_ns / estimate_ns);
    return estimate_ns * 100 < limit_ns ||
           (probe_ns >= TRUSTED_NS && (distance > 10 || probe_ns >= limit_ns / 100));
}

// 0 if no probe that is much smaller than the batch could tell.
static bool estimate_time(const struct estimator *estimator, const struct costs *whole,
                          double *estimate_ns) {
    const struct batch *batch = estimator->task.batch;
    double limit_ns = estimator->task.limits.seconds * 1e9;
    double threads = estimator->threads > 1 ? fmin(estimator->threads, machine_threads()) : 1;
    double size = 1, largest = (double)case_size(batch, whole->largest).rank;
    while (!isnan(whole->memory) && size * largest >= FIRST_PROBE_SIZE * GROWTH) {
        size /= (double)GROWTH;
    }
    *estimate_ns = 0;
    while (size <= fmin((double)batch->cases / 2, COSTED_CASES)) {
        AUTO(batch) probe = {0};
        struct costs part = {NAN, NAN, 0};
        double ns = NAN, again = NAN;
        bool ok = make_probe(batch, whole->largest, size, &probe, estimator->failure) &&
                  find_costs(estimator, &probe, &part) && time_probe(estimator, &probe, &ns);
        double scale = whole->work / part.work / threads;
        // One hiccup in a short probe must not get a kernel skipped.
        if (ok && ns >= TRUSTED_NS && ns < limit_ns / 10 && ns * scale > limit_ns) {
            ok = time_probe(estimator, &probe, &again);
        }
        ns = fmin(ns, again);
        if (!ok || isnan(ns)) {
            return ok;
        }
        *estimate_ns = ns >= TRUSTED_NS ? ns * scale : 0;
        size = is_clear(ns * scale, ns, limit_ns) ? INFINITY : size * (double)GROWTH;
    }
    return true;
}

bool skip_if_over_limits(struct row_state *row, const struct batch *batch, struct contestant *build,
                         struct failure *failure) {
    bool threaded = row->variant->threaded;
    const struct estimator estimator = {
        row->contestant, build, row_task(row, batch),
        fmin(row->entry.threads, threaded ? INFINITY : (double)batch->cases), failure};
    const struct limits *limits = &estimator.task.limits;
    struct costs costs;
    if (!find_costs(&estimator, batch, &costs)) {
        return false;
    }
    double memory = costs.memory * (threaded ? 1 : estimator.threads), estimate_ns = 0;
    if (isinf(memory)) {
        row_set_status(row, ROW_SKIPPED, "cannot hold a case so large");
    } else if (memory > (double)limits->memory_bytes) {
        row_set_status(row, ROW_SKIPPED, "may need %s, and --memory-limit leaves %s",
                       units_bytes(memory).text, units_bytes((double)limits->memory_bytes).text);
    } else if (!estimate_time(&estimator, &costs, &estimate_ns)) {
        return false;
    }
    if (estimate_ns > limits->seconds * 1e9) {
        row_set_status(row, ROW_SKIPPED, "would take about %s, and --time-limit is %s",
                       units_time(estimate_ns).text, units_time(limits->seconds * 1e9).text);
    }
    return true;
}
