// A race in the measuring core: rows of one thread count form a group, with the read floor.
#include "bench/engine/explain.h"
#include "bench/engine/measure/measure.h"
#include "bench/engine/run/race.h"
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/results/caveat.h"

#include <stdlib.h>
#include <string.h>

static const double DEFAULT_MIN_TIME_SECONDS = 0.01, DEFAULT_PRECISION_PERCENT = 1;
// Waiting for less than this long in all is no sign of other work.
static const double BUSY_NS = 20e6;

static void add_read_floor(struct race_state *race, int threads) {
    for (size_t i = 0; i < race->rows.count; i++) {
        if (race->rows.items[i].variant == NULL && race->rows.items[i].entry.threads == threads) {
            return;
        }
    }
    struct row_state floor = row_create(race->build, NULL, race->request->selection->limits);
    floor.entry.threads = threads;
    floor.uses_threads = threads > 1;
    floor.may_vary = false;
    row_list_add(&race->rows, &floor);
}

// A count is made on one thread, so a kernel's first thread count stands for the others.
static bool is_counted(const struct race_state *race, const struct row_state *row) {
    return row_is_running(row) && row->variant != NULL && row->contestant->type->count != NULL &&
           (row == race->rows.items || row[-1].variant != row->variant ||
            row[-1].entry.isa != row->entry.isa);
}

// A row that is counted is a group by itself. The group on one thread gets twice the samples, since
// its ratios can be made exact.
static size_t form_groups(const struct race_state *race, struct group *groups) {
    const struct selection *selection = race->request->selection;
    bool counts = selection->metric == METRIC_INSTRUCTIONS;
    double precision = selection->precision_percent;
    const struct goal goal = {.threshold_percent = NAN,
                              .precision_percent =
                                  isnan(precision) ? DEFAULT_PRECISION_PERCENT : precision,
                              .least_samples = counts ? 1 : selection->repetitions,
                              .takes_no_more = counts || selection->repetitions > 0};
    size_t count = 0;
    for (size_t i = 0; i < race->rows.count; i++) {
        struct row_state *row = &race->rows.items[i];
        if (counts ? !is_counted(race, row) : !row_is_running(row)) {
            continue;
        }
        struct group *group = counts ? groups + count : groups;
        while (group < groups + count && group->rows[0]->entry.threads != row->entry.threads) {
            group++;
        }
        if (group == groups + count) {
            groups[count++] =
                (struct group){xcalloc(race->rows.count, sizeof(struct row_state *)), 0,
                               race->batch, goal, .weight = row->entry.threads == 1 ? 2 : 1};
        }
        group->rows[group->count++] = row;
        if (selection->baseline != NULL && strcmp(row->name, selection->baseline) == 0) {
            group->rows[group->count - 1] = group->rows[0];
            group->rows[0] = row;
        }
    }
    return count;
}

static void finish_group(struct race_state *race, const struct group *group) {
    double wall_ns = 0, wait_ns = 0;
    for (size_t i = 0; i < group->count; i++) {
        struct row_state *row = group->rows[i];
        // After a stop signal, a row counts if it has enough samples for an interval.
        row->is_finished = group->is_finished || row->samples.count >= LEAST_SAMPLES;
        wall_ns += row->wall_ns;
        wait_ns += row->wait_ns;
    }
    int threads = group->count > 0 ? group->rows[0]->entry.threads : 1;
    // Threads beyond the CPUs wait for each other.
    if (wait_ns > fmax(BUSY_NS, BUSY_SHARE * wall_ns) && threads <= machine_threads()) {
        race->busy_share = fmax(race->busy_share, wait_ns / wall_ns);
    }
    if (group->is_finished &&
        group->precision_percent > race->request->selection->precision_percent) {
        race_note(
            race,
            phrase_of("with --threads %d, sampling ended at a precision of %.2g%%; raise --budget",
                      threads, group->precision_percent)
                .text);
    }
}

// A sample leaves only a digest. Another pass may go wrong too, and then shows where.
static bool explain_failure(struct race_state *race, struct row_state *row,
                            struct failure *failure) {
    struct row_state again = row_create(row->contestant, row->variant, row->limits);
    again.entry = row->entry;
    race->verifier.measures_touched = false; // so that one process makes both passes
    bool ok = true;
    for (int pass = 0; ok && row->status == ROW_WRONG && row_is_running(&again) && pass < 2;
         pass++) {
        ok = verify_row(&race->verifier, &again, failure);
    }
    if (ok && again.differs) {
        row_set_status(&again, ROW_WRONG, "%s in a later pass", again.detail);
        samples_free(&row->samples);
        *row = again;
    }
    race_explain_failure(race, &race->verifier, row);
    return ok;
}

static bool take_samples(struct race_state *race, struct failure *failure) {
    const struct selection *selection = race->request->selection;
    double min_time = selection->min_time_seconds, seconds = race->deadline - race->now();
    min_time = isnan(min_time) ? DEFAULT_MIN_TIME_SECONDS : min_time;
    const struct measurement measurement = {
        .metric = selection->metric,
        .simulates = selection->explain,
        .pace = {min_time, min_time / 2, LONGER_SAMPLE_SHARE * seconds / (double)race->rows.count},
        .budget = {race->now, race->deadline, race->deadline, false},
        .observer = race->request->observer,
        .share_before = race->share_before,
        .share = race->share};
    struct group *groups = xcalloc(race->rows.count, sizeof *groups);
    bool *was_running = xcalloc(race->rows.count, sizeof *was_running);
    for (size_t i = 0; i < race->rows.count; i++) {
        was_running[i] = row_is_running(&race->rows.items[i]);
    }
    size_t count = form_groups(race, groups);
    bool ok = measure(&measurement, groups, count, failure);
    for (size_t i = 0; i < count; i++) {
        finish_group(race, &groups[i]);
        free(groups[i].rows);
    }
    for (size_t i = 0; ok && i < race->rows.count; i++) {
        struct row_state *row = &race->rows.items[i];
        ok = !was_running[i] || row_is_running(row) || explain_failure(race, row, failure);
    }
    free(was_running);
    free(groups);
    return ok;
}

// Valgrind runs fewer instruction sets than the CPU, so a simulation takes the best that it does.
static bool simulate(const struct race_state *race, struct row_state *timed,
                     struct failure *failure) {
    struct row_state row = *timed;
    kr_isa isa = KR_ISA_PORTABLE;
    kr_isa_from_name(row.entry.isa, &isa);
    bool ok = measure_counts(&row, race->batch, true, failure);
    while (ok && row.status == ROW_SKIPPED && isa != KR_ISA_PORTABLE) {
        row.status = ROW_OK;
        row.entry.isa = kr_isa_name(--isa);
        ok = measure_counts(&row, race->batch, true, failure);
    }
    if (row_is_running(&row)) {
        timed->counts = row.counts;
        timed->counted_isa = row.entry.isa;
    } else if (ok) {
        race_note(race, phrase_of("%s failed under Valgrind: %s", row.name, row.detail).text);
    }
    return ok;
}

static bool find_functions(const struct race_state *race, struct row_state *row,
                           struct failure *failure) {
    struct explained_row sampled = {.row = row};
    bool ok = explain_sample(&sampled, 1, race->batch, (struct effort){0.2, 1, 5}, failure);
    bool is_known = sampled.attempt.status == ROW_OK && sampled.functions.count > 0;
    row_set_status(row, row->status, "its time %s %s%s%s",
                   !is_known        ? "is not known:"
                   : sampled.is_cut ? "goes at first to"
                                    : "goes to",
                   is_known ? explain_describe(NULL, &sampled.functions, METRIC_TIME).text
                            : sampled.attempt.detail,
                   row->detail[0] != '\0' ? CAVEAT_SEPARATOR : "", row->detail);
    profile_free(&sampled.functions);
    profile_free(&sampled.stacks);
    return ok;
}

bool race_measure(struct race_state *race, struct failure *failure) {
    const struct selection *selection = race->request->selection;
    bool times = selection->metric == METRIC_TIME;
    for (size_t i = 0, count = race->rows.count; times && i < count; i++) {
        const struct row_state row = race->rows.items[i];
        if (row_is_running(&row) && race->batch != NULL && !contestant_is_program(row.contestant)) {
            add_read_floor(race, 1);
            add_read_floor(race, row.entry.threads);
        }
    }
    contestant_close(race->build);
    bool ok = take_samples(race, failure);
    for (size_t i = 0; ok && times && selection->explain && i < race->rows.count; i++) {
        struct row_state *row = &race->rows.items[i];
        race_progress(race, 1, "explaining", row->name);
        bool simulates = race->batch != NULL && is_counted(race, row) && program_exists("valgrind");
        ok = (!simulates || simulate(race, row, failure)) &&
             (!row_is_running(row) || row->variant == NULL || row->samples.count == 0 ||
              find_functions(race, row, failure));
    }
    return ok;
}
