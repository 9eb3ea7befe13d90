// A round of a Google Benchmark gate: which rows share their processes, and for how long.
#include "bench/engine/gate/gbench/first_run.h"
#include "bench/engine/gate/gbench/pair.h"
#include "bench/os/machine.h"

// The longer a process runs, the further apart in time the sides get. The second bound is on the
// least times of sides that run together, which gain only while they are in the same benchmark.
static const double PROCESS_SECONDS = 0.4, TOGETHER_SECONDS = 0.018;
// A benchmark is first timed for its share of a round, between these two, and for longer once it
// leans slower or stays undecided.
static const double ROUND_SECONDS = 0.6, LEAST_SECONDS = 0.002, SCREENING_SECONDS = 0.01;
enum { SCREENING_PAIRS = 40 };

static enum placement placement_of(const struct gate_row *row) {
    return gate_row_uses_threads(row) ? ANY_CPU : row->runs_apart ? ONE_CPU : TOGETHER;
}

// Noise passes the threshold as often either way, and many short pairs outvote it sooner than a few
// long ones. A cost that is too rare for a short pair passes it one way only.
static bool leans_slower(const struct scheduler *scheduler, const struct gate_row *row,
                         double deviations) {
    double threshold = log1p(scheduler_rule(scheduler, row).threshold_percent / 100);
    double above = 0, below = 0;
    for (size_t i = 0; i < row->evidence.count; i++) {
        above += row->evidence.log_ratios[i] > threshold;
        below += row->evidence.log_ratios[i] < -threshold;
    }
    return above > below && above - below >= deviations * sqrt(above + below);
}

static bool is_large(const struct scheduler *scheduler) {
    return (double)scheduler->rule.rows * SCREENING_SECONDS > ROUND_SECONDS;
}

static double min_time_of(const struct scheduler *scheduler, const struct gate_row *row) {
    double asked = scheduler->request->common.selection->min_time_seconds;
    if (!isnan(asked)) {
        return asked;
    }
    double screening =
        fmax(LEAST_SECONDS, fmin(SCREENING_SECONDS, ROUND_SECONDS / (double)scheduler->rule.rows));
    bool is_close = row->sleeps || row->evidence.count >= SCREENING_PAIRS ||
                    leans_slower(scheduler, row, is_large(scheduler) ? 2 : 0);
    return fmax(row->least_seconds, is_close ? fmin(CLOSE_SECONDS, 4 * screening) : screening);
}

// Gathers the first row and those like it, and takes them out of `rows`.
static struct chunk take_chunk(const struct scheduler *scheduler, struct gate_row **rows,
                               size_t count) {
    enum placement placement = placement_of(rows[0]);
    struct chunk chunk = {.min_time = min_time_of(scheduler, rows[0])};
    bool sleeps = false;
    for (size_t i = 0; i < count && chunk.count < GBENCH_AT_ONCE; i++) {
        struct gate_row *row = rows[i];
        if (row == NULL || placement_of(row) != placement ||
            min_time_of(scheduler, row) != chunk.min_time) {
            continue;
        }
        double more = fmax(row->seconds, 2.5 * chunk.min_time);
        bool drifts =
            placement == TOGETHER && (double)chunk.count * chunk.min_time >= TOGETHER_SECONDS;
        if (chunk.count > 0 && (drifts || chunk.seconds + more > PROCESS_SECONDS ||
                                row->warm_up_seconds != chunk.rows[0]->warm_up_seconds)) {
            break;
        }
        chunk.seconds += more;
        sleeps |= row->sleeps;
        chunk.rows[chunk.count++] = row;
        rows[i] = NULL;
    }
    // In real time, a median of repetitions drops those that were interrupted, but would drop a
    // benchmark's own sleeps too.
    bool is_quick = chunk.seconds / (double)chunk.count < fmax(4 * chunk.min_time, CLOSE_SECONDS);
    chunk.repetitions = placement != TOGETHER && is_quick && !sleeps ? 3 : 1;
    return chunk;
}

static bool measure_rows(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                         struct failure *failure) {
    size_t cpus = is_large(scheduler) ? (size_t)fmin(machine_threads(), MOST_PAIRS_AT_ONCE) : 1;
    struct chunk waiting[MOST_PAIRS_AT_ONCE];
    size_t waiting_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (rows[i] == NULL || !scheduler_admits(scheduler, rows[i])) {
            continue;
        }
        enum placement placement = placement_of(rows[i]);
        struct chunk chunk = take_chunk(scheduler, rows + i, count - i);
        // A slow benchmark would keep the other CPUs waiting, and may need much memory.
        if (placement != TOGETHER || chunk.seconds > PROCESS_SECONDS) {
            ok = pair_measure(scheduler, &chunk, placement, failure);
            continue;
        }
        waiting[waiting_count++] = chunk;
        if (waiting_count == cpus || scheduler->pairs_interfere) {
            ok = pair_measure_at_once(scheduler, waiting, waiting_count, failure);
            waiting_count = 0;
        }
    }
    return ok && (waiting_count == 0 || scheduler_is_late(scheduler) ||
                  pair_measure_at_once(scheduler, waiting, waiting_count, failure));
}

const struct pairing pairing_of_gbench = {first_run_verify, measure_rows};
