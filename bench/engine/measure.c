#include "bench/engine/measure.h"

#include "bench/stats/paired.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 19 };
// A fresh process is warmed up for about this long, and a pass of the second length needs none.
static const double WARM_UP_NS = 1e6, SELF_WARMING_NS = 100e6;
// A sample that was too short is taken again with turns that are so much longer.
static const double STRETCH = 1.5;

struct turns {
    struct row_state *const *rows;
    size_t count;
    const struct batch *batch;
    const struct pace *pace;
    bool broken_off; // by a row that retired, or by the deadline
    struct failure *failure;
};

static bool has_same_answers(struct row_state *row, const struct attempt *attempt) {
    if (row->has_answered && attempt->answer_hash != row->answer_hash) {
        row_retire(row, ROW_WRONG, "a timed pass gave other answers than the first pass");
        row->answer_hash = attempt->answer_hash;
    }
    return row_is_running(row);
}

static bool take_slice(struct turns *turns, struct row_state *row, double passes,
                       struct attempt *attempt) {
    struct task task = row_task(row, turns->batch);
    *attempt = attempt_blank();
    turns->broken_off = turns->pace->now() >= turns->pace->deadline;
    if (turns->broken_off) {
        return true;
    }
    if (!row->contestant->type->sample(row->contestant, &task, (uint64_t)passes, attempt,
                                       turns->failure)) {
        return false;
    }
    if (row_accept(row, attempt) && has_same_answers(row, attempt) && !(attempt->wall_ns > 0)) {
        row_retire(row, ROW_SKIPPED, "a pass was measured as costing nothing");
    }
    turns->broken_off = !row_is_running(row);
    return true;
}

static double net_ns(const struct row_state *row, const struct attempt *attempt) {
    return attempt->wait_ns > 0 && !row->uses_threads ? fmax(attempt->wall_ns - attempt->wait_ns, 1)
                                                      : attempt->wall_ns;
}

// Also corrects the estimate of a short pass, which a first, cold pass gets far too high.
static bool warm_up(struct turns *turns, struct row_state *row) {
    double wanted_ns = fmin(WARM_UP_NS, turns->pace->slice_seconds * 1e9), passes = 1;
    bool ok = true, is_short = row->pass_ns < SELF_WARMING_NS;
    for (struct attempt attempt; ok && is_short && !turns->broken_off;) {
        passes = row->pass_ns > 0 ? fmax(passes, floor(wanted_ns / row->pass_ns)) : 1;
        ok = take_slice(turns, row, passes, &attempt);
        row->pass_ns =
            row->pass_ns > 0 ? fmin(row->pass_ns, net_ns(row, &attempt)) : net_ns(row, &attempt);
        is_short = row->pass_ns * passes < wanted_ns / 2;
    }
    return ok;
}

// Rows of like speed make the same number of passes, so that what a slice costs at its start
// weighs the same on each.
static double passes_for(const struct turns *turns, const struct row_state *row, double slice_ns) {
    double pass_ns = row->pass_ns;
    for (size_t i = 0; i < turns->count; i++) {
        double other = turns->rows[i]->pass_ns;
        pass_ns = other > pass_ns && other < 1.5 * row->pass_ns ? other : pass_ns;
    }
    return fmax(1, round(slice_ns / pass_ns));
}

// `figures` has room for three times the slices, and then for a figure for each row.
static bool take_rounds(struct turns *turns, const double *passes, size_t slices, double *figures,
                        struct sample *samples) {
    size_t count = turns->count;
    double *wall = figures, *net = wall + slices, *cpu = net + slices, *summary = cpu + slices;
    bool all_tell_wait = true;
    for (size_t i = 0, turn = 0; i < slices; i++, turn = turn + 1 < count ? turn + 1 : 0) {
        struct row_state *row = turns->rows[turn];
        struct attempt attempt;
        if (!take_slice(turns, row, passes[turn], &attempt) || turns->broken_off) {
            return turns->broken_off;
        }
        wall[i] = attempt.wall_ns;
        net[i] = net_ns(row, &attempt);
        cpu[i] = fmax(attempt.cpu_ns, 1);
        all_tell_wait &= !isnan(attempt.wait_ns) && !row->uses_threads;
        if (!isnan(attempt.wait_ns)) {
            samples[turn].wall_total_ns += attempt.wall_ns * passes[turn];
            samples[turn].wait_total_ns += attempt.wait_ns * passes[turn];
        }
    }
    bool ok = turns_summarise(cpu, slices, count, summary, turns->failure);
    for (size_t i = 0; i < count; i++) {
        samples[i].cpu_ns = summary[i];
    }
    ok = ok && turns_summarise(all_tell_wait ? net : wall, slices, count, summary, turns->failure);
    for (size_t i = 0; ok && i < count; i++) {
        turns->rows[i]->pass_ns = samples[i].ns = summary[i];
    }
    return ok;
}

// Sets `*too_short` if a row's slices together have not lasted the least time.
static bool take_sample(struct turns *turns, double stretch, struct sample *samples,
                        bool *too_short) {
    const struct pace *pace = turns->pace;
    size_t count = turns->count;
    double longest_ns = 0;
    for (size_t i = 0; i < count; i++) {
        longest_ns = fmax(longest_ns, turns->rows[i]->pass_ns);
        samples[i] = (struct sample){0};
    }
    double slice_ns = stretch * fmax(pace->slice_seconds * 1e9,
                                     fmin(longest_ns / 2, pace->longest_seconds * 1e9));
    // Odd, so that a median is one of the slices.
    size_t rounds =
        (size_t)fmin(MOST_ROUNDS, pace->row_seconds * 1e9 / fmax(slice_ns, longest_ns)) | 1U;
    size_t slices = rounds * count + pace->closes;
    double *passes = calloc(2 * count + 3 * slices, sizeof *passes);
    if (passes == NULL) {
        return fail_out_of_memory(turns->failure);
    }
    for (size_t i = 0; i < count; i++) {
        passes[i] = passes_for(turns, turns->rows[i], slice_ns);
    }
    bool ok = take_rounds(turns, passes, slices, passes + count, samples);
    *too_short = false;
    for (size_t i = 0; i < count; i++) {
        *too_short |= samples[i].ns * passes[i] * (double)rounds < pace->least_seconds * 1e9;
    }
    free(passes);
    return ok;
}

bool measure_turns(struct row_state *const *rows, size_t count, const struct batch *batch,
                   const struct pace *pace, struct sample *samples, bool *taken,
                   struct failure *failure) {
    struct turns turns = {rows, count, batch, pace, false, failure};
    // Left in place, the batch's pages would favour one executable's code in every sample.
    bool ok = batch == NULL || batch_move(batch, failure), too_short = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = warm_up(&turns, rows[i]);
    }
    double stretch = 1;
    while (ok && too_short && !turns.broken_off) {
        ok = take_sample(&turns, stretch, samples, &too_short);
        stretch *= STRETCH;
    }
    *taken = ok && !turns.broken_off;
    return ok;
}

bool measure_counts(struct row_state *row, const struct batch *batch, bool simulates,
                    struct counts *counts, struct failure *failure) {
    struct task task = row_task(row, batch);
    task.simulates = simulates;
    struct attempt attempt;
    if (!row->contestant->type->count(row->contestant, &task, &attempt, failure)) {
        return false;
    }
    if (row_accept(row, &attempt) && has_same_answers(row, &attempt)) {
        *counts = attempt.counts;
    }
    return true;
}
