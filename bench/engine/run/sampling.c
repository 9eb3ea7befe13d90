// Rows of one thread count form a group. Each sample of a group comes from fresh processes, in
// which its rows take turns in a new order.
#include "bench/engine/measure.h"
#include "bench/engine/run/race.h"
#include "bench/os/machine.h"
#include "bench/stats/order.h"
#include "bench/stats/paired.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A few samples can agree by luck, so precision ends the sampling only from the first number on.
enum { LEAST_FOR_PRECISION = 15, MOST_SAMPLES = 1000 };
static const double DEFAULT_MIN_TIME_SECONDS = 0.01, DEFAULT_PRECISION_PERCENT = 1;
// Waiting for less than this long in all is no sign of other work.
static const double BUSY_NS = 20e6;

struct group {
    int threads;
    struct row_state **rows; // those still running; the read floor is the last
    size_t count, taken;
    struct turn_order order;
    double seconds, wall_ns, wait_ns;
    bool is_finished;
};

static struct row_figures *figures_of(const struct race *race, const struct row_state *row) {
    return &race->figures[row - race->rows.items];
}

static bool add_read_floor(struct race *race, int threads, struct failure *failure) {
    for (size_t i = 0; i < race->rows.count; i++) {
        if (race->rows.items[i].variant == NULL && race->rows.items[i].entry.threads == threads) {
            return true;
        }
    }
    struct row_state floor = row_create(race->build, NULL, race->request->selection->limits);
    floor.entry.threads = threads;
    floor.uses_threads = threads > 1;
    return row_list_add(&race->rows, &floor, failure);
}

// `members` has room for each row. Returns how many groups there are.
static size_t form_groups(const struct race *race, struct group *groups,
                          struct row_state **members) {
    size_t count = 0;
    for (size_t first = 0; first < race->rows.count; first++) {
        int threads = race->rows.items[first].entry.threads;
        bool is_new = row_is_running(&race->rows.items[first]);
        for (size_t i = 0; i < count; i++) {
            is_new &= groups[i].threads != threads;
        }
        struct group group = {.threads = threads, .rows = members};
        for (size_t i = first; is_new && i < race->rows.count; i++) {
            struct row_state *row = &race->rows.items[i];
            if (row->entry.threads == threads && row_is_running(row)) {
                members[group.count++] = row;
            }
        }
        if (is_new) {
            groups[count++] = group;
            members += group.count;
        }
    }
    return count;
}

static double precision_percent(const struct race *race) {
    double asked = race->request->selection->precision_percent;
    return isnan(asked) ? DEFAULT_PRECISION_PERCENT : asked;
}

// The widest side of the intervals of the group's speed-ups, in percent.
static double uncertainty(const struct race *race, const struct group *group) {
    const char *wanted = race->request->selection->baseline;
    const struct row_state *baseline = group->rows[0];
    for (size_t i = 0; wanted != NULL && i < group->count; i++) {
        baseline = strcmp(group->rows[i]->name, wanted) == 0 ? group->rows[i] : baseline;
    }
    double widest = 1;
    for (size_t i = 0; i < group->count && group->rows[i]->variant != NULL; i++) {
        struct estimate speedup =
            estimate_ratio(figures_of(race, baseline)->ns, figures_of(race, group->rows[i])->ns,
                           group->taken, INTERVAL_RISK);
        widest = fmax(widest, fmax(speedup.high / speedup.value, speedup.value / speedup.low));
    }
    return 100 * (widest - 1);
}

static bool has_enough(const struct race *race, const struct group *group) {
    uint64_t repetitions = race->request->selection->repetitions;
    if (group->count == 0 || repetitions != 0) {
        return group->count == 0 || group->taken == repetitions;
    }
    return group->taken == MOST_SAMPLES ||
           (group->taken >= LEAST_SAMPLES && race->now() >= race->deadline) ||
           (group->taken >= LEAST_FOR_PRECISION &&
            uncertainty(race, group) <= precision_percent(race));
}

// A sample leaves only a digest. Another pass may go wrong too, and then shows where.
static bool explain_retirement(struct race *race, struct row_state *row, struct failure *failure) {
    struct row_state again = row_create(row->contestant, row->variant, row->limits);
    again.entry = row->entry;
    race->verifier.measures_touched = false; // so that the same process answers
    bool ok = row->status != ROW_WRONG || verify_row(&race->verifier, &again, failure);
    if (ok && again.differs) {
        row_retire(&again, ROW_WRONG, "%s in a later pass", again.detail);
        *row = again;
    }
    race_explain_failure(race, &race->verifier, row);
    return ok;
}

static bool drop_retired(struct race *race, struct group *group, struct failure *failure) {
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; i < group->count; i++) {
        struct row_state *row = group->rows[i];
        if (row_is_running(row)) {
            group->rows[kept++] = row;
        } else {
            ok = ok && explain_retirement(race, row, failure);
        }
        contestant_close(row->contestant);
    }
    group->count = kept;
    return ok;
}

static bool take_sample(struct race *race, struct group *group, struct row_state **turns,
                        struct sample *samples, struct failure *failure) {
    double min_time = race->request->selection->min_time_seconds, started = race->now();
    min_time = isnan(min_time) ? DEFAULT_MIN_TIME_SECONDS : min_time;
    const struct pace pace = {.slice_seconds = min_time / 2,
                              .longest_seconds = 2 * min_time,
                              .least_seconds = min_time,
                              .row_seconds = 1.5 * min_time,
                              .deadline = INFINITY,
                              .now = race->now};
    bool one_cpu = true, taken = false;
    bool ok = turn_order_next(&group->order, group->count, failure);
    for (size_t i = 0; ok && i < group->count; i++) {
        turns[i] = group->rows[turn_order_at(&group->order, i)];
        one_cpu &= !turns[i]->uses_threads;
    }
    // Virtual CPUs differ in speed from moment to moment, so where one will do, all share it.
    if (one_cpu) {
        machine_confine();
    }
    ok = ok && measure_turns(turns, group->count, race->batch, &pace, samples, &taken, failure);
    machine_release();
    for (size_t i = 0; taken && i < group->count; i++) {
        struct row_figures *figures = figures_of(race, turns[i]);
        figures->ns[figures->count] = samples[i].ns;
        figures->cpu_ns[figures->count++] = samples[i].cpu_ns;
        group->wall_ns += samples[i].wall_total_ns;
        group->wait_ns += samples[i].wait_total_ns;
    }
    group->taken += taken;
    ok = ok && drop_retired(race, group, failure);
    group->seconds += race->now() - started;
    return ok;
}

// Groups alternate, so that drift hits all thread counts alike. The one on one thread gets twice
// the time, since its comparisons are the ones that can be made exact.
static struct group *next_group(const struct race *race, struct group *groups, size_t count) {
    struct group *next = NULL;
    double least = INFINITY;
    for (struct group *group = groups; group < groups + count; group++) {
        group->is_finished = group->is_finished || has_enough(race, group);
        double spent = group->seconds / (group->threads == 1 ? 2 : 1);
        if (!group->is_finished && spent < least) {
            least = spent;
            next = group;
        }
    }
    return next;
}

static void finish_group(struct race *race, const struct group *group) {
    for (size_t i = 0; i < group->count; i++) {
        figures_of(race, group->rows[i])->is_finished = group->is_finished;
    }
    // Threads beyond the CPUs wait for each other.
    if (group->wait_ns > fmax(BUSY_NS, BUSY_SHARE * group->wall_ns) &&
        group->threads <= machine_threads()) {
        race->busy_share = fmax(race->busy_share, group->wait_ns / group->wall_ns);
    }
    if (group->is_finished && group->count > 0 &&
        !isnan(race->request->selection->precision_percent) &&
        uncertainty(race, group) > precision_percent(race)) {
        char remark[160];
        snprintf(remark, sizeof remark,
                 "with --threads %d, sampling ended at a precision of %.2g%%; raise --budget",
                 group->threads, uncertainty(race, group));
        race_note(race, remark);
    }
}

static bool take_samples(struct race *race, struct failure *failure) {
    uint64_t repetitions = race->request->selection->repetitions;
    size_t rows = race->rows.count, room = repetitions != 0 ? (size_t)repetitions : MOST_SAMPLES;
    struct group *groups = calloc(rows, sizeof *groups);
    struct row_state **members = calloc(2 * rows, sizeof(struct row_state *));
    struct sample *samples = calloc(rows, sizeof *samples);
    bool ok = groups != NULL && members != NULL && samples != NULL;
    for (size_t i = 0; ok && i < rows; i++) {
        race->figures[i].ns = calloc(2 * room, sizeof(double));
        ok = race->figures[i].ns != NULL;
        race->figures[i].cpu_ns = ok ? race->figures[i].ns + room : NULL;
    }
    if (!ok) {
        fail_out_of_memory(failure);
    }
    size_t count = ok ? form_groups(race, groups, members) : 0;
    double started = race->now();
    for (struct group *group; ok && (group = next_group(race, groups, count)) != NULL;) {
        double by_time = (race->now() - started) / (race->deadline - started);
        double by_count =
            (double)group->taken / (repetitions != 0 ? (double)room : (double)LEAST_SAMPLES);
        race_progress(race, fmin(by_count, repetitions == 0 && by_time >= 0 ? by_time : 1),
                      "timing on", group->threads == 1 ? "one thread" : "several threads");
        ok = take_sample(race, group, members + rows, samples, failure);
    }
    for (size_t i = 0; i < count; i++) {
        finish_group(race, &groups[i]);
        turn_order_free(&groups[i].order);
    }
    free(groups);
    free(members);
    free(samples);
    return ok;
}

// Valgrind runs fewer instruction sets than the CPU, so a simulation takes the best that it does.
static bool simulate(struct race *race, struct row_state row, struct row_figures *figures,
                     struct failure *failure) {
    kr_isa isa = KR_ISA_PORTABLE;
    kr_isa_from_name(row.entry.isa, &isa);
    bool ok = measure_counts(&row, race->batch, true, &figures->counts, failure);
    while (ok && row.status == ROW_SKIPPED && isa != KR_ISA_PORTABLE) {
        row.status = ROW_OK;
        row.entry.isa = kr_isa_name(--isa);
        ok = measure_counts(&row, race->batch, true, &figures->counts, failure);
    }
    figures->counted_isa = row.entry.isa;
    if (ok && !row_is_running(&row)) {
        char remark[1024];
        snprintf(remark, sizeof remark, "%s failed under Valgrind: %s", row.name, row.detail);
        race_note(race, remark);
    }
    return ok;
}

static bool take_counts(struct race *race, struct failure *failure) {
    const struct selection *selection = race->request->selection;
    bool ok = true;
    for (size_t i = 0; ok && i < race->rows.count; i++) {
        struct row_state *row = &race->rows.items[i];
        struct row_figures *figures = &race->figures[i];
        // A count is made on one thread, so a kernel's first thread count stands for the others.
        if (!row_is_running(row) || row->variant == NULL || row->contestant->type->count == NULL ||
            (i > 0 && row[-1].variant == row->variant && row[-1].entry.isa == row->entry.isa)) {
            continue;
        }
        race_progress(race, (double)i / (double)race->rows.count, "counting", row->name);
        if (selection->metric == METRIC_TIME) {
            ok = simulate(race, *row, figures, failure);
            continue;
        }
        ok = measure_counts(row, race->batch, selection->explain, &figures->counts, failure);
        figures->is_finished = ok;
        ok = ok && (row_is_running(row) || explain_retirement(race, row, failure));
    }
    return ok;
}

bool race_measure(struct race *race, struct failure *failure) {
    const struct selection *selection = race->request->selection;
    if (selection->metric == METRIC_INSTRUCTIONS) {
        return take_counts(race, failure);
    }
    bool ok = true;
    for (size_t i = 0, count = race->rows.count; ok && i < count; i++) {
        const struct row_state row = race->rows.items[i];
        ok = !row_is_running(&row) || contestant_is_program(row.contestant) ||
             (add_read_floor(race, 1, failure) && add_read_floor(race, row.entry.threads, failure));
    }
    contestant_close(race->build);
    return ok && (race->rows.count == 0 || take_samples(race, failure)) &&
           (!selection->explain || take_counts(race, failure));
}
