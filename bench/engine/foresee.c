// Memory follows from the variant's own bound. Time is scaled up from probes that grow until the
// answer is clear: miniatures of one case, and then more and more whole cases.
#include "bench/engine/foresee.h"

#include "bench/base/units.h"
#include "bench/os/machine.h"

#include <math.h>

enum {
    SURVEYED_CASES = 4096,  // the most that are looked at, evenly spread
    FIRST_PROBE_SIZE = 256, // cells, or stones in a triple
    GROWTH = 4,
};

// Below this, a probe's time is mostly overhead: it bounds the whole from above, but no more.
static const double TRUSTED_NS = 2e6;

struct survey {
    double work, memory; // of the whole batch, and of the hungriest case
    size_t largest;
};

// A plugin's work is taken to be the same for each case.
static double work_of(const struct prospect *prospect, kr_extent extent) {
    return prospect->variant == NULL ? 1 : fmax(1, prospect->variant->work(extent));
}

static size_t spread(size_t index, size_t count, size_t cases) {
    // The odd step within each stretch keeps clear of any period in the cases.
    size_t stretch = cases / count;
    return index * stretch + index * 7 % stretch;
}

static struct survey survey_batch(const struct prospect *prospect, const struct batch *batch) {
    const kr_variant *variant = prospect->variant;
    size_t count = batch->cases < SURVEYED_CASES ? batch->cases : SURVEYED_CASES;
    struct survey survey = {0};
    double most_work = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = spread(i, count, batch->cases);
        kr_extent extent = case_extent(batch, index);
        double work = work_of(prospect, extent);
        survey.work += work * (double)batch->cases / (double)count;
        survey.largest = work > most_work ? index : survey.largest;
        most_work = fmax(work, most_work);
        if (variant != NULL) {
            int threads = variant->threaded ? prospect->entry.threads : 1;
            survey.memory = fmax(survey.memory, variant->memory(extent, threads));
        }
    }
    return survey;
}

// `size` is in cases: below 1 it is a miniature of the largest.
static bool make_probe(const struct batch *batch, size_t largest, double size, struct batch *probe,
                       struct failure *failure) {
    if (size < 1) {
        return batch_miniature(batch, largest, size, probe, failure);
    }
    size_t indices[SURVEYED_CASES], count = (size_t)size;
    for (size_t i = 0; i < count; i++) {
        indices[i] = count == 1 ? largest : spread(i, count, batch->cases);
    }
    return batch_select(batch, indices, count, probe, failure);
}

// CPU time, so that a busy machine does not get a variant skipped. NAN if the probe failed for
// another reason than time, which the pass itself will then report.
static bool time_probe(const struct prospect *prospect, const struct batch *probe, double *ns,
                       struct failure *failure) {
    struct contestant *contestant = prospect->contestant;
    struct entry entry = {prospect->entry.variant, prospect->entry.isa, 1};
    uint64_t answers[SURVEYED_CASES];
    struct attempt attempt;
    if (!contestant->type->load(contestant, probe, failure) ||
        !contestant->type->answers(contestant, &entry, &prospect->limits, answers, &attempt,
                                   failure)) {
        return false;
    }
    *ns = attempt.status == ROW_OK        ? attempt.cpu_ns
          : attempt.status == ROW_TIMEOUT ? prospect->limits.seconds * 1e9
                                          : NAN;
    return true;
}

static bool is_threaded(const struct prospect *prospect) {
    return prospect->variant != NULL && prospect->variant->threaded;
}

static double useful_threads(const struct prospect *prospect) {
    return fmin(prospect->entry.threads,
                is_threaded(prospect) ? INFINITY : (double)prospect->batch->cases);
}

static double first_size(const struct prospect *prospect, size_t largest) {
    const struct batch *batch = prospect->batch;
    kr_extent extent = case_extent(batch, largest);
    double items = (double)extent.rows * (double)extent.cols + (double)extent.stones;
    double size = 1;
    while (prospect->variant != NULL && size * items >= FIRST_PROBE_SIZE * GROWTH) {
        size /= GROWTH;
    }
    return size;
}

// The nearer the estimate is to the limit, the longer the probe behind it has to be.
static bool is_clear(double estimate_ns, double probe_ns, double limit_ns) {
    double distance = fmax(estimate_ns / limit_ns, limit_ns / estimate_ns);
    return estimate_ns * 100 < limit_ns ||
           (probe_ns >= TRUSTED_NS && (distance > 10 || probe_ns >= limit_ns / 100));
}

// 0 if no probe that is much smaller than the batch could tell.
static bool estimate_time(const struct prospect *prospect, const struct survey *survey,
                          double *estimate_ns, struct failure *failure) {
    const struct batch *batch = prospect->batch;
    double limit_ns = prospect->limits.seconds * 1e9;
    double threads = useful_threads(prospect);
    threads = threads > 1 ? fmin(threads, machine_threads()) : 1;
    double most = fmin((double)batch->cases / 2, SURVEYED_CASES);
    double size = first_size(prospect, survey->largest);
    *estimate_ns = 0;
    while (size <= most) {
        struct batch probe = {0};
        if (!make_probe(batch, survey->largest, size, &probe, failure)) {
            return false;
        }
        double scale = survey->work / survey_batch(prospect, &probe).work / threads;
        double ns = NAN, again = NAN;
        bool ok = time_probe(prospect, &probe, &ns, failure);
        // One hiccup in a short probe must not get a kernel skipped.
        if (ok && ns >= TRUSTED_NS && ns < limit_ns / 10 && ns * scale > limit_ns) {
            ok = time_probe(prospect, &probe, &again, failure);
        }
        ns = fmin(ns, again);
        double estimate = ok ? ns * scale : NAN;
        batch_free(&probe);
        if (isnan(estimate)) {
            return ok;
        }
        *estimate_ns = ns >= TRUSTED_NS ? estimate : 0;
        size = is_clear(estimate, ns, limit_ns) ? INFINITY : size * GROWTH;
    }
    return true;
}

bool foresee(const struct prospect *prospect, struct buffer *reason, struct failure *failure) {
    const struct limits *limits = &prospect->limits;
    struct survey survey = survey_batch(prospect, prospect->batch);
    double memory = survey.memory * (is_threaded(prospect) ? 1 : useful_threads(prospect));
    double estimate_ns = 0;
    if (isinf(memory)) {
        buffer_puts(reason, "cannot hold a case so large");
    } else if (memory > (double)limits->memory_bytes) {
        buffer_printf(reason, "may need %s, and --memory-limit leaves %s", units_bytes(memory).text,
                      units_bytes((double)limits->memory_bytes).text);
    } else if (!estimate_time(prospect, &survey, &estimate_ns, failure)) {
        return false;
    }
    if (estimate_ns > limits->seconds * 1e9) {
        buffer_printf(reason, "would take about %s, and --time-limit is %s",
                      units_time(estimate_ns).text, units_time(limits->seconds * 1e9).text);
    }
    return buffer_check(reason, failure) &&
           prospect->contestant->type->load(prospect->contestant, prospect->batch, failure);
}
