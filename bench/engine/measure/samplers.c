// The ways to take one sample. Only these know what kind of thing they run.
#include "bench/contestants/valgrind.h"
#include "bench/engine/measure/internal.h"
#include "bench/engine/verify.h"
#include "bench/os/machine.h"

#include <string.h>

// A fresh worker is warmed up for about this long, and a pass of the second length needs none.
static const double WARM_UP_NS = 1e6, SELF_WARMING_NS = 100e6;

// More turns than this would only add the cost of taking them.
static const double MOST_ROUNDS = 100;
// A row whose cost cannot vary needs no long sample, and takes part in only about this many rounds.
enum { STEADY_ROUNDS = 5 };

// One sample of one group, while it is taken.
struct sampling {
    const struct measurement *measurement;
    const struct group *group;
    enum cpu_sharing sharing;
    double seconds;
    struct sample *samples;
    struct failure *failure;
};

enum cpu_sharing group_sharing(const struct group *group) {
    enum cpu_sharing sharing = SHARING_AT_ONCE;
    for (size_t i = 0; i < group->count; i++) {
        const struct row_state *row = group->rows[i];
        if (row->uses_threads) {
            return SHARING_NONE;
        }
        if (row->runs_alone || row->contestant->type->sample_at_once == NULL) {
            sharing = SHARING_IN_TURN;
        }
    }
    return sharing;
}

static bool all_are_running(const struct group *group) {
    bool running = true;
    for (size_t i = 0; i < group->count; i++) {
        running &= row_is_running(group->rows[i]);
    }
    return running;
}

static void accept_answers(struct row_state *row, const struct attempt *attempt) {
    if (row_accept(row, attempt) && row->has_answered && attempt->answer_hash != row->answer_hash) {
        row_set_status(row, ROW_WRONG, "a timed pass gave other answers than the first pass");
        row->answer_hash = attempt->answer_hash;
    }
}

static void accept_figures(struct row_state *row, const struct attempt *attempt) {
    for (size_t i = 0; row_is_running(row) && row->figures != NULL && i < row->figures->count;
         i++) {
        const struct figure *wanted = &row->figures->items[i],
                            *found = figures_find(attempt->figures, wanted->name);
        if (found == NULL || strcmp(found->unit, wanted->unit) != 0) {
            row_set_status(row, ROW_CRASHED,
                           "--figure finds no figure%s%s in '%s' in one of its runs",
                           *wanted->name != '\0' ? " for " : "", wanted->name, wanted->unit);
        }
    }
}

// The time of a pass, for which a row on one CPU is not charged the wait.
static double accept_time(const struct sampling *sampling, struct row_state *row,
                          const struct attempt *attempt) {
    accept_answers(row, attempt);
    accept_figures(row, attempt);
    if (row_is_running(row) && !(attempt->wall_ns > 0)) {
        row_set_status(row, ROW_SKIPPED, "a pass was measured as costing nothing");
    }
    bool is_net = sampling->sharing != SHARING_NONE && attempt->wait_ns > 0;
    return is_net ? fmax(attempt->wall_ns - attempt->wait_ns, attempt->wall_ns / 1e6)
                  : attempt->wall_ns;
}

// Adds a slice to the row's sample.
static void add_slice(struct row_state *row, struct sample *sample, double ns,
                      const struct attempt *attempt, double passes) {
    sample->passes += passes;
    sample->cost += (ns - sample->cost) * passes / sample->passes;
    sample->cpu_ns += (attempt->cpu_ns - sample->cpu_ns) * passes / sample->passes;
    sample->memory_bytes = fmax(sample->memory_bytes, (double)attempt->memory_bytes);
    sample->figures = attempt->figures;
    if (!isnan(attempt->wait_ns)) {
        row->wall_ns += attempt->wall_ns * passes;
        row->wait_ns += attempt->wait_ns * passes;
    }
}

static bool take_slice(const struct sampling *sampling, struct row_state *row, double passes,
                       struct sample *sample) {
    const struct budget *budget = &sampling->measurement->budget;
    if (budget->is_hard && budget->now() >= budget->ends) {
        row_cut_off(row);
        return true;
    }
    struct task task = row_task(row, sampling->group->batch);
    task.seconds = sampling->seconds;
    task.subtracts_shell = true;
    task.rival =
        sampling->group->rows[row == sampling->group->rows[0] ? sampling->group->count - 1 : 0]
            ->contestant;
    struct attempt attempt;
    if (!row->contestant->type->sample(row->contestant, &task, (uint64_t)passes, &attempt,
                                       sampling->failure)) {
        return false;
    }
    add_slice(row, sample, accept_time(sampling, row, &attempt), &attempt,
              attempt.passes > 0 ? attempt.passes : passes);
    return true;
}

// Also corrects the estimate of a short pass, which a first, cold pass gets far too high.
static bool warm_up(const struct sampling *sampling, struct row_state *row) {
    double wanted_ns = fmin(WARM_UP_NS, sampling->measurement->pace.slice * 1e9), passes = 1;
    bool ok = true, is_short = row->pass_ns < SELF_WARMING_NS;
    while (ok && is_short && row_is_running(row)) {
        struct sample slice = {0};
        passes = row->pass_ns > 0 ? fmax(passes, floor(wanted_ns / row->pass_ns)) : 1;
        ok = take_slice(sampling, row, passes, &slice);
        if (slice.cost > 0 && (row->pass_ns == 0 || slice.cost < row->pass_ns)) {
            revise_pass_time(row, slice.cost);
        }
        is_short = slice.cost * passes < wanted_ns / 2;
    }
    return ok;
}

// Rows of like speed make the same number of passes, so that what a slice costs at its start weighs
// the same on each.
static double passes_for(const struct group *group, const struct row_state *row, double slice_ns) {
    double pass_ns = row->pass_ns;
    for (size_t i = 0; i < group->count; i++) {
        double other = group->rows[i]->pass_ns;
        pass_ns = other > pass_ns && other < 1.5 * row->pass_ns ? other : pass_ns;
    }
    return fmax(1, round(slice_ns / pass_ns));
}

// The rows take strict turns, in slices of like length.
static bool sample_slices(const struct sampling *sampling) {
    const struct group *group = sampling->group;
    // Left in place, the batch's pages would favour one executable's code in every sample.
    bool ok = group->batch == NULL || batch_move(group->batch, sampling->failure);
    double slowest_ns = 0, sample_ns = sampling->seconds * 1e9;
    for (size_t place = 0; ok && place < group->count && all_are_running(group); place++) {
        struct row_state *row = group->rows[turn_order_at(&group->order, place)];
        ok = row->contestant->type->starts_each_pass || warm_up(sampling, row);
        slowest_ns = fmax(slowest_ns, row->pass_ns);
    }
    // Whole passes of the slowest row, unless one of them outlasts the sample.
    double least_ns = fmax(sampling->measurement->pace.slice * 1e9, sample_ns / MOST_ROUNDS);
    double slice_ns =
        fmin(fmax(1, ceil(least_ns / slowest_ns)) * slowest_ns, fmax(sample_ns, least_ns));
    size_t rounds = (size_t)fmax(1, ceil(sample_ns / slice_ns));
    for (size_t i = 0; ok && i < rounds * group->count && all_are_running(group); i++) {
        size_t index = turn_order_at(&group->order, i % group->count);
        struct row_state *row = group->rows[index];
        if (row->may_vary || i / group->count % (1 + rounds / STEADY_ROUNDS) == 0) {
            ok = take_slice(sampling, row, passes_for(group, row, slice_ns),
                            &sampling->samples[index]);
        }
    }
    return ok;
}

// A program that runs its own loop cannot be told to take turns, so each row has one slice.
static bool sample_loops(const struct sampling *sampling) {
    const struct group *group = sampling->group;
    bool ok = true;
    for (size_t place = 0; ok && place < group->count && all_are_running(group); place++) {
        size_t index = turn_order_at(&group->order, place);
        ok = take_slice(sampling, group->rows[index], 1, &sampling->samples[index]);
    }
    return ok;
}

// Two such programs at once on one CPU are made to take turns by the operating system, and their
// CPU times count. That is not fair to a row that sleeps or starts threads, and one that fails may
// only have met the other's lock or file. Such a row runs alone from then on.
static bool sample_loops_at_once(const struct sampling *sampling) {
    const struct group *group = sampling->group;
    struct contestant *contestants[2];
    struct task tasks[2];
    struct attempt attempts[2];
    for (size_t place = 0; place < 2; place++) {
        const struct row_state *row = group->rows[turn_order_at(&group->order, place)];
        contestants[place] = row->contestant;
        tasks[place] = row_task(row, NULL);
        tasks[place].seconds = sampling->seconds;
    }
    if (!contestants[0]->type->sample_at_once(contestants, tasks, attempts, sampling->failure)) {
        return false;
    }
    for (size_t place = 0; place < 2; place++) {
        size_t index = turn_order_at(&group->order, place);
        struct row_state *row = group->rows[index];
        const struct attempt *attempt = &attempts[place];
        if (attempt->status == ROW_OK || row_is_late(row)) {
            row_accept(row, attempt);
            sampling->samples[index] =
                (struct sample){attempt->cpu_ns, attempt->cpu_ns, attempt->passes,
                                .memory_bytes = (double)attempt->memory_bytes};
        } else {
            row_set_status(row, row->status, "%s", attempt->detail);
            row->runs_alone = row->failed_at_once = true;
        }
    }
    return true;
}

static bool sample_time(const struct sampling *sampling) {
    if (sampling->sharing != SHARING_NONE) {
        machine_confine();
    }
    bool ok = sampling->sharing == SHARING_AT_ONCE ? sample_loops_at_once(sampling)
              : sampling->group->rows[0]->contestant->type->sample_at_once != NULL
                  ? sample_loops(sampling)
                  : sample_slices(sampling);
    machine_release();
    return ok;
}

bool measure_counts(struct row_state *row, const struct batch *batch, bool simulates,
                    struct failure *failure) {
    struct task task = row_task(row, batch);
    AUTO(profile) profile = {0};
    task.profile = &profile;
    task.simulates = simulates;
    struct attempt attempt;
    if (!row->contestant->type->count(row->contestant, &task, &attempt, failure)) {
        return false;
    }
    accept_answers(row, &attempt);
    row->counts = attempt.counts;
    return true;
}

static bool sample_counts(const struct sampling *sampling) {
    const struct group *group = sampling->group;
    bool ok = true;
    for (size_t i = 0; ok && i < group->count && all_are_running(group); i++) {
        struct row_state *row = group->rows[i];
        ok = measure_counts(row, group->batch, sampling->measurement->simulates, sampling->failure);
        sampling->samples[i] = (struct sample){
            (double)row->counts.instructions + row->counts.fraction, NAN, .passes = 1};
    }
    return ok;
}

// A built-in variant's allocations are counted exactly. Resident memory moves with where code and
// data happen to be mapped, so a difference within that slack counts as none.
static bool sample_memory(const struct sampling *sampling) {
    const struct group *group = sampling->group;
    bool ok = true;
    for (size_t i = 0; ok && i < group->count && all_are_running(group); i++) {
        struct row_state *row = group->rows[i];
        bool is_exact = contestant_is_built_in(row->contestant);
        AUTO(verifier) verifier = {.batch = group->batch, .measures_touched = !is_exact};
        ok = group->batch != NULL ? verifier_adopt(&verifier, row, sampling->failure)
                                  : row_run_once(row, NULL, sampling->failure);
        double bytes = (double)(is_exact ? row->memory_bytes : row->resident_bytes);
        if (ok && row_is_running(row) && bytes < 0) {
            row_set_status(row, ROW_SKIPPED, "this system does not tell its resident memory");
        }
        double slack = is_exact ? 0 : row->contestant->type->memory_slack_bytes;
        bytes = fmax(bytes, fmax(slack, 0.25)); // nothing at all has no ratio
        bool is_alike = i > 0 && fabs(bytes - sampling->samples[0].cost) <= slack;
        sampling->samples[i] =
            (struct sample){is_alike ? sampling->samples[0].cost : bytes, NAN, .passes = 1};
    }
    return ok;
}

bool sampler_take(const struct measurement *measurement, struct group *group, double seconds,
                  struct sample *samples, struct failure *failure) {
    static bool (*const samplers[])(const struct sampling *) = {[METRIC_TIME] = sample_time,
                                                                [METRIC_INSTRUCTIONS] =
                                                                    sample_counts,
                                                                [METRIC_MEMORY] = sample_memory};
    return samplers[measurement->metric](
        &(struct sampling){measurement, group, group_sharing(group), seconds, samples, failure});
}
