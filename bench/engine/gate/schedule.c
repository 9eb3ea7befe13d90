// Takes a gate's rows through their first run, and then through the measuring core, as groups of
// two.
#include "bench/engine/gate/internal.h"
#include "bench/os/machine.h"

#include <stdlib.h>

// Without --budget. These leave room, within 15 s and 90 s, for making the inputs and finishing the
// last pair. A large suite gets the third for each row, and overtime is several times as long.
static const double QUICK_SECONDS = 12, STANDARD_SECONDS = 75, ROW_SECONDS = 0.8, OVERTIME = 4;

// Short slices keep the two sides close in time. Past a few dozen of them, what differs between
// processes outweighs what differs between slices, and a fresh pair is worth more.
static struct pace pace_of(const struct gate_request *request, const struct gate_row *row,
                           double row_seconds) {
    double asked = request->common.selection->min_time_seconds;
    struct pace pace = request->gbench         ? (struct pace){.sample = 0.01}
                       : row->workload == NULL ? (struct pace){0} // one run of a command
                       : request->quick        ? (struct pace){.sample = 0.008, .slice = 0.0005}
                                               : (struct pace){.sample = 0.02, .slice = 0.001};
    if (isnan(asked)) {
        pace.longer_sample = LONGER_SAMPLE_SHARE * row_seconds;
    } else {
        pace.sample = request->gbench ? asked : fmin(pace.sample, 20 * asked);
        pace.slice = asked;
    }
    return pace;
}

void schedule_count(struct schedule *schedule, const struct gate_row *rows, size_t count) {
    schedule->rows = count;
    for (size_t i = 0; i < count; i++) {
        schedule->open_rows += gate_row_is_open(&rows[i]);
    }
}

static bool has_hard_end(const struct schedule *schedule) {
    const struct selection *selection = schedule->request->common.selection;
    return !isnan(selection->budget_seconds) && selection->metric == METRIC_TIME;
}

static double all_seconds(const struct schedule *schedule) {
    return has_hard_end(schedule) ? schedule->request->common.selection->budget_seconds
           : schedule->request->quick
               ? QUICK_SECONDS
               : fmax(STANDARD_SECONDS, ROW_SECONDS * (double)schedule->open_rows);
}

bool schedule_is_over(const struct schedule *schedule) {
    return has_hard_end(schedule) && schedule->now() >= schedule->started + all_seconds(schedule);
}

static struct measurement measurement_of(const struct schedule *schedule,
                                         const struct gate_row *rows, size_t count) {
    const struct gate_request *request = schedule->request;
    double now = schedule->now(), seconds = all_seconds(schedule);
    double share = (double)count / (double)(schedule->rows - schedule->rows_done);
    return (struct measurement){
        .metric = request->common.selection->metric,
        .is_whole_gate = count == schedule->rows,
        .pace = pace_of(request, rows, seconds / (double)(SIDE_COUNT * schedule->open_rows)),
        .budget = {schedule->now, now + share * (schedule->started + seconds - now),
                   schedule->started + OVERTIME * seconds, has_hard_end(schedule)},
        .observer = request->common.observer,
        .share_before = (double)schedule->rows_done / (double)schedule->rows,
        .share = (double)count / (double)schedule->rows};
}

static struct goal goal_of(const struct schedule *schedule, const struct gate_row *row) {
    const struct gate_request *request = schedule->request;
    return (struct goal){.threshold_percent =
                             row->judgement_count > 0 ? row->judgements[0].threshold_percent : 0,
                         .needs_verdict = !request->needs_no_verdict,
                         .rivals = schedule->open_rows * row->judgement_count,
                         .precision_percent = request->precision_percent,
                         .least_samples = request->common.selection->repetitions};
}

static bool run_first(const struct schedule *schedule, const struct measurement *measurement,
                      struct gate_row *row, struct failure *failure) {
    const struct budget *budget = &measurement->budget;
    double left = budget->ends - budget->now();
    if (row->change.row.status != ROW_OK || !gate_row_has(row, SIDE_HEAD)) {
        return true;
    }
    for (struct row_state *side = row->sides; side < row->sides + SIDE_COUNT; side++) {
        side->deadline = budget->is_hard ? clock_seconds() + left : 0;
        // Who knows what the change has brought.
        side->may_vary = !(schedule->request->is_steady && side->contestant != NULL &&
                           side->contestant->type->starts_each_pass);
    }
    if ((budget->is_hard && left <= 0) || (row->workload != NULL && row->batch == NULL)) {
        row_cut_off(&row->sides[SIDE_HEAD]);
        return true;
    }
    observer_progress(measurement->observer, measurement->share_before, "verifying");
    bool ok =
        gate_row_first_run(schedule->request, schedule->sides, schedule->estimator, row, failure);
    if (ok && gate_row_has(row, SIDE_BASE) && row_is_running(&row->sides[SIDE_BASE]) &&
        row_is_running(&row->sides[SIDE_HEAD])) {
        costs_list(schedule->request, row);
    }
    if (ok) {
        gate_row_settle(schedule->request, row);
    }
    return ok;
}

static void close_all(const struct schedule *schedule, const struct gate_row *rows, size_t count) {
    for (size_t i = 0; i < count * SIDE_COUNT; i++) {
        contestant_close(rows[i / SIDE_COUNT].sides[i % SIDE_COUNT].contestant);
    }
    contestant_close(schedule->estimator);
}

bool schedule_run(struct schedule *schedule, struct gate_row *rows, size_t count,
                  struct failure *failure) {
    const struct measurement measurement = measurement_of(schedule, rows, count);
    struct group *groups = xcalloc(count, sizeof *groups);
    struct row_state **members = xcalloc(count, SIDE_COUNT * sizeof(struct row_state *));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct gate_row *row = &rows[i];
        ok = run_first(schedule, &measurement, row, failure);
        groups[i] = (struct group){members + i * SIDE_COUNT,
                                   0,
                                   row->batch,
                                   goal_of(schedule, row),
                                   .weight = 1,
                                   .judgements = row->judgements,
                                   .judgement_count = row->judgement_count};
        for (size_t side = 0;
             gate_row_is_open(row) && row->judgement_count > 0 && side < SIDE_COUNT; side++) {
            groups[i].rows[groups[i].count] = &row->sides[side];
            groups[i].count += row_is_running(&row->sides[side]);
        }
    }
    close_all(schedule, rows, count);
    ok = ok && measure(&measurement, groups, count, failure);
    for (size_t i = 0; i < count; i++) {
        if (gate_row_is_open(&rows[i])) {
            if (rows[i].sides[SIDE_BASE].samples.count > 0) {
                costs_take_result(&rows[i], rows[i].judgements, measurement.metric,
                                  &rows[i].change);
            }
            gate_row_settle(schedule->request, &rows[i]);
        }
    }
    schedule->rows_done += count;
    free(members);
    free(groups);
    return ok;
}
