// From a contest's racers to the report's rows.
#include "bench/engine/run/contest.h"

#include "bench/results/speedup.h"
#include "bench/stats/median.h"

#include <math.h>
#include <stdio.h>

// A predictor holds some tens of thousands of branches. A slow pass has more, however few its
// items.
enum { SMALL_BATCH_ITEMS = 1 << 15, SMALL_PASS_NS = 1000000 };

// The texts that a row points to.
struct row_texts {
    struct hash_text answer_hash;
    char caveat[160];
};

// After a stop signal, a row counts if it has enough samples for an interval.
static bool is_finished(const struct racer *racer) {
    return !racer_is_running(racer) || (racer->taken > 0 && racer->taken == racer->wanted) ||
           racer->taken >= median_values_needed(0.95);
}

static bool median_of(const double *values, size_t count, double *median, struct failure *failure) {
    struct estimate estimate = {0};
    bool ok = median_estimate(values, count, 0.95, &estimate, failure);
    *median = estimate.median;
    return ok;
}

// A small input is read faster on one thread than on several, and the floor is the faster.
static bool set_read_floor(const struct contest *contest, struct row *row,
                           struct failure *failure) {
    for (size_t i = 0; i < contest->count; i++) {
        const struct racer *floor = &contest->racers[i];
        double median = NAN;
        if (floor->role == ROLE_READ_FLOOR &&
            (floor->entry.threads == row->threads || floor->entry.threads == 1) &&
            !median_of(floor->wall_ns, floor->taken, &median, failure)) {
            return false;
        }
        row->read_floor_ns = fmin(row->read_floor_ns, median);
    }
    return true;
}

// What a reader must know of a row's times. Leaves `text` alone if there is nothing.
static void write_caveat(const struct contest *contest, const struct racer *racer,
                         const struct row *row, char *text, size_t size) {
    const struct batch *batch = contest->batch;
    bool spreads = racer->variant != NULL ? !racer->variant->threaded : racer->role == ROLE_GUEST;
    if (spreads && batch->cases < (size_t)row->threads) {
        snprintf(text, size, "there are cases for only %zu of the %d threads; raise --batch",
                 batch->cases, racer->entry.threads);
    } else if (row->kind == KIND_KERNEL && batch->items < SMALL_BATCH_ITEMS &&
               row->median_ns < SMALL_PASS_NS) {
        snprintf(text, size,
                 "the branch predictor can learn so small a batch, which flatters the time; %s",
                 contest->workload->input != NULL ? "add cases" : "raise --batch");
    }
}

static bool fill_row(const struct contest *contest, const struct racer *racer, struct row *row,
                     struct row_texts *texts, struct failure *failure) {
    row->variant = racer->name;
    row->isa = racer->entry.isa;
    row->threads = racer->entry.threads;
    row->status = racer->status;
    row->detail = racer->detail;
    if (racer->has_answered) {
        texts->answer_hash = hash_as_text(racer->answer_hash);
        row->answer_hash = texts->answer_hash.text;
    }
    if (!racer_is_running(racer)) {
        return true;
    }
    row->memory_bytes = racer->memory_bytes;
    if (contest->selection->metric == METRIC_INSTRUCTIONS) {
        row->instructions = racer->instructions;
        return true;
    }
    if (!row_set_samples(row, racer->wall_ns, racer->taken, contest->batch->items, failure) ||
        !median_of(racer->cpu_ns, racer->taken, &row->cpu_ns, failure)) {
        return false;
    }
    if (racer->detail[0] == '\0') {
        write_caveat(contest, racer, row, texts->caveat, sizeof texts->caveat);
        row->detail = texts->caveat;
    }
    return set_read_floor(contest, row, failure);
}

bool contest_report(const struct contest *contest, const struct row *common, struct report *report,
                    struct failure *failure) {
    size_t first = report->count;
    for (size_t i = 0; i < contest->count; i++) {
        const struct racer *racer = &contest->racers[i];
        struct row row = *common;
        struct row_texts texts = {0};
        if (racer->role != ROLE_READ_FLOOR && is_finished(racer) &&
            !(fill_row(contest, racer, &row, &texts, failure) &&
              report_add(report, &row, failure))) {
            return false;
        }
    }
    return report->count == first ||
           rows_set_speedups(report->rows + first, report->count - first, NULL,
                             contest->batch->problem->variants->variants[0].name, false, failure);
}
